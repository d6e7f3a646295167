#include "c_api/rig.hpp"

#include <unistd.h>

#include <filesystem>

namespace skirmish {
namespace {

using Role = Argument::Role;

/// Marks a pointer that may be null, or a handle that may be zero.
template <class T>
struct Optional {
  explicit Optional(T given) : value(given) {}
  operator T() const { return value; }
  T value;
};

/// A bool, which C cannot give any value but 0 or 1.
using Flag = std::false_type;

template <class T>
constexpr bool is_marked_optional = false;
template <class T>
constexpr bool is_marked_optional<Optional<T>> = true;

template <class Parameter, class Given>
Argument argument(Given given) {
  Argument made{.is_optional = is_marked_optional<Given>};
  if constexpr (std::is_same_v<Parameter, tb_context*>) {
    made.role = Role::context;
  } else if constexpr (requires(Parameter handle) { handle.id; }) {
    made.role = Role::handle;
  } else if constexpr (requires(Parameter sized) { sized->size + 1; }) {
    made.role = Role::sized_struct;
  } else if constexpr (std::is_pointer_v<Parameter>) {
    made.role = Role::pointer;
  } else if constexpr (std::is_same_v<Given, Flag>) {
    made.role = Role::flag;
  } else if constexpr (std::is_same_v<Given, TypeId>) {
    made.role = Role::type;
  } else if constexpr (std::is_same_v<Given, std::size_t>) {
    made.role = Role::size;  // Only `sizeof` gives one.
  }
  return made.with(static_cast<Parameter>(given));
}

template <class... Parameters, std::size_t... Places>
tb_status invoke(tb_status (*function)(Parameters...), const Argument* arguments,
                 std::index_sequence<Places...> /*places*/) {
  return function(arguments[Places].as<Parameters>()...);
}

template <class... Parameters, class... Given>
Call make_call(const char* name, tb_status (*function)(Parameters...), Given... given) {
  return {name, {argument<Parameters>(given)...}, [function](const Argument* arguments) {
            return invoke(function, arguments, std::index_sequence_for<Parameters...>{});
          }};
}

/// Makes a folder that lasts as long as the process.
const std::filesystem::path& scratch_folder() {
  static const struct Folder {
    std::filesystem::path path = testing::TempDir() + "tickback-c-" + std::to_string(getpid());
    Folder() { std::filesystem::create_directory(path); }
    ~Folder() { std::filesystem::remove_all(path); }
  } folder;
  return folder.path;
}

std::string new_file_name() {
  static int count = 0;
  return scratch_folder() / (std::to_string(++count) + ".tbd");
}

}  // namespace

tb_game Rig::create_game() {
  defs.game.has_movers = true;
  return tb.create(defs.game);
}

void Rig::add_recordings() {
  const Drone ball{};
  tb_entity_id id = 0;
  tb_server_spawn(tb, server, ball_type, TB_NOBODY, &ball, sizeof ball, &id);
  demo_file = new_file_name();
  unused_file = new_file_name();
  tb_recorder_create(tb, server, &recorder);
  tb_recorder_create(tb, server, &running_recorder);
  tb_recorder_start(tb, recorder, demo_file.c_str());
  tb_recorder_start(tb, running_recorder, new_file_name().c_str());
  match.run(50 * ms);
  tb_recorder_stop(tb, recorder);
  tb_recorder_cut(tb, recorder, 0, ms, TB_NOBODY, &clip);
  tb_playback_open(tb, game, demo_file.c_str(), &side, &playback);
}

void Rig::add_hosts() {
  host_setup.address = address;
  for (tb_host* one : {&new_host, &host}) tb_host_create(tb, game, &host_setup, one);
  const char* answer = nullptr;
  tb_host_run_command(tb, host, "set max_players 2", &answer);
  tb_host_start(tb, host, nullptr, 0);
}

#define CALL(function, ...) all.push_back(make_call(#function, function, &tb.memory, __VA_ARGS__))
#define BAD_FILE(...) (CALL(__VA_ARGS__), all.back().has_a_bad_file = true)
#define COPY(value) &(value), sizeof(value)

void Rig::add_view_and_step_calls(std::vector<Call>& all) {
  const tb_entity_id entity = first_player.entity;
  CALL(tb_view_get_info, view, &view_info);
  CALL(tb_view_next_entity, view, player_type, any(), COPY(player));
  CALL(tb_view_next_own, view, player_type, any(), COPY(player));
  CALL(tb_view_find, view, player_type, entity, COPY(player));
  CALL(tb_view_raycast, view, any(), Optional(world), any());
  CALL(tb_view_hitbox, view, 0, any(), any());
  CALL(tb_view_next_batch, view, player_type, Flag{}, any(), sizeof player);
  CALL(tb_view_owner, view, entity, any());
  CALL(tb_view_nth, view, drone_type, 0, any());

  CALL(tb_step_get_info, step, &step_info);
  CALL(tb_step_is_authoritative, step);
  CALL(tb_step_effect, step, shove_type, 0, COPY(shove));
  CALL(tb_step_input, step, COPY(input));
  CALL(tb_step_tuning, step, COPY(tuning));
  CALL(tb_step_next_entity, step, player_type, any(), COPY(player));
  CALL(tb_step_set, step, player_type, entity, COPY(player));
  CALL(tb_step_spawn, step, drone_type, COPY(drone), any());
  CALL(tb_step_despawn, step, entity);
  CALL(tb_step_emit, step, shot_type, COPY(shot));
  CALL(tb_step_view, step, any());
  CALL(tb_step_view_near, step, player_type, tb_vec3{}, 100, any());
  CALL(tb_step_previous_view, step, any());
  CALL(tb_step_history, step, 5, any());
  CALL(tb_step_next_batch, step, ball_type, any(), sizeof drone);
  CALL(tb_step_claim, step, cart_type, entity, any(), sizeof drone);
  CALL(tb_step_release, step, entity);
  CALL(tb_step_find_shared, step, ball_type, entity, COPY(drone));
  CALL(tb_step_touch, step, ball_type, entity, any(), sizeof drone);
  CALL(tb_step_nth, step, ball_type, 0, any());
}

void Rig::add_gameplay_calls(std::vector<Call>& all) {
  CALL(tb_projectile_launch, step, Optional(world), &ballistics, any(), any(), any());
  CALL(tb_projectile_fly, step, Optional(world), &ballistics, any(), any());
  CALL(tb_projectile_position, view, Optional(world), &ballistics, first_player.entity, any(), any());
  CALL(tb_projectile_splash, Optional(world), &ballistics, tb_vec3{}, tb_vec3{}, any());
  CALL(tb_world_push_out, blocked, any(), ms);
  CALL(tb_step_blocked_world, step, world, view, any(), any(), 1, any());
  CALL(tb_world_mover_pose, moving, 0, any());
  CALL(tb_world_carry, moving, tb_vec3{}, tb_vec3{}, any(), any());
  CALL(tb_world_touch, moving, any(), any());
  CALL(tb_world_update_ride, moving, any(), tb_vec3{}, any(), ms);
  CALL(tb_world_place_rider, moving, any(), any());
  CALL(tb_server_spawn_movers, server, world);
  CALL(tb_step_moving_world, step, world, any());
  CALL(tb_view_moving_world, view, world, any());
  CALL(tb_server_moving_world, server, world, any());
}

void Rig::add_demo_calls(std::vector<Call>& all) {
  CALL(tb_recorder_create, server, any());
  CALL(tb_recorder_start, recorder, unused_file.c_str());
  CALL(tb_recorder_start_in_memory, recorder);
  CALL(tb_recorder_take_bytes, recorder, any(), any());
  CALL(tb_recorder_is_recording, recorder);
  CALL(tb_recorder_note, running_recorder, chat_type, COPY(chat));
  CALL(tb_recorder_keep, recorder, ms);
  CALL(tb_recorder_cut, recorder, 0, ms, 1, any());
  CALL(tb_recorder_stop, running_recorder);
  CALL(tb_recorder_destroy, recorder);
  CALL(tb_clip_bytes, clip, any(), any());
  CALL(tb_clip_destroy, clip);

  CALL(tb_playback_open, game, demo_file.c_str(), Optional(&side), any());
  BAD_FILE(tb_playback_open_clip, game, datagram.bytes, 100, Optional(&side), any());
  CALL(tb_playback_seek, playback, ms);
  CALL(tb_playback_follow, playback, 1);
  CALL(tb_playback_set_speed, playback, 2.0);
  CALL(tb_playback_update, playback, ms);
  CALL(tb_playback_get_info, playback, &playback_info);
  CALL(tb_playback_view, playback, any());
  CALL(tb_playback_look, playback, COPY(input));
  CALL(tb_playback_tuning, playback, COPY(tuning));
  CALL(tb_playback_event, playback, shot_type, 0, any(), COPY(shot));
  CALL(tb_playback_message, playback, chat_type, 0, COPY(chat));
  CALL(tb_playback_player, playback, 0, any());
  CALL(tb_playback_destroy, playback);
}

void Rig::add_host_calls(std::vector<Call>& all) {
  CALL(tb_host_create, game, &host_setup, any());
  CALL(tb_host_run_command, host, "status", any());
  CALL(tb_host_describe, host, "yard", "duel");
  CALL(tb_host_set_score, host, 0, 3);
  CALL(tb_host_start, new_host, datagram.bytes, 3);
  CALL(tb_host_server, host, any(), any());
  CALL(tb_host_tick, host);
  CALL(tb_host_drain, host);
  CALL(tb_host_shut_down, host);
  CALL(tb_host_destroy, host);
}

void Rig::add_server_calls(std::vector<Call>& all) {
  const tb_entity_id entity = first_player.entity;
  CALL(tb_server_create, game, &server_setup, now, any());
  CALL(tb_server_receive, server, now, &address, datagram.bytes, 100);
  CALL(tb_server_update, server, now);
  CALL(tb_server_next_datagram, server, &datagram);
  CALL(tb_server_read_socket, server, socket, now);
  CALL(tb_server_write_socket, server, socket);
  CALL(tb_server_next_turn, paused.server, &turn);
  CALL(tb_server_get_info, server, &server_info);
  CALL(tb_server_get_player, server, 0, &player_info);
  CALL(tb_server_set_team, server, 0, 1);
  CALL(tb_server_set_focus, server, 0, &focus);
  CALL(tb_server_is_sent, server, entity, 1);
  CALL(tb_server_retune, server, COPY(tuning));
  CALL(tb_server_tuning, server, COPY(tuning));
  CALL(tb_server_spawn, server, drone_type, 0, COPY(drone), any());
  CALL(tb_server_next_entity, server, player_type, any(), COPY(player));
  CALL(tb_server_next_owned, server, player_type, 0, any(), COPY(player));
  CALL(tb_server_find, server, player_type, entity, COPY(player));
  CALL(tb_server_set, server, player_type, entity, COPY(player));
  CALL(tb_server_event, server, shot_type, 0, any(), COPY(shot));
  CALL(tb_server_emit, server, shot_type, 0, COPY(shot));
  CALL(tb_server_message, server, chat_type, 0, any(), COPY(chat));
  CALL(tb_server_apply, server, shove_type, 0, COPY(shove));
  CALL(tb_server_send, server, chat_type, 0, COPY(chat));
  CALL(tb_server_broadcast, server, chat_type, COPY(chat));
  CALL(tb_server_rule_on, server, &claim, Optional(world), any());
  CALL(tb_server_hold_seat, server, 0, ms);
  CALL(tb_server_reconfigure, server, &server_setup);
  CALL(tb_server_set_paused, server, Flag{});
  CALL(tb_server_set_time_scale, server, 1.0);
  CALL(tb_server_borrow, server, player_type, entity, any(), sizeof player);
  CALL(tb_server_next_batch, server, player_type, any(), sizeof player);
  CALL(tb_server_next_owned_batch, server, player_type, 0, any(), sizeof player);
  CALL(tb_server_owner, server, entity, any());
  CALL(tb_server_nth, server, drone_type, 0, any());
  CALL(tb_server_transfer, server, cart_type, entity, 0);
  CALL(tb_server_locate, server, entity, any(), any());
  CALL(tb_server_sleep, server, entity);
  CALL(tb_server_is_asleep, server, entity);
  CALL(tb_server_send_bulk, server, 0, 7, datagram.bytes, 100);
  CALL(tb_server_bulk_transfer, server, 0, any());
  CALL(tb_server_respawn, server, entity, any());
  CALL(tb_server_despawn, server, entity);
  CALL(tb_server_change_level, server, datagram.bytes, 3);
  CALL(tb_server_change_named_level, server, datagram.bytes, 3, "yard", Flag{});
  CALL(tb_server_kick, server, 0, "idle");
  CALL(tb_server_shut_down, server);
  CALL(tb_server_begin_update, server, now);
  CALL(tb_server_destroy, server);
}

void Rig::add_client_calls(std::vector<Call>& all) {
  CALL(tb_client_create, game, &client_setup, now, any());
  CALL(tb_client_receive, client, now, &address, datagram.bytes, 100);
  CALL(tb_client_input, client, COPY(input));
  CALL(tb_client_update, client, now);
  CALL(tb_client_next_datagram, client, &datagram);
  CALL(tb_client_read_socket, client, socket, now);
  CALL(tb_client_write_socket, client, socket);
  CALL(tb_client_refuse_level, loading, "no room");
  CALL(tb_client_next_turn, loading, &turn);
  CALL(tb_client_get_info, client, &client_info);
  CALL(tb_client_view, client, any());
  CALL(tb_client_look, client, COPY(input));
  CALL(tb_client_tuning, client, COPY(tuning));
  CALL(tb_client_spawned, client, 0, any());
  CALL(tb_client_despawned, client, 0, any());
  CALL(tb_client_correction, client, 0, any());
  CALL(tb_client_event, client, shot_type, 0, any(), COPY(shot));
  CALL(tb_client_message, client, chat_type, 0, COPY(chat));
  CALL(tb_client_send, client, chat_type, COPY(chat));
  CALL(tb_client_send_bulk, client, 7, datagram.bytes, 100);
  CALL(tb_client_bulk_transfer, client, 0, any());
  CALL(tb_client_leave, client);
  CALL(tb_client_begin_update, client, now);
  CALL(tb_client_destroy, client);
}

void Rig::add_other_calls(std::vector<Call>& all) {
  CALL(tb_key_generate, any(), any());
  CALL(tb_context_callback_type, any());
  CALL(tb_context_applicant_password, any());
  CALL(tb_address_resolve, "127.0.0.1:0", any());
  CALL(tb_address_format, &address, text.data(), 48);
  CALL(tb_socket_bind, &address, any());
  CALL(tb_socket_bind_to_reach, &address, any());
  CALL(tb_socket_bind_to_reach_through, &address, &address, any());
  CALL(tb_socket_address, socket, any());
  CALL(tb_socket_destroy, socket);

  CALL(tb_world_create, &world_def, any());
  CALL(tb_world_parse_map, map.data(), static_cast<int>(map.size()), "yard.map", any());
  BAD_FILE(tb_world_parse_gltf, datagram.bytes, 100, "yard.glb", any());
  BAD_FILE(tb_world_parse_wad, datagram.bytes, 100, "MAP01", "yard.wad", any());
  CALL(tb_world_build, &level_def, any());
  CALL(tb_world_hides, world, any(), any(), any());
  CALL(tb_world_spawn_point, world, 0, any(), any());
  CALL(tb_world_sweep, world, tb_vec3{}, tb_vec3{}, any(), any());
  CALL(tb_world_ray, world, tb_vec3{}, tb_vec3{}, any());
  CALL(tb_world_contents, world, tb_vec3{}, any());
  CALL(tb_slide_move, world, any(), any(), any(), 18, ms);
  CALL(tb_quake_defaults, &quake);
  CALL(tb_quake_move, world, any(), any(), Optional(&quake), ms);
  CALL(tb_blitz_defaults, &blitz);
  CALL(tb_blitz_move, world, any(), any(), Optional(&blitz), ms);
  CALL(tb_doom_defaults, &doom);
  CALL(tb_doom_stand, tb_vec3{}, 0, Optional(&doom), any());
  CALL(tb_doom_move, world, any(), any(), Optional(&doom), ms);
  CALL(tb_world_destroy, world);

  CALL(tb_lab_create, game, &server_setup, &lab_setup, any());
  CALL(tb_lab_server, lab, any());
  CALL(tb_lab_add, lab, &client_setup, &lab_seat, any());
  CALL(tb_lab_reseat, lab, lab_client, &lab_seat);
  CALL(tb_lab_run, lab, ms);
  CALL(tb_lab_run_until_playing, lab);
  CALL(tb_lab_finish, lab);
  CALL(tb_lab_shots, lab, &shot_totals);
  CALL(tb_lab_step_fault, lab, 0U, any());
  CALL(tb_lab_destroy, lab);

  CALL(tb_game_create, &defs.game, any());
  CALL(tb_game_destroy, unused_game);
  all.push_back(make_call("tb_context_close", tb_context_close, &tb.memory));
}

std::vector<Call> Rig::calls() {
  std::vector<Call> all;
  add_view_and_step_calls(all);
  add_gameplay_calls(all);
  add_demo_calls(all);
  add_host_calls(all);
  add_server_calls(all);
  add_client_calls(all);
  add_other_calls(all);
  return all;
}

}  // namespace skirmish
