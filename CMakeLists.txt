cmake_minimum_required(VERSION 3.25)
project(tickback VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Netcode for competitive shooters: what you saw is what you hit")

option(TICKBACK_BUILD_APPS "Build the arena and the tickback command" ${PROJECT_IS_TOP_LEVEL})
option(TICKBACK_BUILD_TESTS "Build the tests and examples (needs the apps)" ${PROJECT_IS_TOP_LEVEL})
option(TICKBACK_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(TICKBACK_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
find_package(Sodium REQUIRED)

include(GNUInstallDirs)
include(cmake/targets.cmake)

add_subdirectory(src)
if(TICKBACK_BUILD_APPS)
  add_subdirectory(apps)
endif()
if(TICKBACK_BUILD_TESTS)
  enable_testing()
  foreach(example hello racer)
    add_subdirectory(examples/${example})
    tickback_strict(${example})
  endforeach()
  add_subdirectory(tests)
endif()
if(TICKBACK_INSTALL)
  include(cmake/install.cmake)
endif()
