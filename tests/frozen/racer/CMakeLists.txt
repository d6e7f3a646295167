cmake_minimum_required(VERSION 3.25)
project(racer LANGUAGES CXX)

if(NOT TARGET tickback::lab)
  find_package(tickback REQUIRED COMPONENTS lab projectile world)
endif()

add_executable(racer main.cpp)
target_link_libraries(racer PRIVATE tickback::lab tickback::projectile tickback::world)
