add_library(cli_world STATIC ${CMAKE_CURRENT_LIST_DIR}/map_command.cpp ${CMAKE_CURRENT_LIST_DIR}/move_command.cpp)
tickback_strict(cli_world)
target_link_libraries(cli_world PUBLIC tickback::movement tickback::world tickback_files)
