// random-matches HOURS [FIRST_SEED]: plays that much match time. With 0 hours, it tells the story of one
// seed.

#include <iostream>

#include "faults/random_match.hpp"

int main(int count, char** arguments) {
  using namespace tb;
  if (count < 2) {
    std::cerr << "usage: random-matches HOURS [FIRST_SEED]\n";
    return 2;
  }
  const Duration wanted = from_seconds(3600 * std::strtod(arguments[1], nullptr));
  const std::uint64_t first = count > 2 ? std::strtoull(arguments[2], nullptr, 10) : 1;
  const auto narrate = [&](const std::string& line) {
    if (wanted == 0s) std::cout << line << '\n';
  };

  medley::Findings all;
  std::uint64_t seed = first;
  std::uint64_t failures = 0;
  do {
    medley::play_random_match(seed++, all, narrate);
    if (wanted > 0s && !all.breaches.empty()) all.breaches.resize(1);
    for (const std::string& breach : all.breaches) std::cout << breach << std::endl;
    failures += all.breaches.empty() ? 0 : 1;
    all.breaches.clear();
  } while (all.played < wanted);

  std::cout << "Seeds " << first << " to " << seed - 1 << ": " << to_seconds(all.played) / 3600 << " hours, "
            << all.joins << " joins, " << all.levels << " changes of level, " << all.faults << " faults, "
            << all.frames << " frames, " << all.notes << " messages, " << all.bulk_transfers
            << " bulk transfers, " << all.corrections << " corrections, " << all.time_scales
            << " changes of time scale, " << all.yard_writes << " writes to shared things, " << all.transfers
            << " transfers, " << all.attachments << " attachments, " << all.sleeps << " sleeps, "
            << all.shots_compared << " shots compared (" << all.hits << " hits), " << all.shots_clamped
            << " clamped. " << failures << " broke a promise.\n";
  return failures == 0 ? 0 : 1;
}
