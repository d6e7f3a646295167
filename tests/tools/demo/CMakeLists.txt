tickback_test(demo SOURCES clip_test.cpp file_test.cpp playback_test.cpp recorder_test.cpp LINK tickback::demo tickback::lab)
tickback_test(shared_world_demo SOURCES shared_world_test.cpp LINK medley tickback::demo)
tickback_test(arena_demo SOURCES arena_demo_test.cpp LINK arena)

add_test(NAME Cli.demo COMMAND ${TICKBACK_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py)
set_tests_properties(Cli.demo PROPERTIES ENVIRONMENT TICKBACK=$<TARGET_FILE:tickback> TIMEOUT 300)
