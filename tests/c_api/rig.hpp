#pragma once

#include <cstring>

#include "c_api/skirmish.hpp"

// One right call of every function of the ABI, with the things that it needs.

namespace skirmish {

/// One argument of a call that is right.
struct Argument {
  enum class Role { context, handle, pointer, sized_struct, size, type, number, flag };

  template <class T>
  [[nodiscard]] T as() const {
    T value{};
    std::memcpy(&value, bytes.data(), sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    return value;
  }
  template <class T>
  [[nodiscard]] Argument with(T value) const {
    Argument changed = *this;
    std::memcpy(changed.bytes.data(), &value, sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    return changed;
  }

  Role role = Role::number;
  bool is_optional = false;
  std::array<std::uint8_t, 16> bytes{};
};

struct Call {
  std::string name;
  std::vector<Argument> arguments;
  std::function<tb_status(const Argument*)> function;
  bool has_a_bad_file = false;  ///< If so, it fails even with the right arguments.

  tb_status operator()() const { return function(arguments.data()); }
  [[nodiscard]] tb_status with(std::size_t place, const Argument& wrong) const {
    std::vector<Argument> changed = arguments;
    changed[place] = wrong;
    return function(changed.data());
  }
};

/// One of everything, each in a state in which the calls below succeed.
struct Rig {
  Rig() {
    tb.expects_errors = true;
    for (Match* one : {&match, &paused}) {
      one->add();
      one->add();
      one->sides[0].aims = true;
      one->run(600 * ms);
    }
    add_recordings();
    tb_client_view(tb, client = match.clients[0], &view);
    tb_server_next_entity(tb, server, player_type, &first_player, &player, sizeof player);

    step = paused.pause_at_a_step();
    pause_a_client_in_loading();

    tb_world_parse_map(tb, map.data(), map.size(), "yard.map", &world);
    tb_address_resolve(tb, "127.0.0.1:0", &address);
    tb_socket_bind(tb, &address, &socket);
    add_hosts();
    const tb_blocker me{};
    tb_step_moving_world(tb, step, world, &moving);
    tb_step_blocked_world(tb, step, moving, view, &me, nullptr, 0, &blocked);
    tb_lab_create(tb, game, &server_setup, &lab_setup, &lab);
    tb_lab_add(tb, lab, &client_setup, &lab_seat, &lab_client);
  }

  void pause_a_client_in_loading() {
    loading = fresh.add();
    for (int frame = 0; frame < 100; ++frame) {
      fresh.now += 10 * ms;
      fresh.run_server();
      tb_client_begin_update(tb, loading, fresh.now);
      if (tb_client_next_turn(tb, loading, &turn) == TB_OK) return;
    }
  }

  [[nodiscard]] tb_game create_game();
  void add_recordings();
  void add_hosts();

  [[nodiscard]] std::vector<Call> calls();
  void add_view_and_step_calls(std::vector<Call>& all);
  void add_gameplay_calls(std::vector<Call>& all);
  void add_demo_calls(std::vector<Call>& all);
  void add_host_calls(std::vector<Call>& all);
  void add_server_calls(std::vector<Call>& all);
  void add_client_calls(std::vector<Call>& all);
  void add_other_calls(std::vector<Call>& all);

  Context tb;
  Defs defs;
  tb_game game = create_game(), unused_game = tb.create(defs.game);
  Match match{tb, game}, paused{tb, game}, fresh{tb, game};
  tb_server server = match.server;
  tb_client client{}, loading{}, lab_client{};
  tb_view view{};
  tb_step step{};
  tb_world world{}, moving{}, blocked{};
  tb_recorder recorder{}, running_recorder{};
  tb_clip clip{};
  tb_playback playback{};
  tb_host host{}, new_host{};
  tb_socket socket{};
  tb_lab lab{};
  tb_row first_player{};
  tb_time now = 700 * ms;

  // What calls read or fill.
  Side side;
  std::string map = yard_map(), demo_file, unused_file;
  tb_host_config host_setup{.size = sizeof host_setup, .user = &side};
  tb_level_def level_def{sizeof level_def};
  tb_ballistics ballistics{sizeof ballistics};
  tb_playback_info playback_info{sizeof playback_info};
  tb_server_config server_setup = server_config(side);
  tb_client_config client_setup = client_config(side);
  tb_lab_config lab_setup{sizeof lab_setup};
  tb_seat lab_seat = seat();
  tb_world_def world_def{sizeof world_def, nullptr,
                         [](const tb_vec3*, const tb_vec3*, const tb_bounds*, tb_trace*, void*) {}};
  Shove shove{};
  tb_turn turn{sizeof turn};
  tb_view_info view_info{sizeof view_info};
  tb_step_info step_info{sizeof step_info};
  tb_server_info server_info{sizeof server_info};
  tb_player_info player_info{sizeof player_info};
  tb_client_info client_info{sizeof client_info};
  tb_shot_totals shot_totals{sizeof shot_totals};
  tb_hit_claim claim{.size = sizeof claim, .longest_cover = 100 * ms};
  tb_quake_settings quake{sizeof quake};
  tb_blitz_settings blitz{sizeof blitz};
  tb_doom_settings doom{sizeof doom};
  Input input{};
  Player player{};
  Drone drone{};
  Shot shot{};
  Chat chat{};
  Tuning tuning{};
  tb_focus focus{{}, 100};
  tb_address address{};
  tb_datagram datagram{};
  std::array<char, 48> text{};
  std::deque<std::array<std::uint64_t, 64>> scraps;

  /// Points to zeroes of whatever type a parameter wants.
  struct Scrap {
    template <class T>
    explicit operator T*() const {
      static_assert(sizeof(T) <= 512);
      return static_cast<T*>(zeroes);
    }
    void* zeroes;
  };
  Scrap any() { return {scraps.emplace_back().data()}; }
};

}  // namespace skirmish
