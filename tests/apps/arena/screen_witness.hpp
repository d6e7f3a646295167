#pragma once

#include <deque>
#include <map>
#include <tickback/client.hpp>

#include "arena/level/level.hpp"
#include "arena/measure/trial.hpp"

namespace arena::test {

/// The library takes a client's side of a shot from the view that its step was given, and so cannot notice if
/// that is not what was drawn. This keeps what the public API gave each frame, and fires the client's shots
/// again at that alone.
class ScreenWitness {
 public:
  explicit ScreenWitness(ShotSink sink) : sink_(std::move(sink)) {}

  /// Keeps the frame that `client` has just built. Call it for each frame that a shot may be aimed in, and
  /// for each while `follows_bolts`.
  void capture(const tb::Client& client, const Level& level);
  /// Gives the sink each ray that started with this frame, and each bolt that ended.
  void judge_shots(const tb::Client& client);

  [[nodiscard]] bool follows_bolts() const { return !bolts_.empty(); }
  /// The command that fired a shot.
  [[nodiscard]] tb::Tick command_of(std::uint64_t shot) const;

 private:
  struct Frame {
    std::uint64_t number = 0;
    tb::Moment time;
    tb::Vec3 eye, velocity;
    tb::Angles camera;
    std::vector<tb::MoverRun> mover_runs;
    std::optional<tb::MovingWorld> world;
    tb::Hitboxes hitboxes;
    tb::ShotRecord record;
    std::vector<std::pair<tb::EntityId, std::uint32_t>> numbers;
  };

  struct Followed {
    Bolt bolt;
    tb::Tick flown_to;
  };

  /// Returns a frame to fill in, which has the memory of one that is no longer needed if there is one.
  [[nodiscard]] Frame& add_frame(const tb::Client& client);
  [[nodiscard]] Frame* find(std::uint64_t number);
  void fire(Frame& frame, Weapon weapon, const Muzzle& muzzle);
  /// False once it has ended.
  bool follow(Followed& followed, const tb::Client& client);
  void report(Frame& frame, std::uint64_t shot, const tb::Ray& ray, tb::EntityId hit) const;

  ShotSink sink_;
  /// Oldest first. Each has every player's hitboxes, so no more are kept than a replay can need.
  std::deque<std::unique_ptr<Frame>> frames_;
  std::vector<Followed> bolts_;
  std::map<std::uint64_t, tb::Tick> bolt_commands_;
};

struct WitnessedResults : TrialResults {
  tb::ShotTotals captured;  ///< As the library captured them. `shots` has the witnesses' side instead.
  std::uint64_t cancelled_while_alive =
      0;  ///< Of `shots.cancelled`, those whose shooter was not already dead.
};

/// Plays a trial with a witness for each bot.
[[nodiscard]] WitnessedResults run_witnessed(Trial trial);

}  // namespace arena::test
