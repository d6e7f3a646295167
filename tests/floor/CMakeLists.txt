tickback_test(floor SOURCES floor_test.cpp LINK cli_commands)
