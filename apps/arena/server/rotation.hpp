#pragma once

#include <future>

#include "arena/level/level.hpp"

namespace arena {

struct MapWarnings {
  std::size_t map_hash = 0;  ///< Of the map's name and contents, whatever path it was read by.
  std::vector<std::string> lines;
};

[[nodiscard]] MapWarnings warnings_of(const Level& level);

/// Loads each map, one at a time, and returns their warnings. A failure names every map that cannot be
/// played. Any thread may call it.
[[nodiscard]] tb::Result<std::vector<MapWarnings>> check_maps(const std::vector<MapFile>& maps);

/// Knows which map comes next, and prepares it on another thread.
class Rotation {
 public:
  struct Outcome {
    std::optional<PreparedLevel> prepared;
    std::vector<std::string> failures;  ///< Of the maps that were passed over.
    MapWarnings warnings;               ///< Of the map that was prepared.
  };

  Rotation(std::vector<MapFile> maps, Navigation navigation)
      : maps_(std::move(maps)), navigation_(navigation) {}

  void set_maps(std::vector<MapFile> maps);

  // Each of these needs it not to be busy.

  void prepare(const Rules& rules, const MapFile& file);
  /// The first in turn that loads, or else `current` again.
  void prepare_next(const Rules& rules, std::shared_ptr<const Level> current);
  void prepare_again(const Rules& rules, std::shared_ptr<const Level> level);

  [[nodiscard]] bool is_busy() const { return job_.valid(); }
  /// Nothing until the thread has finished.
  [[nodiscard]] std::optional<Outcome> poll();
  /// Blocks until it has.
  void wait() const;

 private:
  void start(const Rules& rules, std::vector<MapFile> candidates, std::shared_ptr<const Level> fallback);

  std::vector<MapFile> maps_;
  std::optional<std::size_t> next_;
  bool is_in_turn_ = false;  ///< The job is one of `prepare_next`.
  Navigation navigation_;
  std::future<Outcome> job_;
};

}  // namespace arena
