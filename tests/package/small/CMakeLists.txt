cmake_minimum_required(VERSION 3.25)
project(small LANGUAGES CXX)

if(TICKBACK_SOURCE)
  add_subdirectory(${TICKBACK_SOURCE} tickback)
else()
  find_package(tickback REQUIRED COMPONENTS base)
endif()

add_executable(small small.cpp)
target_link_libraries(small PRIVATE tickback::base)
