cmake_minimum_required(VERSION 3.25)
project(tactical LANGUAGES CXX)

if(NOT TARGET tickback::lab)
  find_package(tickback REQUIRED COMPONENTS lab)
endif()
find_package(Bullet REQUIRED)

add_executable(tactical game.cpp main.cpp movement.cpp physics.cpp pilots.cpp skeleton.cpp)
target_include_directories(tactical SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(tactical PRIVATE tickback::lab ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
