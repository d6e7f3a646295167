tickback_test(world SOURCES map_test.cpp world_test.cpp LINK cli_commands)
tickback_test(movers SOURCES movers_test.cpp riding_test.cpp LINK tickback::world)
tickback_test(occluders SOURCES box_grid_test.cpp occluders_test.cpp reach_test.cpp triangles_test.cpp
              LINK tickback::world)
