#include "protocol/control/game_clock.hpp"

#include "protocol/control/messages.hpp"

namespace tb {
namespace {

constexpr Duration changes_kept_for = 5s;
constexpr std::size_t most_changes = 1024;
constexpr int per_mille_bits = 10;

/// Multiplies by `times` / `over` without overflowing, however long the span is.
Duration scaled(Duration span, int times, int over) {
  constexpr Duration longest = 24h * 365 * 20;
  return std::clamp(span / over, -longest / std::max(times, 1), longest / std::max(times, 1)) * times +
         span % over * times / over;
}

}  // namespace

void GameClock::Change::write(BitWriter& out) const {
  out.write_enum(MessageKind::time_scale);
  out.write_u64(static_cast<std::uint64_t>(real.count()));
  out.write_u64(static_cast<std::uint64_t>(game.count()));
  out.write_low(per_mille, per_mille_bits);
}

std::optional<GameClock::Change> GameClock::Change::read(BitReader& in) {
  const Change change{Duration{static_cast<std::int64_t>(in.read_u64())},
                      Duration{static_cast<std::int64_t>(in.read_u64())},
                      static_cast<int>(in.read(per_mille_bits))};
  const bool fine = change.game >= 0s && change.game <= change.real && change.real <= 24h * 365 * 20 &&
                    change.per_mille <= full_speed;
  return in.finished() && fine ? std::optional(change) : std::nullopt;
}

void GameClock::add(const Change& change) {
  changes_.insert(std::ranges::upper_bound(changes_, change.real, {}, &Change::real), change);
  while (changes_.size() > most_changes ||
         (changes_.size() > 1 && changes_[1].real < changes_.back().real - changes_kept_for))
    changes_.erase(changes_.begin());
}

const GameClock::Change& GameClock::at(Duration real) const {
  return *std::find_if(changes_.rbegin(), changes_.rend() - 1,
                       [&](const Change& one) { return one.real <= real; });
}

Duration GameClock::game_time(Duration real) const {
  const Change& change = at(real);
  if (change.per_mille == full_speed) return change.game + (real - change.real);
  return change.game + scaled(real - change.real, change.per_mille, full_speed);
}

std::optional<Duration> GameClock::real_time(Duration game) const {
  const Change& change = *std::find_if(changes_.rbegin(), changes_.rend() - 1,
                                       [&](const Change& one) { return one.game < game; });
  if (change.per_mille == full_speed) return change.real + (game - change.game);
  if (change.per_mille == 0) return game <= change.game ? std::optional(change.real) : std::nullopt;
  // The extra nanosecond makes up for rounding down, so that a tick is due by the time that is returned.
  return change.real + scaled(game - change.game, full_speed, change.per_mille) + 1ns;
}

}  // namespace tb
