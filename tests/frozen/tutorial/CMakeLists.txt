cmake_minimum_required(VERSION 3.25)
project(range LANGUAGES CXX)

if(NOT TARGET tickback::lab)
  find_package(tickback REQUIRED COMPONENTS lab udp)
endif()

add_executable(range_lab lab.cpp)
target_link_libraries(range_lab PRIVATE tickback::lab)

add_executable(range_online online.cpp)
target_link_libraries(range_online PRIVATE tickback::lab tickback::udp)
