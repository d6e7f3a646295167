tickback_test(host SOURCES host_test.cpp master_lookup_test.cpp rcon_test.cpp thread_pool_test.cpp wall_clock.cpp
              LINK tickback::host)
