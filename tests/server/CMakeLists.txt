tickback_test(server
  SOURCES input/command_queue_test.cpp input/fairness_test.cpp input/limits_test.cpp input/own_pose_test.cpp
          replication/congestion_test.cpp replication/curves_test.cpp replication/relevancy_test.cpp
          replication/replication_test.cpp replication/tasks_test.cpp
          session/admission_test.cpp session/bulk_test.cpp session/names_test.cpp tick/mistakes_test.cpp
  LINK test_games)
tickback_test(shared_world
  SOURCES world/attachment_test.cpp world/depot_test.cpp world/game_time_test.cpp world/inventory_test.cpp world/ownership_test.cpp
          world/rejoin_test.cpp world/shared_test.cpp world/sleep_test.cpp
  LINK objective_game)
