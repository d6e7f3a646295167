# Collision.
tickback_library(world box_grid.cpp brush.cpp bvh.cpp solids.cpp triangle.cpp triangles.cpp world.cpp)
target_link_libraries(tickback_world PUBLIC tickback::movement)
# Movers in play, and players who block each other.
target_sources(tickback_world PRIVATE
  blocking.cpp carry.cpp mover_schedule.cpp mover_state.cpp moving_map.cpp moving_world.cpp riding.cpp solid_boxes.cpp touch.cpp)
# The reader of .map files, and what it shares with that of WADs.
set(map_reader
  map.cpp map_classes.cpp map_games.cpp map_keys.cpp map_lexer.cpp map_meshes.cpp map_movers.cpp map_spawns.cpp map_syntax.cpp
  map_textures.cpp mover_entities.cpp patch.cpp standing.cpp trigger_entities.cpp warnings.cpp)
target_sources(tickback_world PRIVATE ${map_reader})
if(EMSCRIPTEN)
  # Every page downloads these, and they run only while a level loads.
  set_source_files_properties(${map_reader} box_grid.cpp brush.cpp bvh.cpp PROPERTIES COMPILE_OPTIONS -Oz)
endif()
# The reader of WADs.
target_sources(tickback_world PRIVATE
  outline.cpp sector_terrain.cpp sectors.cpp udmf_syntax.cpp wad.cpp wad_binary.cpp wad_brushes.cpp wad_file.cpp
  wad_nodes.cpp wad_numbers.cpp wad_site.cpp wad_slopes.cpp wad_specials.cpp wad_things.cpp wad_udmf.cpp)
# Culling.
target_sources(tickback_world PRIVATE
  ground_sheet.cpp occluders.cpp open_space.cpp pieces.cpp polytope.cpp reach.cpp slice_grid.cpp)
