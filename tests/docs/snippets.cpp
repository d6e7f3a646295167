// The code of the manual's pages on single topics. What is only declared stands for the reader's own.

#include <tickback/blocking.hpp>
#include <tickback/body_schemas.hpp>
#include <tickback/client.hpp>
#include <tickback/demo.hpp>
#include <tickback/doom.hpp>
#include <tickback/gltf.hpp>
#include <tickback/host.hpp>
#include <tickback/moves.hpp>
#include <tickback/occluders.hpp>
#include <tickback/projectile.hpp>
#include <tickback/reach.hpp>
#include <tickback/recorder.hpp>
#include <tickback/shared_movers.hpp>
#include <tickback/solid_boxes.hpp>
#include <tickback/state_folder.hpp>
#include <tickback/wad.hpp>

#include "arena/arena.hpp"

namespace snippets {

using namespace std::chrono_literals;

struct Input {};
struct Shot {};
struct Player {
  tb::Vec3 position;
  bool is_cloaked = false;
  tb::MoverState movers;
};

void report(const std::string& message);

// console.md

void serve(const tb::ServerConfig& config);

void admit(tb::ServerConfig& config, tb::StateFolder& folder, std::span<const tb::IssuerKey> issuers) {
  tb::Filters filters;  // folder.refresh(filters) about once a second
  config.key = folder.key("server").value();
  config.admit = [&](const tb::Applicant& applicant) -> tb::Admission {
    const tb::WallTime now = tb::wall_now();
    if (!filters.clients.accepts(applicant.address, now) || !filters.clients.accepts(applicant.key, now))
      return {.refusal = "banned"};
    const auto ticket = tb::check_ticket(applicant.credentials, applicant.key, issuers, now);
    if (!ticket) return {.refusal = std::string(to_string(ticket.error()))};
    return {.account = ticket->account};
  };
  serve(config);
}

// arena.md

void write_line(arena::LogTopic topic, std::string_view line);

void host_the_arena(const arena::Rules& rules, const tb::ServerConfig& config, tb::Time now) {
  arena::LevelCache levels(arena::Navigation::with);  // Bots need navigation.
  const arena::PreparedLevel first = arena::prepare_level(rules, {"dm1.map"}, levels.navigation()).value();
  levels.keep(first);
  arena::Arena game(levels, {.rotation = {{"dm1.map"}, {"freedm.wad", "MAP02"}}, .log = write_line});
  tb::Server server = tb::Server::create(game, config, now, first.blob).value();

  // Each tick:
  server.update(now);
  game.advance(server);
}

// console.md

struct Camera {
  tb::Result<> set_fov(float degrees);
};
tb::Console::Output join(const std::string& address);
void show(const tb::Console::Output& output);

void make_a_console(float& fov, Camera& camera, const std::string& typed) {
  tb::Console console;
  console.settings().add("fov", fov, 60, 140, "Degrees across the screen");
  console.settings().traits("fov").changed = [&] {
    return camera.set_fov(fov);
  };  // A failure undoes the change.
  console.add({"connect", "HOST:PORT", "Joins a server",
               [&](tb::Console::Arguments words) { return join(words[0]); }});

  console.push(typed, "keyboard", show);  // From any thread.
  console.run_queued();                   // Once a frame.
}

tb::Result<> host_a_game(tb::Game& game, tb::Bytes level, const tb::Address& address,
                         const tb::HostedGame& hooks, const tb::LogSink& sink) {
  tb::HostSettings settings;
  tb::Host host = tb::Host::create(settings, {.address = address, .game = hooks, .log = sink}).value();
  host.console().exec("server.cfg").value();
  if (tb::Result<> started = host.start(game, level); !started) return started;
  while (host.running()) host.tick();
  host.shut_down();
  return {};
}

// replication.md

float cull(const tb::Map& map, const tb::Bounds& where_the_eye_may_be, tb::Vec3 eye,
           const tb::Bounds& where_the_enemy_may_be, const tb::quake::Body& enemy,
           tb::Occluders::Hint& hint_of_this_pair) {
  const tb::Occluders occluders(map);  // once for each map

  const tb::Bounds eyes = occluders.confine(where_the_eye_may_be, eye);
  const tb::Bounds body = occluders.confine(where_the_enemy_may_be, enemy.origin);
  return occluders.hides(eyes, body, hint_of_this_pair) ? 0 : 1;
}

tb::Reach look_ahead(const tb::Map& map, const tb::Occluders& occluders, const tb::quake::Body& enemy,
                     const tb::Viewer& viewer) {
  const tb::ReachPredictor predictor(map, occluders,
                                     tb::limits_of(tb::quake::Settings{}));  // once for each map

  const auto seconds = static_cast<float>(tb::to_seconds(viewer.others_lead));
  return predictor.predict(enemy.origin, enemy.velocity, seconds);
}

// entities.md

struct Craft {
  tb::Vec3 position, velocity, spin;
  tb::Quat heading;

  void describe(tb::Schema& s) const {
    s.field("position", position, tb::Grid{1.F / 256, 65536}).lerp().moves_at(velocity);
    s.field("heading", heading).lerp().moves_at(spin);  // A quaternion, and degrees a second about an axis.
  }
};

void describe_craft(tb::Types& types) {
  types.reckon<Craft>({});  // After types.entity<Craft>(...).
}

// demos.md

void warn(const std::string& message);
void draw(const tb::View& view, const Input& look, tb::Rows<tb::Event, const Shot> shots);

tb::Result<> record(tb::Server& server) {
  tb::Recorder recorder;  // tickback/recorder.hpp
  if (auto started = recorder.start("match.tbd"); !started) return started;
  recorder.attach(server);
  // Each tick:
  if (auto error = recorder.take_error()) warn(error->message);
  return {};
}

tb::Result<> play_back(tb::Game& game, tb::ClientId client, tb::Duration elapsed) {
  auto demo = tb::Demo::open("match.tbd");  // tickback/demo.hpp
  auto playback = tb::Playback::open(*demo, game);
  playback->follow(client);
  playback->seek(90s);
  playback->set_speed(0.25);
  // Each frame:
  if (auto fine = playback->update(elapsed); !fine) return fine;
  draw(playback->view(), playback->look<Input>(), playback->events<Shot>());
  return {};
}

// movement.md

void walk_in_a_wad(std::string_view bytes) {
  tb::Result<tb::WadLevel> level = tb::parse_wad_level(bytes, "MAP01", "freedm.wad");
  if (!level) return report(level.error().message);  // "freedm.wad: MAP01: SECTORS: the lump is missing"

  const tb::Spawn& spawn = level->map.spawns.at(0);
  tb::doom::Body body = tb::doom::standing_at(spawn.origin - tb::Vec3{0, 0, 24}, spawn.yaw);
  tb::doom::Command command{.forward = tb::doom::run_forward};
  tb::doom::aim_at(command, body, {0, 90});
  tb::doom::Model().move(body, command, tb::SectorTerrain(*level->sectors), 8ms);
}

struct Strafer : tb::doom::Model {
  void side_thrust(tb::doom::Move& move, float thrust) const override {
    Model::side_thrust(move, thrust * 1.5F);
  }
};

// replication.md

struct Secretive : tb::Game {
  std::optional<tb::Focus> focus(tb::Server& server, const tb::Viewer& viewer) override {
    const Player* me = server.owned_by<Player>(viewer.client).first();
    return tb::Focus{me != nullptr ? me->position : tb::Vec3{}, 1500};
  }

  float relevance(tb::Server& server, const tb::Viewer& /*viewer*/, tb::EntityId entity) override {
    const Player* player = server.find<Player>(entity);
    if (player == nullptr) return 1;
    return player->is_cloaked ? 0 : 4;  // 0 withholds it. Otherwise this is its weight.
  }
};

// maps.md

void walk_in_a_map(std::string_view text) {
  tb::Result<tb::Map> map = tb::parse_map(text, "foundry.map");
  if (!map) return report(map.error().message);  // "foundry.map:12: more than 32768 entities"

  tb::quake::Body body;
  body.origin = map->spawns.at(0).origin;
  tb::quake::move(body, {.aim = {0, 90}, .forward = 320}, map->world, 8ms);
}

// maps.md

tb::Result<tb::World> a_world_of_one_triangle() {
  const tb::Mesh floor{.vertices = {{-500, -500, 0}, {500, -500, 0}, {0, 500, 0}}, .indices = {0, 1, 2}};
  tb::Result<tb::World> world = tb::World::create({&floor, 1});
  return world;
}

tb::Result<tb::Map> a_level_in_gltf() {
  tb::Result<tb::Map> map = tb::load_gltf("levels/harbour.gltf");
  return map;
}

// movement.md

void dash(bool dash_pressed, tb::Vec3& origin, tb::Vec3& velocity, tb::Vec3 direction, const tb::Bounds& box,
          const tb::Collision& world, float dt) {
  if (dash_pressed) velocity = tb::accelerate(velocity, direction, 2000, 900);
  velocity = tb::apply_friction(velocity, 4 * dt, 100);
  tb::step_up(origin, velocity, box, world, dt, 18);
}

struct Walker {
  tb::quake::Body body;
};

void walk_among_others(tb::Step& step, tb::quake::Body& body, const tb::quake::Command& command,
                       const tb::Collision& world, tb::Duration dt) {
  const tb::View view = step.view_near<Walker>(body.origin, 128);
  const tb::Duration view_age = step.rate().time_of(step.tick()) - step.rate().time_of(view.time());
  tb::Blocking blocking(body.origin, body.box, view_age);
  for (const auto [id, other] : view.all<Walker>())
    blocking.add(other.body.origin, other.body.velocity, other.body.box);
  tb::quake::move(body, command, tb::SolidBoxes(world, blocking.boxes()), dt);
  body.origin = blocking.push_out(body.origin, world, step.dt());
}

struct Marine {
  tb::quake::Body body;

  void describe(tb::Schema& s) const { tb::describe_body(s, body, {.hitbox_reach = 40}); }
};

struct Controls {
  tb::Angles aim;
  int forward = 0, side = 0;
  bool jump = false;
};

void move_a_marine(tb::Step& step, const tb::Collision& world) {
  const auto& input = step.input<Controls>();
  const tb::quake::Command command{.aim = input.aim,
                                   .forward = 320 * static_cast<float>(input.forward),
                                   .side = 320 * static_cast<float>(input.side),
                                   .jump = input.jump};
  const tb::Duration dt = step.rate().time_of(tb::Tick{1});
  tb::quake::move(step.self<Marine>()->body, command, world, dt);
}

// maps.md

tb::Touched ride(const tb::MovingMap& moving_map, Player& me, tb::quake::Body& body,
                 const tb::quake::Command& command, tb::TickRate rate, tb::Tick tick, tb::Duration dt,
                 float yaw, bool use_pressed) {
  tb::MovingWorld world(moving_map, me.movers, tb::MoverMode::triggered, rate, tb::Moment::at(tick));
  const tb::Carried carried = world.carry(body.origin, body.velocity, body.box);
  body.origin = carried.origin;  // Also add carried.turn to the yaw, and act on carried.fate.
  tb::quake::move(body, command, world, dt);
  const tb::Touched touched = world.touch({carried.origin, body.origin, body.box, yaw, use_pressed});
  me.movers = world.state();  // Then apply touched.teleport, touched.push and touched.damage.
  return touched;
}

tb::Touched move_among_shared_movers(const tb::MovingMap& moving_map, tb::Step& step, tb::quake::Body& body,
                                     const tb::quake::Command& command, float yaw, bool use_pressed) {
  tb::MovingWorld world = tb::moving_world(moving_map, step);
  const tb::Carried carried = world.carry(body.origin, body.velocity, body.box);
  body.origin = carried.origin;
  tb::quake::move(body, command, world, step.rate().time_of(tb::Tick{1}));
  const tb::Touched touched = world.touch({carried.origin, body.origin, body.box, yaw, use_pressed});
  return touched;
}

// replication.md

constexpr std::uint32_t replay_tag = 1;
void show_progress(std::size_t arrived, std::size_t size);
void play_replay(tb::Bytes bytes);
void tell_of_busy_link(tb::ClientId client);

void send_replay(tb::Server& server, tb::ClientId client, tb::Bytes replay) {
  if (!server.send_bulk(client, replay_tag, replay)) tell_of_busy_link(client);
}

void receive_replay(const tb::Client& client) {
  // Each frame, after update:
  for (const tb::BulkTransfer& transfer : client.bulk_transfers()) {
    if (!transfer.is_incoming || transfer.tag != replay_tag) continue;
    show_progress(transfer.arrived, transfer.size);
    if (transfer.is_complete()) play_replay(transfer.bytes);
  }
}

struct AssetLoader {
  void start(tb::Bytes level);
  [[nodiscard]] float progress() const;
};

struct StreamingGame : tb::Game {
  tb::Result<> load(tb::Bytes level) override {
    loader.start(level);
    return {};
  }
  tb::Result<float> load_progress() override { return loader.progress(); }

  AssetLoader loader;
};

std::optional<std::vector<std::uint8_t>> installed_map(std::string_view name);

void name_level(tb::Server& server, tb::Bytes bytes, tb::ClientConfig& config) {
  // On the server:
  server.change_level(bytes, {.name = tb::LevelName("harbour"), .is_downloadable = false}).value();
  // On the client:
  config.find_level = [](const tb::LevelInfo& level) { return installed_map(level.name.view()); };
}

// operating.md

void draw_row(const std::string& hostname, tb::Duration ping);

void browse(const tb::Address& master) {
  tb::ServerBrowser browser = tb::ServerBrowser::create({.game = {"mygame", 1}}).value();
  tb::BrowserSockets sockets;
  browser.list(master);

  // Each frame:
  sockets.exchange(browser);
  for (const auto& server : browser.servers()) draw_row(server.facts.hostname, server.ping);
}

}  // namespace snippets
