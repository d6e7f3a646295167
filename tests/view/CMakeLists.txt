tickback_test(view SOURCES hitboxes_test.cpp LINK tickback::core)
