#include "support/medley.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace tb::medley {
namespace {

constexpr float wall = 500;

class Digest {
 public:
  void add(std::uint32_t word) { value_ = std::rotl((value_ ^ word) * 0x9E3779B1U, 15); }
  void add(float number) { add(std::bit_cast<std::uint32_t>(number)); }
  void add(Vec3 vector) { add(vector.x, vector.y, vector.z); }
  void add(EntityId id) { add(id.value); }
  template <class First, class Second, class... Rest>
  void add(First first, Second second, Rest... rest) {
    add(first);
    add(second, rest...);
  }
  [[nodiscard]] std::uint32_t value() const { return value_; }

 private:
  std::uint32_t value_ = 1;
};

Team team_of(ClientId client) { return static_cast<Team>(1 + client.seat % 2); }

void run(Runner& me, const Input& input, int thrust, float dt) {
  me.velocity +=
      (Vec3{input.east, input.north, 0} * (100 * static_cast<float>(thrust)) - me.velocity * 6) * dt;
  if (length(me.velocity) < 1) me.velocity = {};
  me.position += me.velocity * dt;
  if (input.blink) ++me.teleports;
  me.position = {std::clamp(me.position.x, -wall, wall), std::clamp(me.position.y, -wall, wall),
                 floor_after(me.teleports)};
  me.aim = input.aim;
  me.crouched = input.crouch;
}

}  // namespace

Sight Sight::of(const View& view, Angles aim, bool has_yard) {
  Digest digest;
  for (const auto [id, runner] : view.all<Runner>()) {
    if (view.owner(id) == view.viewer()) continue;
    digest.add(id, runner.position, runner.velocity, runner.aim.pitch, runner.aim.yaw,
               runner.crouched ? 1U : 0U);
  }
  for (const auto [id, ball] : view.all<Ball>()) {
    if (view.owner(id) != view.viewer()) digest.add(id, ball.position);
  }
  for (const auto [id, drone] : view.all<Drone>())
    digest.add(id, drone.position, drone.turn.z, drone.turn.w, drone.follows);
  if (has_yard) {
    for_each_in_yard(view, [&](EntityId id, const Counted& body) {
      digest.add(id, body.position, static_cast<std::uint32_t>(body.writes));
    });
  }

  const auto* me = view.self<Runner>();
  const Vec3 eye = me != nullptr ? me->position : Vec3{};
  return {digest.value(), eye, view.raycast({eye, forward(aim)}).entity};
}

void Medley::describe(Types& types) const {
  types.command<Input>("input");
  types.entity<Runner>("runner", {.per_client = 1}, [](const Runner& runner, Hitboxes& out) {
    out.capsule(runner.position, runner.position + Vec3{0, 0, runner.crouched ? 4.F : 24.F}, 16);
    out.sphere(runner.position + forward(runner.aim) * 30, 8, Part::head);
  });
  types.reckon<Runner>({.mode = Reckoning::Mode::clients_choice, .convergence = shape.convergence});
  types.entity<Ball>("ball", {.per_client = 2});
  types.entity<Drone>("drone", {.unowned = shape.drones}, [](const Drone& drone, Hitboxes& out) {
    out.box(drone.position, {24, 8, 8}, Part::body, drone.turn);
  });
  types.reckon<Drone>({.mode = Reckoning::Mode::interpolate, .convergence = shape.convergence});
  if (shape.has_yard) Yard::describe(types);
  types.event<Shot>("shot");
  types.event<Flash>("flash", Audience::interested);
  types.message<Note>("note");
  types.tuning<Tuning>("tuning");
}

Result<> Medley::load(Bytes blob) {
  level.assign(blob.begin(), blob.end());
  return {};
}

void Medley::step(Step& step) const {
  auto* me = step.self<Runner>();
  if (me == nullptr) return;
  const auto& input = step.input<Input>();
  const int thrust = step.tuning<Tuning>().thrust;
  // Modular, since a fuzzer's server can send any count.
  const auto raise = [](int& count, int by) { count = count % 1'000'000'000 + by; };
  raise(me->repeats, step.tick() <= me->stepped_at ? 1 : 0);
  raise(me->steps, 1);
  raise(me->neutral_steps, input.is_given ? 0 : 1);
  raise(me->tuning_sum, thrust);
  me->stepped_at = step.tick();
  run(*me, input, thrust, step.dt());

  for (auto [id, ball] : step.own<Ball>()) {
    ball.position.x += 200 * step.dt();
    if (step.tick() >= ball.until) step.despawn(id);
  }
  if (input.toss) step.spawn(Ball{me->position, step.tick() + step.rate().hz / 2});
  if (shape.has_yard)
    yard.step(step, step.own<Runner>().first_key(), {input.crouch, input.toss, input.blink});
  if (input.blink) step.emit(Flash{Part::head});

  if (!input.fire || step.tick() - step.rate().ticks_in(100ms) < me->fired_at) return;
  me->fired_at = step.tick();
  raise(me->shots, 1);
  // These are posed only so that whatever could go wrong in posing them does.
  for (const View& other :
       {step.previous_view(), step.history(step.tick() - 2), step.view_near<Runner>(me->position, 200)})
    static_cast<void>(other.all<Runner>());
  step.emit(Shot{Sight::of(step.view(), input.aim, shape.has_yard), step.view().clamped()});
}

void Medley::begin(Server& server) {
  if (shape.has_yard) yard.begin(server);
  for (int number = 0; number < shape.drones; ++number) {
    Drone drone;
    drone.spin = {0, 0, 90};
    drone.label = Text<6>("no " + std::to_string(number));
    drone.cargo.push_back(number % 9);
    drone.launched = Moment::at(server.tick());
    server.spawn(drone);
  }
}

void Medley::join(Server& server, ClientId client) {
  Runner runner;
  runner.position.x = static_cast<float>(client.seat % 4) * 100;
  runner.joined_at = server.tick();
  runner.secret = static_cast<int>(team_of(client));
  server.set_team(client, team_of(client));
  server.spawn(runner, client);
}

void Medley::tick_world(Server& server) {
  if (!drones_fly) return;
  const std::int64_t lap = 4 * server.rate().hz;
  float degrees = 360 * static_cast<float>(server.tick().number % lap) / static_cast<float>(lap);
  for (auto [id, drone] : server.all<Drone>()) {
    degrees += 137.5F;
    drone.position = forward({0, degrees}) * 300;
    drone.turn = rotation({0, 0, 1}, degrees);
    drone.follows = server.all<Runner>().first_key();
    drone.pilot = server.owner(drone.follows);
  }
}

void Medley::resolve(Server& server) {
  if (after_steps) after_steps(server);
}

std::optional<Focus> Medley::focus(Server& server, const Viewer& viewer) {
  const Runner* runner = server.owned_by<Runner>(viewer.client).first();
  if (runner == nullptr || std::isinf(shape.focus_radius)) return std::nullopt;
  return Focus{runner->position, shape.focus_radius};
}

Input fidget(Input input, const View& view, Random& random) {
  input.is_given = true;
  input.toss = random.chance(0.02);
  input.blink = random.chance(0.005);
  if (random.chance(0.05)) {
    input.east = random.between(-1, 1);
    input.north = random.between(-1, 1);
    input.crouch = random.chance(0.3);
  }
  if (random.chance(0.1)) input.fire = random.chance(0.5);

  const auto* me = view.self<Runner>();
  if (me == nullptr) return input;
  for (const auto [id, other] : view.all<Runner>()) {
    if (&other != me)
      input.aim = angles_of(other.position - me->position + Vec3{0, random.between(-30, 30), 0});
  }
  return input;
}

}  // namespace tb::medley
