tickback_library(console builtins.cpp config_lines.cpp console.cpp files.cpp format_header.cpp execution.cpp
                         quake_line.cpp settings.cpp text.cpp unknown_names.cpp wide_text.cpp words.cpp)
target_link_libraries(tickback_console PUBLIC tickback::base PRIVATE tickback::platform)
