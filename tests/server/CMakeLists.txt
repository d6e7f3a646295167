tickback_test(server SOURCES limits_test.cpp LINK tickback::core)
