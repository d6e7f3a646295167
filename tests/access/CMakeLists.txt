tickback_test(access SOURCES filter_test.cpp state_folder_test.cpp ticket_test.cpp LINK tickback::access tickback::udp)
