#include "inspector/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace inspector {
namespace {

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string on_shots(const Findings& findings) {
  const Findings::Shots& shots = findings.shots;
  const std::uint64_t paired = shots.tested - shots.unreported;
  std::string text;
  if (shots.tested == 0) {
    text = "The server tested no ray or projectile against a view, so there are no shots to check.";
  } else if (paired == 0) {
    text = fmt::format(
        "The server tested {}, and {} hit. No client reported any of them, so nothing can be compared with "
        "their screens.",
        counted(shots.tested, "shot"), shots.hits);
  } else if (shots.differed == 0) {
    text =
        fmt::format("What was seen is what was hit: screen and server agreed on {} of {}, of which {} hit.",
                    paired, counted(paired, "shot"), shots.hits - shots.unreported_hits);
  } else {
    text = fmt::format("What was seen was not always what was hit: screen and server disagreed on {} of {}.",
                       shots.differed, counted(paired, "shot"));
    if (shots.server_only > 0)
      text += fmt::format(
          " Only the server fired {} of those. The usual cause is a step that fires just after a respawn, "
          "before the new life is on the screen, which Step::drawn prevents.",
          shots.server_only);
    if (shots.differed_clamped > 0)
      text +=
          fmt::format(" In {} of those the view was past the limits of rewinding.", shots.differed_clamped);
  }
  if (paired > 0 && shots.unreported > 0)
    text +=
        fmt::format(" The server also tested {} that no client reported.", counted(shots.unreported, "shot"));
  if (shots.dodgeable > 0) {
    text += fmt::format(" The game let players dodge {}, of which {} ended otherwise on the screen.",
                        counted(shots.dodgeable, "caught-up projectile"), shots.dodgeable_differed);
  }
  if (shots.cancelled > 0)
    text += fmt::format(" The server never fired {} that a client predicted.",
                        counted(shots.cancelled, "more shot"));
  return text;
}

std::string on_corrections(const Findings& findings) {
  std::uint64_t total = 0;
  for (const auto& [name, field] : findings.fields) total += field.corrections;
  if (total == 0) {
    for (const Findings::Player& player : findings.players) total += player.corrections;
    return total == 0 ? "No prediction had to be corrected."
                      : fmt::format("Clients counted {}, but did not report in which fields.",
                                    counted(total, "correction"));
  }
  const auto& [name, worst] = *std::ranges::max_element(
      findings.fields, {}, [](const auto& entry) { return entry.second.corrections; });
  const auto cause =
      static_cast<std::size_t>(std::ranges::max_element(worst.by_cause) - worst.by_cause.begin());
  return fmt::format("Clients had to correct a field {}. Most often it was {}, with {}, mostly because {}.",
                     counted(total, "time"), name, worst.corrections, cause_words.at(cause));
}

/// Such as "others' player.origin" or "the event shot".
std::string name_of(const tb::TracedTraffic::Part& part) {
  using Use = tb::TracedTraffic::Use;
  switch (part.use) {
    case Use::entities: return "others' " + part.name;
    case Use::own_state: return "the player's own " + part.name;
    case Use::snapshot_headers: return "the snapshots' headers and lists of entities";
    case Use::sleepers: return "sleeping entities";
    case Use::events: return "the event " + part.name;
    case Use::effects: return "the effect " + part.name;
    case Use::messages: return "the message " + part.name;
    case Use::packets: break;
  }
  return "packet headers, acks, resends, handshakes and transfers";
}

std::string on_bandwidth(const Findings& findings) {
  const std::vector<tb::TracedTraffic::Part>& parts = findings.traffic.sent;
  double sent = 0, seconds = 0;
  for (const tb::TracedTraffic::Part& part : parts) sent += static_cast<double>(part.bytes);
  for (const Findings::Player& player : findings.players)
    seconds += static_cast<double>(player.seconds.size());
  if (sent == 0 || seconds == 0) return "Too little was sent to say where the bandwidth goes.";
  const tb::TracedTraffic::Part& largest =
      *std::ranges::max_element(parts, {}, &tb::TracedTraffic::Part::bytes);
  return fmt::format(
      "Each player was sent about {:.1f} kB a second, and sent {:.1f}. The largest share, {:.0f}%, went on "
      "{}.",
      sent / seconds / 1000, static_cast<double>(findings.traffic.received) / seconds / 1000,
      100 * static_cast<double>(largest.bytes) / sent, name_of(largest));
}

}  // namespace

std::vector<std::string> verdict_on(const Findings& findings) {
  return {on_shots(findings), on_corrections(findings), on_bandwidth(findings)};
}

}  // namespace inspector
