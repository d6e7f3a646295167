cmake_minimum_required(VERSION 3.25)
project(hello LANGUAGES CXX)

if(NOT TARGET tickback::lab)
  find_package(tickback REQUIRED COMPONENTS lab)
endif()

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE tickback::lab)
