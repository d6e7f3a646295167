cmake_minimum_required(VERSION 3.25)
project(how_to LANGUAGES CXX)

if(NOT TARGET tickback::host)
  find_package(tickback REQUIRED COMPONENTS host)
endif()

add_executable(how_to_host host.cpp)
target_link_libraries(how_to_host PRIVATE tickback::host)
