tickback_test(host SOURCES host_test.cpp rcon_test.cpp LINK tickback::host)
