tickback_library(console builtins.cpp console.cpp files.cpp settings.cpp text.cpp words.cpp)
target_link_libraries(tickback_console PUBLIC tickback::base)
