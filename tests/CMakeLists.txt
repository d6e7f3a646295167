find_package(GTest REQUIRED)
include(GoogleTest)

cmake_path(SET default_data NORMALIZE ${PROJECT_SOURCE_DIR}/../shared/data)
if(NOT EXISTS ${default_data})
  set(default_data "")
endif()
set(TICKBACK_DATA_DIR "${default_data}" CACHE PATH "Third-party maps, motion files and the Noise vector")

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support INTERFACE GTest::gtest_main)
target_compile_definitions(test_support INTERFACE TICKBACK_DATA_DIR="${TICKBACK_DATA_DIR}"
                                                  TICKBACK_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

# tickback_test(<name> SOURCES <files>... LINK <targets>...)
function(tickback_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_test ${arg_SOURCES})
  tickback_strict(${name}_test)
  target_link_libraries(${name}_test PRIVATE test_support ${arg_LINK})
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(base)
add_subdirectory(files)
add_subdirectory(movement)
add_subdirectory(navigation)
add_subdirectory(world)
