# Collision.
tickback_library(world box_grid.cpp brush.cpp bvh.cpp solids.cpp triangle.cpp triangles.cpp world.cpp)
target_link_libraries(tickback_world PUBLIC tickback::movement)
# Movers in play, and players who block each other.
target_sources(tickback_world PRIVATE
  blocking.cpp carry.cpp mover_schedule.cpp mover_state.cpp moving_map.cpp moving_world.cpp riding.cpp solid_boxes.cpp touch.cpp)
# The readers of .map files and WADs, and what they share.
target_sources(tickback_world PRIVATE
  map.cpp map_classes.cpp map_games.cpp map_keys.cpp map_lexer.cpp map_movers.cpp map_spawns.cpp map_syntax.cpp
  map_textures.cpp mover_entities.cpp patch.cpp trigger_entities.cpp
  outline.cpp sector_terrain.cpp sectors.cpp udmf_syntax.cpp wad.cpp wad_binary.cpp wad_brushes.cpp wad_file.cpp
  wad_nodes.cpp wad_numbers.cpp wad_site.cpp wad_slopes.cpp wad_specials.cpp wad_things.cpp wad_udmf.cpp
  standing.cpp warnings.cpp)
# Culling.
target_sources(tickback_world PRIVATE
  ground_sheet.cpp occluders.cpp open_space.cpp pieces.cpp polytope.cpp reach.cpp slice_grid.cpp)
