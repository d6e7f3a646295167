tickback_library(console files.cpp settings.cpp text.cpp)
target_link_libraries(tickback_console PUBLIC tickback::base)
