tickback_test(scene SOURCES motion_test.cpp scenery_test.cpp stage_test.cpp LINK window_scene)

if(TARGET tickback-arena)
  tickback_test(preferences SOURCES preferences_test.cpp LINK window_parts)
  set(window_program $<TARGET_FILE:tickback-arena>)
endif()
add_test(NAME Window.played COMMAND ${TICKBACK_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/window_test.py)
set_tests_properties(Window.played PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 RUN_SERIAL TRUE
  ENVIRONMENT "TICKBACK=$<TARGET_FILE:tickback>;TICKBACK_ARENA=${window_program}")
