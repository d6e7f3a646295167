#pragma once

#include <tickback/game.hpp>
#include <tickback/random.hpp>

#include "arena/level.hpp"
#include "arena/shot_records.hpp"

namespace arena {

class RecordedTargets;

/// The arena's rules. step.cpp has what both ends run, and referee.cpp what the server alone does.
class Arena final : public tb::Game {
 public:
  /// For the server's instance only.
  struct Hosting {
    std::uint64_t seed = 1;              ///< For the choice of spawns.
    RecordedTargets* targets = nullptr;  ///< Must outlive the arena.
    ShotSink shots = {};
    /// Told of each join, and with a reason of each leave.
    std::function<void(const tb::Server&, tb::ClientId, const tb::Disconnect*)> roster = {};
  };

  /// `levels` must outlive it.
  explicit Arena(LevelCache& levels) : levels_(levels) {}
  Arena(LevelCache& levels, Hosting hosting)
      : levels_(levels), hosting_(std::move(hosting)), random_(hosting_.seed) {}

  void describe(tb::Types& types) const override;
  tb::Result<> load(tb::Bytes blob) override;
  void step(tb::Step& step) const override;

  void begin(tb::Server& server) override;
  void join(tb::Server& server, tb::ClientId client) override;
  void leave(tb::Server& server, tb::ClientId client, const tb::Disconnect& why) override;
  void tick_world(tb::Server& server) override;
  void resolve(tb::Server& server) override;

  /// Null until one is loaded.
  [[nodiscard]] const std::shared_ptr<const Level>& level() const { return level_; }
  /// On the server: deaths so far.
  [[nodiscard]] std::uint64_t deaths() const { return deaths_; }

 private:
  void move(const tb::Step& step, Player& me, const Input& input) const;
  void fire(tb::Step& step, tb::EntityId id, const Player& me, const Input& input) const;
  void report(const tb::View& view, const Muzzle& muzzle, std::size_t pellet, const tb::Ray& ray,
              tb::EntityId hit) const;
  [[nodiscard]] bool is_out_of_the_world(const Player& player) const;

  void hurt(tb::Server& server, tb::ClientId shooter, Weapon weapon, tb::EntityId victim, int damage);
  void kill(tb::Server& server, Player& victim, const Kill& how);
  [[nodiscard]] const tb::Spawn& choose_spawn(tb::Server& server);

  LevelCache& levels_;
  Hosting hosting_;
  tb::Random random_{0};
  std::shared_ptr<const Level> level_;
  std::uint64_t deaths_ = 0;
  mutable tb::ShotRecord record_;  ///< Only kept for its memory.
};

/// Puts a player at rest on a spawn, facing its way.
void place(Player& player, const tb::Spawn& spawn);

}  // namespace arena
