#include <tickback/tickback.h>

#include <array>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "cli/bench/duel.hpp"

// The game of duel.cpp, through the C ABI alone.

namespace cli::in_c {
namespace {

enum TypeId : tb_type_id { input_type, player_type, shot_type };

struct Input {
  tb_angles aim;
  bool fire;
};

struct Player {
  tb_vec3 position;
  std::int32_t cooldown;
};

struct Shot {
  tb_entity_id victim;
};

/// The `user` of one end's callbacks.
struct End {
  Input input{};
  int hits = 0;
};

constexpr std::array<tb_field_def, 2> input_fields{{
    TB_FIELD(Input, aim, TB_ANGLES, .latch = TB_LATCH_LOOK),
    TB_FIELD(Input, fire, TB_BOOL, .latch = TB_LATCH_TRIGGER),
}};
constexpr std::array<tb_field_def, 2> player_fields{{
    TB_FIELD(Player, position, TB_VEC3, .step = 1.F / 256, .limit = 4096, .lerp = true),
    TB_FIELD(Player, cooldown, TB_INT, .max = 64, .owner_only = true),
}};
constexpr std::array<tb_field_def, 1> shot_fields{{TB_FIELD(Shot, victim, TB_ENTITY_ID)}};
constexpr tb_shape_def body{
    .size = sizeof(tb_shape_def), .hitbox = {.shape = TB_SHAPE_SPHERE, .radius = 16}, .at = "position"};

template <class T>
tb_type_def type_def(const char* name, std::span<const tb_field_def> fields, tb_role role) {
  return {.size = sizeof(tb_type_def),
          .name = name,
          .bytes = sizeof(T),
          .fields = fields.data(),
          .field_count = static_cast<std::uint32_t>(fields.size()),
          .role = role};
}

void shoot(tb_context* tb, tb_step step, tb_angles aim) {
  tb_view screen;
  tb_step_view(tb, step, &screen);
  tb_row row{};
  Player drawn;
  if (tb_view_next_own(tb, screen, player_type, &row, &drawn, sizeof drawn) != TB_OK) return;
  const tb_ray ray{drawn.position, tb_forward(aim), 8192};
  tb_hit hit;
  tb_view_raycast(tb, screen, &ray, {}, &hit);
  const Shot shot{hit.entity};
  tb_step_emit(tb, step, shot_type, &shot, sizeof shot);
}

void run_step(tb_context* tb, tb_step step, void* /*user*/) {
  tb_step_info info{.size = sizeof info};
  Input input;
  Player me;
  tb_row row{};
  tb_step_get_info(tb, step, &info);
  tb_step_input(tb, step, &input, sizeof input);
  if (tb_step_next_entity(tb, step, player_type, &row, &me, sizeof me) != TB_OK) return;
  const tb_vec3 right = tb_right(input.aim);
  me.position.x += right.x * (320 * info.dt);
  me.position.y += right.y * (320 * info.dt);
  if (me.cooldown > 0) --me.cooldown;
  if (input.fire && me.cooldown == 0) {
    me.cooldown = 64;
    shoot(tb, step, input.aim);
  }
  tb_step_set(tb, step, player_type, row.entity, &me, sizeof me);
}

void join(tb_context* tb, tb_server server, tb_client_id client, void* /*user*/) {
  const int row = client / 8;
  const Player player{{static_cast<float>(client % 8) * 500, static_cast<float>(row % 8) * 500, 0}, 0};
  tb_entity_id id = 0;
  tb_server_spawn(tb, server, player_type, client, &player, sizeof player, &id);
}

void resolve(tb_context* tb, tb_server server, void* user) {
  tb_event event;
  Shot shot;
  for (std::uint32_t i = 0; tb_server_event(tb, server, shot_type, i, &event, &shot, sizeof shot) == TB_OK;
       ++i)
    static_cast<End*>(user)->hits += shot.victim != 0 ? 1 : 0;
}

void look_at_frame(tb_context* tb, tb_client client, End& end) {
  tb_view view;
  tb_row own{};
  Player me;
  tb_client_view(tb, client, &view);
  if (tb_view_next_own(tb, view, player_type, &own, &me, sizeof me) != TB_OK) return;
  tb_vec3 target{};
  for (tb_batch batch{}; tb_view_next_batch(tb, view, player_type, false, &batch, sizeof me) == TB_OK;) {
    for (std::size_t i = 0; i < batch.count; ++i) {
      if (batch.entities[i] == 0 || batch.entities[i] == own.entity) continue;
      target = reinterpret_cast<const Player*>(static_cast<const char*>(batch.states) + i * batch.stride)
                   ->position;
    }
  }
  end.input = {tb_angles_of({target.x - me.position.x, target.y - me.position.y, 0}), true};
  tb_event event;
  Shot shot;
  for (std::uint32_t i = 0; tb_client_event(tb, client, shot_type, i, &event, &shot, sizeof shot) == TB_OK;
       ++i)
    end.hits += shot.victim != 0 ? 1 : 0;
}

tb_status create_game(tb_context* tb, tb_game* game) {
  std::array types{type_def<Input>("input", input_fields, TB_COMMAND),
                   type_def<Player>("player", player_fields, TB_ENTITY),
                   type_def<Shot>("shot", shot_fields, TB_EVENT)};
  types[player_type].per_client = 1;
  types[player_type].shapes = &body;
  types[player_type].shape_count = 1;
  const tb_game_def def{.size = sizeof def,
                        .types = types.data(),
                        .type_count = types.size(),
                        .step = run_step,
                        .join = join,
                        .resolve = resolve};
  return tb_game_create(tb, &def, game);
}

/// Returns nothing if a call failed.
std::optional<DuelCosts> play(tb_context* tb, DuelSize size) {
  End judge;
  std::deque<End> ends(static_cast<std::size_t>(size.players));
  std::vector<tb_client> clients(ends.size());
  const tb_server_config config{.size = sizeof config, .max_clients = size.players, .user = &judge};
  tb_game game;
  tb_server server;
  if (create_game(tb, &game) != TB_OK || tb_server_create(tb, game, &config, 0, &server) != TB_OK)
    return std::nullopt;
  for (std::uint16_t port = 0; port < static_cast<std::uint16_t>(size.players); ++port) {
    const tb_client_config player{.size = sizeof player, .server = {.port = port}, .user = &ends[port]};
    if (tb_client_create(tb, game, &player, 0, &clients[port]) != TB_OK) return std::nullopt;
  }

  std::vector<tb_datagram> mail;
  tb_datagram next;
  const auto tick = [&](tb::Time time) {
    const tb_time now = time.time_since_epoch().count();
    for (const tb_datagram& one : mail) tb_server_receive(tb, server, now, &one.peer, one.bytes, one.length);
    mail.clear();
    tb_server_update(tb, server, now);
    while (tb_server_next_datagram(tb, server, &next) == TB_OK) mail.push_back(next);
  };
  const auto frames = [&](tb::Time time) {
    const tb_time now = time.time_since_epoch().count();
    for (const tb_datagram& one : mail)
      tb_client_receive(tb, clients[one.peer.port], now, &one.peer, one.bytes, one.length);
    mail.clear();
    for (std::size_t i = 0; i < clients.size(); ++i) {
      tb_client_input(tb, clients[i], &ends[i].input, sizeof(Input));
      tb_client_update(tb, clients[i], now);
      while (tb_client_next_datagram(tb, clients[i], &next) == TB_OK) mail.push_back(next);
      look_at_frame(tb, clients[i], ends[i]);
    }
  };
  const DuelCosts costs = time_turns(size, tick, frames);
  return judge.hits > 0 ? std::optional(costs) : std::nullopt;
}

}  // namespace
}  // namespace cli::in_c

tb::Result<cli::DuelCosts> cli::time_duel_in_c(DuelSize size) {
  tb_context context{};
  const tb_context_config config{.size = sizeof config};
  if (tb_context_open(&context, &config) != TB_OK) return tb::fail("the C ABI's context would not open");
  const std::optional<DuelCosts> costs = in_c::play(&context, size);
  const std::string error = tb_error_message(&context);
  tb_context_close(&context);
  if (!costs) return tb::fail("no measurement: the duel in C failed. " + error, tb::Error::Kind::system);
  return *costs;
}
