tickback_test(world SOURCES map_games_test.cpp map_test.cpp world_test.cpp LINK cli_commands)
tickback_test(movers SOURCES movers_test.cpp riding_test.cpp LINK tickback::world)
tickback_test(occluders SOURCES box_grid_test.cpp map_number_test.cpp occluders_test.cpp reach_test.cpp simd_test.cpp
              triangles_test.cpp LINK tickback::world)

# The vectors that MSVC gets. It must not link the library, whose vectors have the same names.
add_executable(plain_lanes_test simd_test.cpp)
tickback_strict(plain_lanes_test)
tickback_unoptimised(plain_lanes_test)
target_compile_definitions(plain_lanes_test PRIVATE TB_PLAIN_LANES)
target_include_directories(plain_lanes_test PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(plain_lanes_test PRIVATE GTest::gtest_main)
add_test(NAME Lanes.PlainLoopsGiveTheSameBits COMMAND plain_lanes_test)
