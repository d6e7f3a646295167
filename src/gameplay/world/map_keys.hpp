#pragma once

#include <optional>
#include <string_view>
#include <tickback/map.hpp>

#include "gameplay/world/map_games.hpp"
#include "gameplay/world/warnings.hpp"

namespace tb::world {

/// Reads entities' keys as one game would. An odd value reads as its default, and costs a warning.
class KeyReader {
 public:
  /// `file_warnings` must outlive it.
  KeyReader(const MapGame& map_game, FileWarnings& file_warnings) : game(map_game), warnings(file_warnings) {}

  [[nodiscard]] static std::string_view text(const MapEntity& entity, std::string_view name);
  /// As in Quake, zero means the default. A number beyond +/-65536 is cut to that.
  float number(const MapEntity& entity, std::string_view name, float usual = 0);
  /// Nothing if it is missing or odd.
  std::optional<Vec3> vector(const MapEntity& entity, std::string_view name);
  float speed(const MapEntity& entity, float usual);
  /// Whether `spawnflags` has any of `bits`.
  bool flag(const MapEntity& entity, int bits);
  /// From `angles`, or from `angle`, where -1 is up and -2 down.
  Angles facing(const MapEntity& entity);

  MapGame game;
  FileWarnings& warnings;

 private:
  void warn(const MapEntity::Key& key, std::string_view wanted);
};

}  // namespace tb::world
