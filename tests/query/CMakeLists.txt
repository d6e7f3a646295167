tickback_test(query SOURCES browser_test.cpp master_test.cpp responder_test.cpp LINK tickback::query)

add_test(NAME Cli.operations COMMAND ${TICKBACK_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/operations_test.py)
set_tests_properties(Cli.operations PROPERTIES TIMEOUT 300
                     ENVIRONMENT "TICKBACK=$<TARGET_FILE:tickback>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
