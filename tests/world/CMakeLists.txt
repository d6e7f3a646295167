tickback_test(world SOURCES map_test.cpp world_test.cpp LINK cli_commands)
