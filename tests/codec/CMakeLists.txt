tickback_test(codec SOURCES cost_test.cpp listing_test.cpp record_test.cpp LINK tickback::lab tickback_files)
