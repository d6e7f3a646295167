#pragma once

#include <tickback/lab.hpp>

#include "arena/arena.hpp"
#include "arena/bots/item_goal.hpp"
#include "arena/navigation/navigator.hpp"

namespace arena {

/// A player with no more to go on than a person has: the frames of an ordinary Client. It roams, hunts,
/// fetches supplies, and aims with enough scatter that its shots fall on, beside and across the edges of its
/// targets.
class Bot final : public tb::Pilot {
 public:
  struct Config {
    Weapon weapon = Weapon::machinegun;
    ShotSink shots = {};  ///< Takes the client's side of each shot.
    bool sprays = false;  ///< Fires whether or not it has a target, for trials that need many shots.
  };

  /// `levels` must outlive it, and load them with navigation.
  Bot(LevelCache& levels, Config config, tb::Random random);

  [[nodiscard]] tb::Game& game() override { return arena_; }
  void before_frame(tb::Client& client, tb::Time now) override;
  void after_frame(tb::Client& client, tb::Time now) override;
  /// Stops firing, and leaves once its last bolt has landed, so that both ends see each one through.
  void retire() { retiring_ = true; }
  /// Whether a shot may yet be aimed in the client's last frame.
  [[nodiscard]] bool is_firing(const tb::Client& client) const { return client.tick() < fired_until_; }

 private:
  /// The enemy that it chose when it last looked around.
  struct Enemy {
    tb::EntityId id;
    bool in_sight = false;
    bool is_recorded = false;
    std::optional<tb::Vec3> last_offset = std::nullopt;  ///< From the eye, in the last frame.
  };

  void look_around(const tb::View& view, const Player& me);
  void vary_tactics();
  [[nodiscard]] Steering steer(const Player& me, const Player* enemy, tb::Duration elapsed);
  /// Returns where the camera should point.
  [[nodiscard]] tb::Angles aim_at(const Player& me, const Player& enemy);
  void pull_trigger(const Player& me, bool wanted);

  Arena arena_;
  bool sprays_;
  Weapon favourite_;
  Weapon weapon_;  ///< Another, while that has no ammunition.
  tb::Random random_;
  std::shared_ptr<const Level> level_;  ///< The one that `navigator_` knows.
  Navigator navigator_;
  ItemGoal item_goal_;
  ViewKick kick_;
  Input input_;
  Enemy enemy_;
  tb::Vec3 scatter_;  ///< Right and up from the enemy, in y and z.
  float circling_ = 1;
  bool hopping_ = false;
  bool retiring_ = false;
  bool was_on_target_ = false;
  tb::Tick fired_until_;  ///< The last command that a released trigger may still reach.
  std::optional<tb::Time> last_frame_at_;
  tb::Time next_look_at_, next_tactics_at_;
};

/// For `ClientConfig::name`: "Bot 1" for bot 0.
[[nodiscard]] inline tb::PlayerName bot_name(std::size_t bot) {
  return tb::PlayerName("Bot " + std::to_string(bot + 1));
}

}  // namespace arena
