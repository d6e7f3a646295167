tickback_test(state SOURCES schema_test.cpp LINK tickback::core)
