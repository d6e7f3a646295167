#pragma once

#include <tickback/result.hpp>
#include <tickback/time.hpp>

// A game with almost no work of its own, so that what is timed is the library and the calls into it. Players
// strafe, and shoot at each other. bench/csharp plays the same game in C#.

namespace cli {

struct DuelSize {
  int players = 2;
  tb::Duration length{};  ///< Of the measurement, in virtual time.
};

/// How long a duel is played before it is timed.
inline constexpr tb::Duration duel_warm_up = std::chrono::seconds(2);

// These return the processor time of a lab, with the server and every client, for each second of play.

/// `balls` is how many shared entities roll among the players.
[[nodiscard]] tb::Result<tb::Duration> time_duel(DuelSize size, int balls = 0);
[[nodiscard]] tb::Result<tb::Duration> time_duel_in_c(DuelSize size);

}  // namespace cli
