tickback_test(query SOURCES browser_test.cpp master_test.cpp nat_test.cpp responder_test.cpp LINK tickback::query)

foreach(name long_replies operations routers)
  add_test(NAME Cli.${name} COMMAND ${TICKBACK_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py)
  set_tests_properties(Cli.${name} PROPERTIES TIMEOUT 300
                       ENVIRONMENT "TICKBACK=$<TARGET_FILE:tickback>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/apps/cli")
endforeach()
