find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_package(zstd REQUIRED)

add_library(arena_navigation STATIC
  navigation/nav_graph.cpp navigation/nav_probe.cpp navigation/nav_route.cpp navigation/nav_world.cpp
  navigation/navigator.cpp)
tickback_strict(arena_navigation)
target_include_directories(arena_navigation PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(arena_navigation PUBLIC tickback::world)

file(READ level/maps/foundry.map builtin_map_text)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS level/maps/foundry.map)
configure_file(level/builtin_map.cpp.in builtin_map.cpp @ONLY)

add_library(arena STATIC
  combat.cpp interest.cpp match.cpp player_move.cpp recording.cpp referee.cpp requests.cpp step.cpp
  bots/bot.cpp bots/item_goal.cpp
  client/killcam.cpp client/scoreboard.cpp
  level/item_kinds.cpp level/items.cpp level/level.cpp level/map_file.cpp level/rules.cpp level/spawns.cpp
  measure/remote_error.cpp measure/shot_analysis.cpp measure/sight_meter.cpp measure/stuck_detector.cpp measure/trial.cpp
  relevancy/visibility_culler.cpp
  server/hitbox_reporter.cpp server/killcam_sender.cpp server/recorded_targets.cpp server/roster.cpp server/rotation.cpp
  server/spawn_choice.cpp server/supplies.cpp
  shared/assets.cpp shared/messages.cpp shared/resources.cpp shared/shot_records.cpp shared/state.cpp shared/weapons.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/builtin_map.cpp)
tickback_strict(arena)
target_link_libraries(arena
  PUBLIC arena_navigation tickback_files tickback::console tickback::demo tickback::gltf tickback::lab
         tickback::projectile tickback::world
  PRIVATE fmt::fmt Threads::Threads zstd::libzstd_shared)

add_library(arena_town STATIC level/town.cpp)
tickback_strict(arena_town)
target_include_directories(arena_town PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(arena_town PRIVATE tickback::base fmt::fmt)
target_link_libraries(arena PUBLIC arena_town)
