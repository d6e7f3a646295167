tickback_library(movement blitz.cpp footing.cpp nudge.cpp quake.cpp slide.cpp)
target_link_libraries(tickback_movement PUBLIC tickback::base)
