#include "arena/server/rotation.hpp"

#include <algorithm>

namespace arena {
namespace {

Rotation::Outcome prepare_first(const Rules& rules, const std::vector<MapFile>& candidates,
                                const std::shared_ptr<const Level>& fallback, Navigation navigation) {
  Rotation::Outcome outcome;
  const auto accept = [&](tb::Result<PreparedLevel> prepared) {
    if (prepared) outcome.warnings = warnings_of(*prepared->level);
    if (prepared) outcome.prepared = std::move(*prepared);
    if (!prepared) outcome.failures.push_back(prepared.error().message);
    return prepared.has_value();
  };
  for (const MapFile& file : candidates) {
    if (accept(prepare_level(rules, file, navigation))) return outcome;
  }
  if (fallback) accept(prepare_again(rules, *fallback, navigation));
  return outcome;
}

}  // namespace

MapWarnings warnings_of(const Level& level) {
  const std::hash<std::string> hash;
  return {hash(level.name) ^ hash(level.source), level.map.warnings};
}

tb::Result<std::vector<MapWarnings>> check_maps(const std::vector<MapFile>& maps) {
  std::vector<MapWarnings> warnings;
  std::string failures;
  for (auto file = maps.begin(); file != maps.end(); ++file) {
    if (std::find(maps.begin(), file, *file) != file) continue;
    // No rule decides whether a map loads, and with the default ones it loads soonest.
    const tb::Result<PreparedLevel> prepared = prepare_level({}, *file, Navigation::without);
    if (prepared) {
      warnings.push_back(warnings_of(*prepared->level));
    } else {
      failures += (failures.empty() ? "" : "; ") + prepared.error().message;
    }
  }
  if (!failures.empty()) return tb::fail(failures);
  return warnings;
}

void Rotation::set_maps(std::vector<MapFile> maps) {
  maps_ = std::move(maps);
  next_.reset();
  is_in_turn_ = false;
}

void Rotation::prepare(const Rules& rules, const MapFile& file) { start(rules, {file}, nullptr); }

void Rotation::prepare_again(const Rules& rules, std::shared_ptr<const Level> level) {
  start(rules, {}, std::move(level));
}

void Rotation::prepare_next(const Rules& rules, std::shared_ptr<const Level> current) {
  if (!next_) {
    const auto playing =
        std::ranges::find_if(maps_, [&](const MapFile& file) { return current->is_from(file); });
    next_ = playing == maps_.end() ? 0 : playing - maps_.begin() + 1;
  }
  std::vector<MapFile> in_turn;
  for (std::size_t i = 0; i < maps_.size(); ++i) in_turn.push_back(maps_[(*next_ + i) % maps_.size()]);
  start(rules, std::move(in_turn), std::move(current));
  is_in_turn_ = true;
}

void Rotation::start(const Rules& rules, std::vector<MapFile> candidates,
                     std::shared_ptr<const Level> fallback) {
  job_ = std::async(std::launch::async, prepare_first, rules, std::move(candidates), std::move(fallback),
                    navigation_);
}

std::optional<Rotation::Outcome> Rotation::poll() {
  if (!is_busy() || job_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return std::nullopt;
  Outcome outcome = job_.get();
  if (std::exchange(is_in_turn_, false)) next_ = next_.value_or(0) + outcome.failures.size() + 1;
  return outcome;
}

void Rotation::wait() const {
  if (is_busy()) job_.wait();
}

}  // namespace arena
