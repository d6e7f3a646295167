// Counts the bytes for 250 bodies that tumble and collide, at 30 snapshots a second. The counts, speeds and
// precisions are those of KinematicSoup's public benchmark, with spheres in place of its meshes.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <tickback/lab.hpp>
#include <tickback/random.hpp>

namespace {

using namespace std::chrono_literals;

constexpr int body_count = 250, measured_seconds = 120;
constexpr float bounds = 31.5F, dt = 1.F / 60, position_step = 1.F / 128;

struct Input {
  bool fire = false;
  void describe(tb::Schema& s) const { s.field("fire", fire); }
};

struct Rock {
  tb::Vec3 position;
  tb::Quat rotation;
  std::uint32_t body = 0;
  void describe(tb::Schema& s) const {
    s.field("position", position, tb::Grid{1.F / 65536, 128}).others_see(position_step).lerp();
    s.field("rotation", rotation, 0x1p-20F).others_see(0x1p-10F).lerp();
    s.field("body", body, tb::Range{0, body_count - 1});
  }
};

struct Body {
  tb::Vec3 position, velocity, spin;
  tb::Quat rotation;
  float speed = 0, radius = 0;
};

class Belt final : public tb::Game {
 public:
  void describe(tb::Types& types) const override {
    types.command<Input>("input");
    types.entity<Rock>("rock", {.unowned = body_count});
  }
  void step(tb::Step& /*step*/) const override {}
  void begin(tb::Server& server) override {
    for (std::uint32_t i = 0; i < body_count; ++i) {
      const float speed = random_.between(1, 4);
      bodies_.push_back({vector() * bounds,
                         tb::normalize(vector()) * speed,
                         vector() * 45,
                         {},
                         speed,
                         random_.between(0.375F, 1.5F)});
      const tb::Vec3 axis = tb::normalize(vector());
      bodies_.back().rotation = tb::rotation(axis, random_.between(-180, 180));
      server.spawn(Rock{{}, {}, i});
    }
  }
  void tick_world(tb::Server& server) override {
    for (std::size_t i = 0; i < bodies_.size(); ++i) {
      for (Body& other : std::span(bodies_).subspan(i + 1)) collide(bodies_[i], other);
      move(bodies_[i]);
    }
    for (auto [id, rock] : server.all<Rock>())
      rock = {bodies_[rock.body].position, bodies_[rock.body].rotation, rock.body};
    history_.resize(static_cast<std::size_t>(server.tick().number) + 1, bodies_);
  }

  /// How far a rock's x is from the truth at that time.
  [[nodiscard]] float error_of(const Rock& rock, tb::Moment time) const {
    const auto tick = static_cast<std::size_t>(time.tick().number);
    const float share = static_cast<float>(time.units % tb::Moment::per_tick) / tb::Moment::per_tick;
    return std::abs(rock.position.x - std::lerp(history_.at(tick)[rock.body].position.x,
                                                history_.at(tick + 1)[rock.body].position.x, share));
  }

 private:
  static void move(Body& body) {
    const float speed = tb::length(body.velocity);
    body.velocity = tb::normalize(body.velocity) * (speed + std::clamp(body.speed - speed, -2 * dt, 2 * dt));
    if (tb::length(body.position) > bounds) body.velocity -= tb::normalize(body.position) * (2 * dt);
    body.position += body.velocity * dt;
    body.rotation =
        tb::normalize(tb::rotation(tb::normalize(body.spin), tb::length(body.spin) * dt) * body.rotation);
  }

  void collide(Body& one, Body& other) {
    if (tb::distance(one.position, other.position) > one.radius + other.radius) return;
    const tb::Vec3 apart = tb::normalize(other.position - one.position);
    const float closing = tb::dot(one.velocity - other.velocity, apart);
    if (closing <= 0) return;
    one.velocity -= apart * closing;
    other.velocity += apart * closing;
    one.spin = vector() * 45;
    other.spin = vector() * 45;
  }

  tb::Vec3 vector() { return {random_.between(-1, 1), random_.between(-1, 1), random_.between(-1, 1)}; }

  tb::Random random_{7};
  std::vector<Body> bodies_;
  std::vector<std::vector<Body>> history_;  ///< By tick.
};

struct Watcher : tb::Pilot {
  tb::Game& game() override { return belt; }
  Belt belt;
};

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return std::fputs("usage: tumbling PING_MS\n", stderr) < 0 ? 1 : 2;
  Belt game;
  Watcher watcher;
  tb::Lab lab = tb::Lab::create(game, {.tick_rate = 60, .snapshot_rate = 30}).value();
  lab.add(watcher, tb::Seat::with(std::strtol(arguments[1], nullptr, 10) * 1ms)).value();
  lab.run(20s);
  const std::uint64_t before = lab.client(0).stats().traffic.bytes_received;
  int seen = 0;
  double error = 0;
  for (int second = 0; second < measured_seconds; ++second) {
    lab.run(1s);
    const tb::View view = lab.client(0).view();
    for (const auto [id, rock] : view.all<Rock>()) {
      error += game.error_of(rock, view.time()) / position_step;
      ++seen;
    }
  }
  if (seen != body_count * measured_seconds)
    return std::fputs("the client does not see every body\n", stderr) < 0 ? 2 : 1;
  const std::uint64_t bytes = lab.client(0).stats().traffic.bytes_received - before;
  std::printf("%.0f bytes a second, and a mean error of %.2f steps\n",
              static_cast<double>(bytes) / measured_seconds, error / seen);
}
