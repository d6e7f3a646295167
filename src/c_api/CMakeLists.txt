tickback_library(c
  client.cpp context.cpp end.cpp fields.cpp game.cpp hooks.cpp math.cpp server.cpp server_entities.cpp server_match.cpp
  shapes.cpp step.cpp view.cpp world.cpp movement.cpp projectile.cpp lab.cpp level.cpp library_fields.cpp movers.cpp
  recorder.cpp)
target_link_libraries(tickback_c PRIVATE tickback::core tickback::demo tickback::gltf tickback::lab tickback::projectile tickback::world)
# WebAssembly has no sockets, files or threads.
if(NOT EMSCRIPTEN)
  target_sources(tickback_c PRIVATE host.cpp playback.cpp udp.cpp)
  target_link_libraries(tickback_c PRIVATE tickback::host tickback::udp)
endif()
target_compile_definitions(tickback_c PRIVATE TICKBACK_VERSION="${PROJECT_VERSION}")
# C structs are filled by name and left zero otherwise. scripts/check-abi reads the debug information.
tickback_gnu_options(tickback_c -Wno-missing-field-initializers $<$<BOOL:${TICKBACK_BUILD_TESTS}>:-g>)
