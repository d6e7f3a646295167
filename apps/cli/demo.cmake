target_sources(cli_commands PRIVATE demo_command.cpp)
