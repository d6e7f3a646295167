tickback_test(udp SOURCES linux_test.cpp udp_test.cpp LINK tickback::udp)
