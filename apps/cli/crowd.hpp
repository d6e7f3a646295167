#pragma once

#include <tickback/udp.hpp>

#include "arena/bots/bot.hpp"
#include "cli/match.hpp"

namespace cli {

/// Bots that play over real sockets, one each, behind simulated links. They share one level and one frame
/// clock.
class Crowd {
 public:
  /// `server` and `master` are as `tb::ClientSocket` takes them. `seed` moves the bots and their links, and
  /// never their keys.
  Crowd(std::vector<tb::Address> server, std::vector<tb::Address> master, tb::ClientConfig config,
        std::uint64_t seed, arena::ShotSink shots);
  ~Crowd();

  [[nodiscard]] tb::Result<> add(const BotSettings& settings);
  /// Runs frames until all have gone. They leave at `end`, or when the process is interrupted. `greeted`
  /// is told when the first has the server's logon.
  void run(double fps, tb::Time end, std::function<void(const tb::Logon&)> greeted = {});

  struct Outcome {
    bool played = false;
    tb::Duration connected{};
    tb::Disconnect disconnect;
    tb::ClientStats stats;
    bool is_relayed = false;
    tb::Duration added_delay{};
  };

  /// After `run`.
  [[nodiscard]] std::vector<Outcome> outcomes() const;

 private:
  struct Member;

  std::vector<tb::Address> server_, master_;
  tb::ClientConfig config_;
  tb::Random seeds_;
  arena::ShotSink shots_;
  arena::LevelCache levels_{arena::LevelCache::Navigation::with};
  std::vector<std::unique_ptr<Member>> members_;
};

}  // namespace cli
