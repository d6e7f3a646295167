#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <tickback/server.hpp>

#include "arena/arena.hpp"

// A match's course: its rules, its limits, the intermission and the next map.

namespace arena {
namespace {

/// Teams may be uneven for this long, so that one who has dropped out can come back before anyone is moved.
constexpr int most_seconds_uneven = 10;

tb::Tick seconds_after(tb::Tick tick, double seconds, const tb::Server& server) {
  return tick + server.rate().ticks_in(tb::from_seconds(seconds));
}

std::string verdict_on(const MatchState& match, const Standing* leader) {
  if (match.teams) return fmt::format("red {}, blue {}", match.red_frags, match.blue_frags);
  return leader == nullptr ? "nobody played"
                           : fmt::format("{} leads with {}", leader->name.view(), leader->frags);
}

}  // namespace

void Arena::log(LogTopic topic, std::string_view line) const {
  if (options_.log) options_.log(topic, plain_text(line));
}

void Arena::begin_match(tb::Server& server) {
  rules_ = level_->rules;
  server.retune(rules_.tuning());
  began_ = server.tick();
  match_ = {};
  match_.map = MapName(level_->name);
  match_.teams = rules_.teams;
  roster_.clear_scores();
  log(LogTopic::match, "the map is " + level_->name);
  if (match_.teams) even_teams(server);
}

void Arena::watch_teams(tb::Server& server) {
  if (!match_.teams || match_.intermission || server.tick().number % server.rate().hz != 0) return;
  seconds_uneven_ = roster_.team_with_too_many() ? seconds_uneven_ + 1 : 0;
  if (seconds_uneven_ > most_seconds_uneven) even_teams(server);
}

void Arena::even_teams(tb::Server& server) {
  seconds_uneven_ = 0;
  while (const std::optional<Side> larger = roster_.team_with_too_many()) {
    const Standing& moved = roster_.first_to_move(*larger);
    const bool to_red = *larger == Side::blue;
    change_side(server, moved.client, to_red ? Side::red : Side::blue);
    const std::string_view team = to_red ? "red" : "blue";
    server.send(moved.client,
                Chat{{}, {}, ChatText(fmt::format("You now play for {}, to even the teams.", team))});
    log(LogTopic::match, fmt::format("{} moves to {}, to even the teams", moved.name.view(), team));
  }
}

void Arena::check_limits(const tb::Server& server) {
  if (match_.intermission) return;
  match_.frag_limit = rules_.frag_limit;
  match_.ends_at =
      rules_.time_limit > 0 ? seconds_after(began_, 60.0 * rules_.time_limit, server) : tb::Tick{};
  const auto most_frags = [&] {
    if (match_.teams) return std::max(match_.red_frags, match_.blue_frags);
    const Standing* leader = roster_.leader();
    return leader != nullptr ? leader->frags : 0;
  };
  const bool is_time = rules_.time_limit > 0 && server.tick() >= match_.ends_at;
  if (!is_time && (rules_.frag_limit == 0 || most_frags() < rules_.frag_limit)) return;
  match_.intermission = true;
  match_.ends_at = seconds_after(server.tick(), rules_.intermission, server);
  log(LogTopic::match, "the match is over: " + verdict_on(match_, roster_.leader()));
}

void Arena::advance(tb::Server& server) {
  if (std::optional<Rotation::Outcome> outcome = rotation_.poll()) receive(std::move(*outcome));
  if (rotation_.is_busy()) return;
  if (!next_level_) {
    if (match_.intermission) rotation_.prepare_next(rules_, level_);
    return;
  }
  // A level carries its rules, so one that was made before a change is made again.
  if (!differences(next_level_->level->rules, rules_).empty()) {
    rotation_.prepare_again(rules_, next_level_->level);
    return next_level_.reset();
  }
  if (!changes_at_once_ && server.tick() < match_.ends_at) return;

  const PreparedLevel next = std::move(*next_level_);
  next_level_.reset();
  changes_at_once_ = false;
  levels_.keep(next);
  if (const tb::Result<> changed = server.change_level(next.blob); !changed)
    log(LogTopic::warning, changed.error().message);
}

void Arena::receive(Rotation::Outcome outcome) {
  for (const std::string& failure : outcome.failures) log(LogTopic::warning, failure);
  next_level_ = std::move(outcome.prepared);
  if (!next_level_) {
    changes_at_once_ = false;
    return;
  }
  warn_once(outcome.warnings);
  if (match_.intermission) match_.next_map = MapName(next_level_->level->name);
}

void Arena::warn_once(const MapWarnings& warnings) {
  if (warnings.lines.empty() || !warned_of_.insert(warnings.map_hash).second) return;
  for (const std::string& line : warnings.lines) log(LogTopic::warning, line);
}

tb::Result<> Arena::change_map(const MapFile& file) {
  if (std::error_code error; !file.is_builtin() && !std::filesystem::is_regular_file(file.path, error))
    return tb::fail(plain_text(file.path) + ": " + (error ? error.message() : "not a file"));
  if (rotation_.is_busy()) return tb::fail("another map is being prepared; try again in a moment");
  next_level_.reset();
  changes_at_once_ = true;
  rotation_.prepare(rules_, file);
  return {};
}

std::vector<std::string> Arena::apply(tb::Server& server, const Rules& rules) {
  if (rules.tuning() != rules_.tuning()) server.retune(rules.tuning());
  rules_ = rules;
  std::vector<std::string> waiting = differences(rules, level_->rules);
  std::erase_if(waiting, [](const std::string& name) { return !Rules::waits_for_next_map(name); });
  return waiting;
}

}  // namespace arena
