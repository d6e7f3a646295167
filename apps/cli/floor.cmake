add_library(cli_floor STATIC ${CMAKE_CURRENT_LIST_DIR}/child_process.cpp ${CMAKE_CURRENT_LIST_DIR}/floor.cpp)
tickback_strict(cli_floor)
target_include_directories(cli_floor PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_link_libraries(cli_floor PUBLIC tickback::base PRIVATE tickback::udp Sodium::Sodium)
