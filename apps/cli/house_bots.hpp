#pragma once

#include <deque>
#include <tickback/host.hpp>

#include "arena/bot.hpp"

namespace cli {

/// Bots in the server's own process. Each has a local address whose port is its number, and a frame each
/// tick.
class HouseBots {
 public:
  [[nodiscard]] tb::Result<> add(arena::LevelCache& levels, std::uint64_t seed, const arena::ShotSink& shots);
  void run_frame(const tb::Host::Turn& turn, tb::Server& server);

 private:
  std::deque<arena::Bot> bots_;
  std::vector<tb::Client> clients_;
};

}  // namespace cli
