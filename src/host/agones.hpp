#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>
#include <tickback/console.hpp>
#include <tickback/keys.hpp>

#include "host/pulse.hpp"

namespace tb::host {

/// Talks to an Agones sidecar from a thread of its own. What fails is tried again, since the sidecar may
/// start after the game.
class Agones {
 public:
  /// `pulse` must outlive it.
  Agones(const Address& sidecar, const Pulse& pulse, LogSink log);
  /// Asks Agones to delete this server.
  ~Agones();

  void set_players(std::span<const PublicKey> players);

 private:
  using Keys = std::set<std::string>;  ///< In hexadecimal.
  enum class Answer : std::uint8_t { yes, no, none };

  void run();
  void report();
  void list(const Keys& players);
  Answer call(const char* path, const std::string& json = "{}");

  Address sidecar_;
  const Pulse& pulse_;
  LogSink log_;

  // The thread's own.
  bool is_ready_ = false;
  Time next_health_at_;
  Keys listed_;
  std::set<std::string> failing_;  ///< Paths, so that a run of failures is logged once.

  std::mutex mutex_;
  std::condition_variable wake_;
  Keys players_;
  bool stopping_ = false;
  std::thread thread_;
};

}  // namespace tb::host
