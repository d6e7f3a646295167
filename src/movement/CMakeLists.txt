tickback_library(movement footing.cpp quake.cpp slide.cpp)
target_link_libraries(tickback_movement PUBLIC tickback::base)
