tickback_test(udp SOURCES udp_test.cpp LINK tickback::udp)
