if(EMSCRIPTEN)
  # A page reads no tables, and needs only the headers.
  add_library(tickback_files INTERFACE)
  target_link_libraries(tickback_files INTERFACE tickback::console)
  return()
endif()

add_library(tickback_files STATIC csv.cpp motion.cpp number.cpp table.cpp)
tickback_strict(tickback_files)
target_include_directories(tickback_files PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(tickback_files PUBLIC tickback::console)
