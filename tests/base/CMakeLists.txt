tickback_test(base SOURCES base_test.cpp LINK tickback::base)
