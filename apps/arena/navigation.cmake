add_library(arena_navigation STATIC
  ${CMAKE_CURRENT_LIST_DIR}/nav_graph.cpp
  ${CMAKE_CURRENT_LIST_DIR}/nav_probe.cpp
  ${CMAKE_CURRENT_LIST_DIR}/nav_route.cpp
  ${CMAKE_CURRENT_LIST_DIR}/navigation.cpp)
tickback_strict(arena_navigation)
target_include_directories(arena_navigation PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(arena_navigation PUBLIC tickback::movement)
