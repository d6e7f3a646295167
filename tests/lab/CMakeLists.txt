tickback_test(lab SOURCES lab_test.cpp LINK tickback::lab)
