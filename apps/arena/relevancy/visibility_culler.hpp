#pragma once

#include <tickback/reach.hpp>
#include <tickback/server.hpp>

#include "arena/level/level.hpp"

namespace arena {

/// Decides, for `cull_hidden`, which enemies a client may soon see or can hear. It serves one level.
class VisibilityCuller {
 public:
  /// Anyone this near is sent: footsteps carry so far, and players block each other.
  static constexpr float near = 192;
  static constexpr float noise_range = 384, shot_range = 768;
  /// Longer than the slowest weapon's reload, so that each shot after the first is heard.
  static constexpr tb::Duration noise_duration = std::chrono::milliseconds(1500);
  /// An enemy who may be seen is sent for `linger`, and is not tested again until `recheck_after`.
  static constexpr tb::Duration linger = std::chrono::milliseconds(350),
                                recheck_after = std::chrono::milliseconds(250);

  /// `level` must outlive it.
  VisibilityCuller(const Level& level, const tb::Server& server);

  /// Notes this tick's noises and corpses. Call it at the end of `resolve`.
  void note_tick(tb::Server& server);
  /// Call it before `notices` for this viewer, whose player is `me`. Different tasks can do so at once.
  void look_from(tb::Server& server, const tb::Viewer& viewer, const Player& me);
  [[nodiscard]] bool notices(tb::Server& server, const tb::Viewer& viewer, tb::ClientId owner,
                             const Player& enemy);
  [[nodiscard]] bool notices(const tb::Viewer& viewer, tb::ClientId owner, const Bolt& bolt);

 private:
  /// Viewers with leads that round up to the same step share the enemies' reaches.
  static constexpr tb::Duration lead_step = std::chrono::milliseconds(20);
  static constexpr std::size_t leads_kept = 8;
  static constexpr std::size_t usual_pairs = 64;

  /// What is remembered of one enemy, for one viewer.
  struct Pair {
    tb::ClientId enemy;
    tb::Occluders::Hint hint{}, bolt_hint{};
    std::uint32_t asked_at = 0, noticed_at = 0;  ///< The low halves of ticks.
    std::uint8_t teleports = 0;                  ///< The enemy's, at that time.
    bool was_noticed = false;
  };
  struct Noises {
    tb::Tick shot_until, noise_until;
  };
  /// A client's camera stays on its corpse until its own state tells it of the respawn, which can be a few
  /// frames after it has drawn the other players of that tick.
  struct Corpse {
    tb::Vec3 origin;
    tb::Tick watched_until;
  };
  struct KeptReach {
    tb::Tick tick{-1};
    tb::Duration lead{};
    tb::Reach reach;
  };
  /// One task's present viewer, and its cache of the enemies' reaches.
  struct alignas(64) Lookout {
    tb::Tick now;
    tb::Vec3 ears;
    tb::Reach eyes;
    bool sees_all = false;
    tb::Duration others_lead{};
    std::vector<KeptReach> reaches;
  };

  /// How many seconds from now a blast of the player's own could first throw it.
  [[nodiscard]] float blast_in(tb::Server& server, tb::ClientId client, const Player& player) const;
  [[nodiscard]] tb::Reach predict(tb::Server& server, tb::ClientId client, const Player& player,
                                  float seconds) const;
  [[nodiscard]] const tb::Reach& reach_of(tb::Server& server, Lookout& from, tb::ClientId owner,
                                          const Player& enemy) const;
  [[nodiscard]] Pair& pair_of(const tb::Viewer& viewer, tb::ClientId enemy);
  [[nodiscard]] bool hears(const Lookout& from, tb::ClientId owner, tb::Vec3 place) const;
  [[nodiscard]] bool may_see(const Lookout& from, std::span<const tb::Bounds> places,
                             tb::Occluders::Hint& hint) const;

  const Level* level_;
  tb::Occluders occluders_;
  tb::ReachPredictor predictor_;
  std::size_t seats_;
  std::uint32_t linger_ticks_, recheck_ticks_;
  /// By the viewer's seat: the enemies that were lately in its focus, sorted. In a crowd those are few.
  std::vector<std::vector<Pair>> pairs_;
  std::vector<Noises> noises_;
  std::vector<Corpse> corpses_;    ///< By seat.
  std::vector<Lookout> lookouts_;  ///< By task.
};

}  // namespace arena
