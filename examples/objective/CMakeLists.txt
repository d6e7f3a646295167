cmake_minimum_required(VERSION 3.25)
project(objective LANGUAGES CXX)

if(NOT TARGET tickback::lab)
  find_package(tickback REQUIRED COMPONENTS lab)
endif()

add_library(objective_game STATIC step.cpp server.cpp bot.cpp)
target_include_directories(objective_game PUBLIC .)
target_link_libraries(objective_game PUBLIC tickback::lab)

add_executable(objective main.cpp checks.cpp)
target_link_libraries(objective PRIVATE objective_game)
