tickback_library(world brush.cpp bvh.cpp map.cpp map_lexer.cpp map_syntax.cpp world.cpp)
target_link_libraries(tickback_world PUBLIC tickback::base)
