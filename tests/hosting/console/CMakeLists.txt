tickback_test(console SOURCES config_test.cpp console_test.cpp settings_test.cpp LINK tickback::console)
