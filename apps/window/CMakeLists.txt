find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# What a frame looks and sounds like needs no display, so tests reach it on any machine.
add_library(window_scene STATIC
  scene/effects.cpp scene/frame_json.cpp scene/lightmap.cpp scene/models.cpp scene/overlays.cpp scene/picture.cpp
  scene/reactions.cpp scene/scenery.cpp scene/stage.cpp scene/surfaces.cpp sound/mixer.cpp sound/synth.cpp)
tickback_strict(window_scene)
target_link_libraries(window_scene PUBLIC arena fmt::fmt Threads::Threads)

# Playing and drawing a match, which the page in apps/web shares. Whoever links it supplies a Canvas.
add_library(window_match OBJECT EXCLUDE_FROM_ALL
  bulletin.cpp controls.cpp live.cpp preferences.cpp presenter.cpp session.cpp gl/renderer.cpp gl/shapes.cpp
  ui/hud.cpp ui/journal.cpp ui/net_graph.cpp ui/scores.cpp)
tickback_strict(window_match)
target_link_libraries(window_match PUBLIC window_scene tickback::link tickback::udp)
if(EMSCRIPTEN)
  return()
endif()

option(TICKBACK_BUILD_WINDOW "Build tickback-arena, if SDL2, epoxy and Dear ImGui are there" ON)
find_package(PkgConfig QUIET)
if(TICKBACK_BUILD_WINDOW AND PKG_CONFIG_FOUND)
  # Dear ImGui renamed its SDL backend in 1.89.3.
  pkg_check_modules(WINDOW_LIBRARIES QUIET IMPORTED_TARGET sdl2 epoxy imgui>=1.86 imgui<1.89.3)
endif()
if(NOT TICKBACK_BUILD_WINDOW OR NOT WINDOW_LIBRARIES_FOUND)
  message(NOTICE "Leaving out tickback-arena, which needs TICKBACK_BUILD_WINDOW, pkg-config, SDL2, epoxy and Dear ImGui 1.86")
  return()
endif()
find_package(CLI11 REQUIRED)

add_library(window_parts STATIC
  app.cpp buttons.cpp commands.cpp display.cpp frame_log.cpp home.cpp local_server.cpp preferences_file.cpp theatre.cpp
  sound/speaker.cpp ui/canvas.cpp ui/menu.cpp ui/net_panel.cpp ui/prompt.cpp ui/server_list.cpp ui/theme.cpp)
target_link_libraries(window_match PRIVATE PkgConfig::WINDOW_LIBRARIES)
tickback_strict(window_parts)
target_compile_definitions(window_parts PUBLIC SDL_DISABLE_IMMINTRIN_H)
target_link_libraries(window_parts
  PUBLIC window_match tickback::query PkgConfig::WINDOW_LIBRARIES)

add_executable(tickback-arena main.cpp options.cpp)
tickback_strict(tickback-arena)
tickback_unoptimised(tickback-arena)
target_compile_definitions(tickback-arena PRIVATE TICKBACK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tickback-arena PRIVATE window_parts CLI11::CLI11)
set_target_properties(tickback-arena PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_dependencies(tickback-arena tickback)
if(TICKBACK_INSTALL)
  install(TARGETS tickback-arena COMPONENT window)
endif()
