tickback_test(client SOURCES input/delay_test.cpp prediction/events_test.cpp prediction/prediction_test.cpp
                             session/connection_test.cpp session/loading_test.cpp
              LINK test_games)
