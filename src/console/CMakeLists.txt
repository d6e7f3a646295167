tickback_library(console settings.cpp text.cpp)
target_link_libraries(tickback_console PUBLIC tickback::base)
