target_sources(cli_commands PRIVATE bot_command.cpp rcon_command.cpp serve_command.cpp)
