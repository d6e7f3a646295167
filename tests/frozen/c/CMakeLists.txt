cmake_minimum_required(VERSION 3.25)
project(gallery LANGUAGES C)

if(NOT TARGET tickback::c)
  find_package(tickback REQUIRED COMPONENTS c)
endif()

foreach(end server client)
  add_executable(gallery_${end} ${end}.c gallery.c)
  set_target_properties(gallery_${end} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF UNITY_BUILD OFF)
  target_link_libraries(gallery_${end} PRIVATE tickback::c)
endforeach()
