tickback_test(console SOURCES settings_test.cpp LINK tickback::console)
