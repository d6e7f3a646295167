foreach(name bad_input bench commands deploy fleet hosting interop levels limits machine_faults memory outputs real_clients running
             saved_files server_state udp_match)
  add_test(NAME Cli.${name} COMMAND ${TICKBACK_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(Cli.${name} PROPERTIES ENVIRONMENT TICKBACK=$<TARGET_FILE:tickback> TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
# These keep real time, so nothing else may compete for the processor.
set_tests_properties(Cli.commands Cli.udp_match PROPERTIES RUN_SERIAL TRUE)

tickback_test(floor SOURCES floor_test.cpp LINK cli_commands)
