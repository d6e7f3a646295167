tickback_library(c client.cpp context.cpp end.cpp fields.cpp game.cpp hooks.cpp lab.cpp math.cpp movement.cpp server.cpp
                   server_match.cpp shapes.cpp step.cpp udp.cpp view.cpp world.cpp)
target_link_libraries(tickback_c PRIVATE tickback::core tickback::lab tickback::udp tickback::world)
# C structs are filled by name and left zero otherwise. scripts/check-abi reads the debug information.
target_compile_options(tickback_c PRIVATE -Wno-missing-field-initializers $<$<BOOL:${TICKBACK_BUILD_TESTS}>:-g>)
