find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(cli_commands STATIC
  arena_host.cpp background_writer.cpp bot_command.cpp
  child_process.cpp console_input.cpp crowd.cpp demo_command.cpp filter_command.cpp heap.cpp inspect_command.cpp interrupt.cpp
  key_commands.cpp lab_command.cpp lab_plan.cpp local_bots.cpp map_command.cpp master_command.cpp match.cpp
  move_command.cpp output_file.cpp query_command.cpp query_report.cpp rcon_command.cpp serve_command.cpp
  server_log.cpp server_state.cpp shot_log.cpp standard_streams.cpp summary.cpp web_page.cpp
  bench/all.cpp bench/benches.cpp bench/calls.cpp bench/client.cpp bench/codec.cpp bench/duel.cpp bench/duel_in_c.cpp bench/floor.cpp
  bench/server.cpp bench/tick.cpp bench/timed_server.cpp bench/virtual_match.cpp)
# C structs are filled by name and left zero otherwise.
target_compile_options(cli_commands PRIVATE -Wno-missing-field-initializers)
tickback_strict(cli_commands)
target_link_libraries(cli_commands
  PUBLIC arena tickback::host tickback::query tickback::udp fmt::fmt
  PRIVATE inspector tickback_c nlohmann_json::nlohmann_json Sodium::Sodium)
if(TARGET tickback::webrtc)
  target_link_libraries(cli_commands PRIVATE tickback::webrtc)
  target_compile_definitions(cli_commands PRIVATE TICKBACK_HAS_WEBRTC)
endif()

# Only these files include CLI11, which is slow to compile and slower still to optimise.
add_executable(tickback flags.cpp main.cpp match_flags.cpp operator_flags.cpp)
tickback_strict(tickback)
tickback_unoptimised(tickback)
target_precompile_headers(tickback PRIVATE <CLI/CLI.hpp>)
target_compile_definitions(tickback PRIVATE TICKBACK_VERSION="${PROJECT_VERSION}")
target_link_libraries(tickback PRIVATE cli_commands CLI11::CLI11)
set_target_properties(tickback PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(TICKBACK_INSTALL)
  install(TARGETS tickback)
  # scripts/wasm puts the page there.
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/tickback/web DESTINATION share/tickback OPTIONAL)
endif()
