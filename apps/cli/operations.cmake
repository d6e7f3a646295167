target_sources(cli_commands PRIVATE operations.cpp)
