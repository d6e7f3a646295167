tickback_library(world brush.cpp bvh.cpp map.cpp map_lexer.cpp map_syntax.cpp world.cpp)
target_link_libraries(tickback_world PUBLIC tickback::base)
target_sources(tickback_world PRIVATE sector_terrain.cpp sectors.cpp wad.cpp wad_brushes.cpp wad_file.cpp wad_records.cpp
                                      wad_specials.cpp)
target_link_libraries(tickback_world PUBLIC tickback::movement)
