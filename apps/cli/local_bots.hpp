#pragma once

#include <memory>
#include <optional>
#include <tickback/host.hpp>
#include <vector>

#include "arena/bots/bot.hpp"

namespace cli {

/// Bots in the server's own process. Each has a local address whose port is its number, and a frame each
/// tick. One that has given its seat to a player, or lost it in a stall, joins again when a seat is free. One
/// that was sent away stays out.
class LocalBots {
 public:
  /// `levels` must outlive it.
  LocalBots(arena::LevelCache& levels, std::uint64_t seed, arena::ShotSink shots)
      : levels_(&levels), seed_(seed), shots_(std::move(shots)) {}

  [[nodiscard]] tb::Result<> add();
  void run_frame(const tb::Host::Turn& turn, tb::Server& server);

 private:
  struct Player {
    std::unique_ptr<arena::Bot> bot;
    tb::Client client;  ///< It uses the bot's game, so it is destroyed first.
  };

  [[nodiscard]] tb::Result<std::unique_ptr<Player>> connect(std::size_t number, tb::Time now) const;
  void fill_vacant_seats(tb::Time now, const tb::Server& server);

  arena::LevelCache* levels_;
  std::uint64_t seed_;
  arena::ShotSink shots_;
  std::vector<std::unique_ptr<Player>> players_;
  tb::Time next_fill_at_;
};

}  // namespace cli
