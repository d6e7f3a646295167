#include "c_api/skirmish.hpp"

#include <sstream>

namespace skirmish {
namespace {

using Cart = Drone;
using Ball = Drone;

constexpr tb_time frame_length = 10 * ms;

// NOLINTBEGIN(bugprone-sizeof-container)
constexpr tb_field_def input_fields[] = {TB_FIELD(Input, aim, TB_ANGLES, .latch = TB_LATCH_LOOK),
                                         TB_FIELD(Input, fire, TB_BOOL, .latch = TB_LATCH_TRIGGER)};
constexpr tb_field_def player_fields[] = {
    TB_FIELD(Player, position, TB_VEC3, .step = 1.F / 256, .limit = 16384, .lerp = true, .locates = true),
    TB_FIELD(Player, cooldown, TB_INT, .max = 32, .owner_only = true),
    TB_FIELD(Player, secret, TB_INT, .max = 9, .team_only = true)};
constexpr tb_field_def drone_fields[] = {
    TB_FIELD(Drone, position, TB_VEC3, .step = 1, .limit = 16384, .lerp = true, .locates = true)};
constexpr tb_field_def shot_fields[] = {TB_FIELD(Shot, victim, TB_ENTITY_ID)};
constexpr tb_field_def chat_fields[] = {TB_FIELD(Chat, text, TB_TEXT)};
constexpr tb_field_def tuning_fields[] = {TB_FIELD(Tuning, speed, TB_FLOAT)};
constexpr tb_field_def shove_fields[] = {TB_FIELD(Shove, up, TB_FLOAT)};
// NOLINTEND(bugprone-sizeof-container)
constexpr Tuning usual_tuning{320};

Side& enter(void* user, const char* callback, std::uint64_t handle = 0) {
  Side& side = *static_cast<Side*>(user);
  if (side.watch) side.watch(callback, handle);
  return side;
}

std::uint32_t hitboxes(tb_context* /*tb*/, const void* state, tb_hitbox* out, void* user) {
  enter(user, "hitboxes");
  out[0] = {.shape = TB_SHAPE_SPHERE,
            .part = 3,
            .centre = static_cast<const Player*>(state)->position,
            .radius = 16};
  return 1;
}

void extrapolate(tb_context* /*tb*/, void* state, float /*seconds*/, void* user) {
  enter(user, "extrapolate");
  static_cast<Drone*>(state)->position.z = 1000;
}

void place(tb_context* /*tb*/, void* /*state*/, tb_view view, void* user) { enter(user, "place", view.id); }

void move_shared(tb_context* /*tb*/, void* /*state*/, const tb_shared_step* /*step*/, void* user) {
  enter(user, "move_shared");
}

const char* load(tb_context* /*tb*/, const std::uint8_t* level, std::size_t size, void* user) {
  Side& side = enter(user, "load");
  const std::string text(level, level + size);
  if (text == "bad" || side.level == "fussy") return "not this level";
  side.level = text;
  return nullptr;
}

void shoot(tb_context* tb, tb_step step, tb_angles aim) {
  tb_view view{};
  tb_row row{};
  Player drawn{};
  tb_step_view(tb, step, &view);
  if (tb_view_next_own(tb, view, player_type, &row, &drawn, sizeof drawn) != TB_OK) return;
  const tb_ray ray{drawn.position, tb_forward(aim), 8192};
  tb_hit hit{};
  tb_view_raycast(tb, view, &ray, {}, &hit);
  const Shot shot{hit.entity};
  tb_step_emit(tb, step, shot_type, &shot, sizeof shot);
}

void run_step(tb_context* tb, tb_step step, void* user) {
  Side& side = enter(user, "step", step.id);
  tb_step_info info{sizeof info};
  Input input{};
  Tuning tuning{};
  Player me{};
  tb_row row{};
  tb_step_get_info(tb, step, &info);
  tb_step_input(tb, step, &input, sizeof input);
  tb_step_tuning(tb, step, &tuning, sizeof tuning);
  if (tb_step_next_entity(tb, step, player_type, &row, &me, sizeof me) != TB_OK) return;
  me.position.x += tb_right(input.aim).x * tuning.speed * info.dt;
  me.position.y += tb_right(input.aim).y * tuning.speed * info.dt;
  Shove shove{};
  for (std::uint32_t i = 0; tb_step_effect(tb, step, shove_type, i, &shove, sizeof shove) == TB_OK; ++i) {
    me.position.z += shove.up;
    if (tb_step_is_authoritative(tb, step) == TB_OK) ++side.shoves_that_stood;
  }
  if (me.cooldown > 0) --me.cooldown;
  if (input.fire && me.cooldown == 0) {
    me.cooldown = 32;
    shoot(tb, step, input.aim);
  }
  tb_step_set(tb, step, player_type, row.entity, &me, sizeof me);
}

void begin(tb_context* tb, tb_server server, void* user) {
  enter(user, "begin", server.id);
  const Drone drone{{0, 0, 500}};
  tb_entity_id id = 0;
  tb_server_spawn(tb, server, drone_type, TB_NOBODY, &drone, sizeof drone, &id);
}

void join(tb_context* tb, tb_server server, tb_client_id client, void* user) {
  enter(user, "join", server.id);
  const Player player{{static_cast<float>(client) * 500, 0, 0}, 0, 7};
  tb_entity_id id = 0;
  tb_server_spawn(tb, server, player_type, client, &player, sizeof player, &id);
}

void tick_world(tb_context* tb, tb_server server, void* user) {
  Side& side = enter(user, "tick_world", server.id);
  Chat chat{};
  tb_client_id from = 0;
  for (std::uint32_t i = 0; tb_server_message(tb, server, chat_type, i, &from, &chat, sizeof chat) == TB_OK;
       ++i)
    side.heard.push_back(std::to_string(from) + ": " + chat.text.data());
}

void resolve(tb_context* tb, tb_server server, void* user) {
  Side& side = enter(user, "resolve", server.id);
  tb_event event{};
  Shot shot{};
  for (std::uint32_t i = 0; tb_server_event(tb, server, shot_type, i, &event, &shot, sizeof shot) == TB_OK;
       ++i) {
    Player victim{};
    if (tb_server_find(tb, server, player_type, shot.victim, &victim, sizeof victim) != TB_OK) continue;
    ++side.hits;
    victim.secret = side.hits % 10;
    tb_server_set(tb, server, player_type, shot.victim, &victim, sizeof victim);
  }
}

void leave(tb_context* /*tb*/, tb_server server, tb_client_id /*client*/, tb_reason reason, void* user) {
  enter(user, "leave", server.id).leavers.push_back(reason);
}

void focus(tb_context* /*tb*/, tb_server server, const tb_viewer* /*viewer*/, tb_focus* /*focus*/,
           void* user) {
  enter(user, "focus", server.id);
}

float relevance(tb_context* /*tb*/, tb_server server, const tb_viewer* /*viewer*/, tb_entity_id entity,
                void* user) {
  return enter(user, "relevance", server.id).withheld == entity ? 0 : 1;
}

const char* admit(tb_context* tb, const tb_applicant* applicant, void* user) {
  enter(user, "admit");
  const char* password = nullptr;
  if (tb_context_applicant_password(tb, &password) != TB_OK || std::string_view(password) == "guess")
    return "wrong password";
  const std::string credentials(applicant->credentials, applicant->credentials + applicant->credentials_size);
  return credentials == "forged" ? "that ticket is forged" : nullptr;
}

void before_frame(tb_context* tb, tb_client client, tb_time /*now*/, void* user) {
  const Side& side = enter(user, "before_frame", client.id);
  tb_client_input(tb, client, &side.input, sizeof side.input);
}

void aim(tb_context* tb, tb_view view, Side& side) {
  Player me{};
  Player rival{};
  tb_row own{};
  if (tb_view_next_own(tb, view, player_type, &own, &me, sizeof me) != TB_OK) return;
  for (tb_row row{}; tb_view_next_entity(tb, view, player_type, &row, &rival, sizeof rival) == TB_OK;) {
    if (row.owner == own.owner) continue;
    side.input = {tb_angles_of({rival.position.x - me.position.x, rival.position.y - me.position.y, 0}),
                  true};
  }
}

void after_frame(tb_context* tb, tb_client client, tb_time /*now*/, void* user) {
  Side& side = enter(user, "after_frame", client.id);
  tb_view view{};
  tb_client_view(tb, client, &view);
  if (side.aims) aim(tb, view, side);
  tb_event event{};
  Shot shot{};
  for (std::uint32_t i = 0; tb_client_event(tb, client, shot_type, i, &event, &shot, sizeof shot) == TB_OK;
       ++i)
    side.hits +=
        event.status == TB_EVENT_STARTED && event.source == info_of(tb, client).id && shot.victim != 0;
  Chat chat{};
  for (std::uint32_t i = 0; tb_client_message(tb, client, chat_type, i, &chat, sizeof chat) == TB_OK; ++i)
    side.heard.emplace_back(chat.text.data());
}

tb_address address_of(std::size_t client) {
  return {TB_FAMILY_LOCAL, {}, static_cast<std::uint16_t>(client)};
}

std::string box_brush(tb_vec3 low, tb_vec3 high) {
  std::ostringstream out;
  const auto face = [&](std::initializer_list<tb_vec3> points) {
    for (const tb_vec3 point : points) out << "( " << point.x << ' ' << point.y << ' ' << point.z << " ) ";
    out << "stone 0 0 0 1 1\n";
  };
  face({{low.x, 0, 0}, {low.x, 1, 0}, {low.x, 0, 1}});
  face({{high.x, 0, 0}, {high.x, 0, 1}, {high.x, 1, 0}});
  face({{0, low.y, 0}, {0, low.y, 1}, {1, low.y, 0}});
  face({{0, high.y, 0}, {1, high.y, 0}, {0, high.y, 1}});
  face({{0, 0, low.z}, {1, 0, low.z}, {0, 1, low.z}});
  face({{0, 0, high.z}, {0, 1, high.z}, {1, 0, high.z}});
  return "{\n" + out.str() + "}\n";
}

}  // namespace

Defs::Defs()
    : types{{TB_TYPE(Input, input_fields, TB_COMMAND),
             TB_TYPE(Player, player_fields, TB_ENTITY, .per_client = 1, .hitboxes = hitboxes),
             TB_TYPE(Drone, drone_fields, TB_ENTITY, .per_client = 1, .unowned = 2,
                     .reckoning = TB_RECKONING_DEAD_RECKON, .extrapolate = extrapolate, .place = place),
             TB_TYPE(Shot, shot_fields, TB_EVENT), TB_TYPE(Chat, chat_fields, TB_MESSAGE),
             TB_TYPE(Tuning, tuning_fields, TB_TUNING, .defaults = &usual_tuning),
             TB_TYPE(Shove, shove_fields, TB_EFFECT),
             TB_TYPE(Cart, drone_fields, TB_ENTITY, .per_client = 1, .unowned = 1,
                     .sharing = TB_SHARING_TRANSFERABLE),
             TB_TYPE(Ball, drone_fields, TB_ENTITY, .per_client = 1, .unowned = 1, .move_shared = move_shared,
                     .sharing = TB_SHARING_SHARED, .shared_radius = 4000)}},
      game{sizeof game, types.data(), type_count, load,  run_step, begin,
           join,        tick_world,   resolve,    leave, focus,    relevance} {}

Context::Context(tb_context_config config) {
  config.size = sizeof config;
  if (config.user == nullptr) {
    config.user = this;
    config.on_error = [](tb_status /*status*/, const char* message, void* user) {
      const Context& context = *static_cast<Context*>(user);
      EXPECT_TRUE(context.expects_errors) << message;
      if (context.on_error) context.on_error();
    };
  }
  EXPECT_EQ(tb_context_open(&memory, &config), TB_OK);
}

tb_game Context::create(const tb_game_def& def) {
  tb_game game{};
  EXPECT_EQ(tb_game_create(&memory, &def, &game), TB_OK) << message();
  return game;
}

tb_server_config server_config(Side& side) {
  return {.size = sizeof(tb_server_config), .max_clients = 3, .tick_rate = 64, .admit = admit, .user = &side};
}

tb_client_config client_config(Side& side) { return {.size = sizeof(tb_client_config), .user = &side}; }

tb_seat seat(tb_time ping, double loss) {
  return {.size = sizeof(tb_seat),
          .ping = ping,
          .jitter = ping / 10,
          .loss = loss,
          .before_frame = before_frame,
          .after_frame = after_frame};
}

tb_server_info info_of(tb_context* tb, tb_server server) {
  tb_server_info info{sizeof info};
  tb_server_get_info(tb, server, &info);
  return info;
}

tb_client_info info_of(tb_context* tb, tb_client client) {
  tb_client_info info{sizeof info};
  tb_client_get_info(tb, client, &info);
  return info;
}

void take_turn(tb_context* tb, tb_server server, const tb_turn& turn, Side& side) {
  switch (turn.kind) {
    case TB_TURN_STEP: return run_step(tb, turn.step, &side);
    case TB_TURN_JOIN: return join(tb, server, turn.client, &side);
    case TB_TURN_TICK_WORLD: return tick_world(tb, server, &side);
    case TB_TURN_RESOLVE: return resolve(tb, server, &side);
    case TB_TURN_LEAVE: return leave(tb, server, turn.client, turn.reason, &side);
    case TB_TURN_LOAD: ADD_FAILURE() << "only a client has a turn to load";
  }
}

Match::Match(tb_context* context, tb_game of, const std::function<void(tb_server_config&)>& change)
    : tb(context), game(of) {
  tb_server_config config = server_config(judge);
  if (change) change(config);
  tb_server_create(tb, game, &config, now, &server);
}

tb_client Match::add(const std::function<void(tb_client_config&)>& change) {
  tb_client_config config = client_config(sides.emplace_back());
  config.server = address_of(clients.size());
  if (change) change(config);
  tb_client_create(tb, game, &config, now, &clients.emplace_back());
  return clients.back();
}

void Match::run(tb_time length) {
  for (const tb_time end = now + length; now < end;) {
    now += frame_length;
    run_server();
    for (std::size_t number = 0; number < clients.size(); ++number) run_client(number);
  }
}

tb_step Match::pause_at_a_step() {
  for (int frame = 0; frame < 100; ++frame) {
    now += frame_length;
    feed_server();
    tb_server_begin_update(tb, server, now);
    for (tb_turn turn{sizeof turn}; tb_server_next_turn(tb, server, &turn) == TB_OK;) {
      if (turn.kind == TB_TURN_STEP) return turn.step;
    }
    for (std::size_t number = 0; number < clients.size(); ++number) run_client(number);
  }
  return {};
}

void Match::feed_server() {
  tb_datagram datagram{};
  for (const tb_client client : clients) {
    while (tb_client_next_datagram(tb, client, &datagram) == TB_OK)
      tb_server_receive(tb, server, now, &datagram.peer, datagram.bytes, datagram.length);
  }
}

void Match::run_server() {
  feed_server();
  if (pulls) {
    tb_server_begin_update(tb, server, now);
    for (tb_turn turn{sizeof turn}; tb_server_next_turn(tb, server, &turn) == TB_OK;)
      take_turn(tb, server, turn, judge);
  } else {
    tb_server_update(tb, server, now);
  }
  for (tb_datagram datagram{}; tb_server_next_datagram(tb, server, &datagram) == TB_OK;)
    tb_client_receive(tb, clients.at(datagram.peer.port), now, &datagram.peer, datagram.bytes,
                      datagram.length);
}

void Match::run_client(std::size_t number) {
  const tb_client client = clients[number];
  Side& side = sides[number];
  before_frame(tb, client, now, &side);
  if (pulls) {
    tb_client_begin_update(tb, client, now);
    for (tb_turn turn{sizeof turn}; tb_client_next_turn(tb, client, &turn) == TB_OK;) {
      if (turn.kind == TB_TURN_STEP) {
        run_step(tb, turn.step, &side);
      } else if (const char* why = load(tb, turn.level, turn.level_size, &side)) {
        tb_client_refuse_level(tb, client, why);
      }
    }
  } else {
    tb_client_update(tb, client, now);
  }
  after_frame(tb, client, now, &side);
}

std::string yard_map() {
  return "{\n\"classname\" \"worldspawn\"\n" + box_brush({-4096, -4096, -16}, {4096, 4096, 0}) +
         box_brush({200, -4096, 0}, {216, 4096, 256}) +
         "}\n{\n\"classname\" \"info_player_start\"\n\"origin\" \"8 16 24\"\n\"angle\" \"90\"\n}\n";
}

}  // namespace skirmish
