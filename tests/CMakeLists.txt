find_package(GTest REQUIRED)
include(GoogleTest)

cmake_path(SET default_data NORMALIZE ${PROJECT_SOURCE_DIR}/../shared/data)
if(NOT EXISTS ${default_data})
  set(default_data "")
endif()
set(TICKBACK_DATA_DIR "${default_data}" CACHE PATH "Third-party maps, motion files and the Noise vector")

set(TICKBACK_WAD_DIR /usr/share/games/doom CACHE PATH "Where freedm.wad, freedoom1.wad and freedoom2.wad are")

add_library(test_support INTERFACE)
target_include_directories(test_support INTERFACE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test_support INTERFACE GTest::gtest_main)
target_compile_definitions(test_support INTERFACE TICKBACK_DATA_DIR="${TICKBACK_DATA_DIR}"
                                                  TICKBACK_WAD_DIR="${TICKBACK_WAD_DIR}"
                                                  TICKBACK_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

# Half of a test's compile time goes on these headers, so every test shares one precompiled copy.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
tickback_strict(test_headers)
tickback_unoptimised(test_headers)
target_link_libraries(test_headers PRIVATE test_support tickback::base)
target_precompile_headers(test_headers PRIVATE
  <algorithm> <array> <chrono> <cmath> <deque> <filesystem> <fstream> <functional> <map> <memory> <memory_resource>
  <optional> <set> <span> <string> <thread> <variant> <vector> <gtest/gtest.h> <tl/expected.hpp>)
target_compile_definitions(test_support INTERFACE _REENTRANT)  # SDL defines it, and all who share the copy must agree.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  # Clang's copy names files in its build folder, so it must not come from a cache.
  set_target_properties(test_headers PROPERTIES CXX_COMPILER_LAUNCHER "")
  target_compile_options(test_headers PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
endif()

# tickback_test(<name> SOURCES <files>... LINK <targets>...)
function(tickback_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  add_executable(${name}_test ${arg_SOURCES})
  tickback_strict(${name}_test)
  tickback_unoptimised(${name}_test)
  target_precompile_headers(${name}_test REUSE_FROM test_headers)
  target_link_libraries(${name}_test PRIVATE test_support ${arg_LINK})
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST PROPERTIES TIMEOUT 300)
endfunction()

add_test(NAME Example.Hello COMMAND hello)
add_test(NAME Example.Racer COMMAND racer)
add_test(NAME Example.Tactical COMMAND tactical)
add_test(NAME Example.Objective COMMAND objective)

# Debian's own Python comes first, since that is the one that has its python3-dissononce.
find_program(TICKBACK_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

# Small games for tests to play.
add_library(test_games STATIC support/crowd.cpp support/duel.cpp support/network.cpp)
tickback_strict(test_games)
tickback_unoptimised(test_games)
target_precompile_headers(test_games REUSE_FROM test_headers)
target_link_libraries(test_games PUBLIC tickback::lab PRIVATE test_support)

# These folders mirror those of src/ and apps/.
foreach(folder
    base platform net/channel net/link net/udp net/webrtc entity protocol sim client server
    gameplay/movement gameplay/movement/doom gameplay/projectile gameplay/world
    hosting/access hosting/console hosting/host hosting/query tools/demo tools/gltf tools/lab c_api
    apps/arena apps/arena/navigation apps/cli apps/inspector apps/files apps/window)
  add_subdirectory(${folder})
endforeach()

# These test the project as a whole.
foreach(folder bindings docs engine faults package portable scripts)
  add_subdirectory(${folder})
endforeach()
