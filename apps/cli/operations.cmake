target_sources(cli_commands PRIVATE
  filter_command.cpp key_commands.cpp master_command.cpp operations.cpp query_command.cpp query_report.cpp)
target_link_libraries(cli_commands PUBLIC tickback::query)
