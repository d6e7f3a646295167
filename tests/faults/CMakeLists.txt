add_library(medley STATIC ${PROJECT_SOURCE_DIR}/tests/support/medley.cpp ${PROJECT_SOURCE_DIR}/tests/support/yard.cpp)
tickback_strict(medley)
target_include_directories(medley PUBLIC ..)
target_link_libraries(medley PUBLIC tickback::lab)

add_library(random_match STATIC random_match.cpp witness.cpp)
tickback_strict(random_match)
target_link_libraries(random_match PUBLIC medley)

add_executable(random-matches random_matches.cpp)
tickback_strict(random-matches)
tickback_unoptimised(random-matches)
target_link_libraries(random-matches PRIVATE random_match)
set_target_properties(random-matches PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

tickback_test(faults
  SOURCES amplification_test.cpp extremes_test.cpp random_test.cpp shipped_test.cpp terrain_test.cpp
  LINK arena random_match test_games)
