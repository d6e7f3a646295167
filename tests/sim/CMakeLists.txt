tickback_test(sim SOURCES step/trace_reports_test.cpp step/tuning_test.cpp
                          view/hitboxes_test.cpp view/reckoning_test.cpp view/rewind_test.cpp
              LINK test_games)
