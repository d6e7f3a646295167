#include "arena/level.hpp"

#include <zstd.h>

#include <algorithm>

#include "arena/nav_graph.hpp"
#include "arena/state.hpp"

// A level is one Zstandard frame of text: a heading, a line of NAME=VALUE for each rule, a blank line, and
// the map's text or a WAD of one level.

namespace arena {
namespace {

constexpr std::string_view heading = "tickback arena level 1\n";
constexpr int compression_level = 9;

tb::Result<tb::WadLevel> parse_playable(std::string_view bytes, std::string_view name) {
  tb::Result<tb::WadLevel> parsed = parse_any_map(bytes, name);
  if (!parsed) return parsed;
  const std::string place = std::string(name) + (parsed->sectors ? ": " + parsed->name : ":1");
  if (parsed->map.spawns.empty()) return tb::fail(place + ": the map has no spawn for a player");
  const auto [low, high] = parsed->map.world.bounds();
  if (std::max({-low.x, -low.y, -low.z, high.x, high.y, high.z}) > world_limit - 2048) {
    return tb::fail(place + ": the map reaches beyond 30720 units from the origin");
  }
  return parsed;
}

tb::Result<std::string> decompress(tb::Bytes blob) {
  const unsigned long long size = ZSTD_getFrameContentSize(blob.data(), blob.size());
  if (size > tb::Map::max_text_size + 4096)
    return tb::fail("the level is not compressed text of at most 32 MiB");
  std::string text(size, '\0');
  if (ZSTD_decompress(text.data(), text.size(), blob.data(), blob.size()) != size)
    return tb::fail("the level is damaged");
  return text;
}

/// Returns the rest: the map.
tb::Result<std::string_view> read_rules(std::string_view text, Rules& rules) {
  if (!text.starts_with(heading)) return tb::fail("the level is not of a version that this arena knows");
  text.remove_prefix(heading.size());
  tb::Settings settings;
  rules.add_to(settings);
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    if (end == 0) return text.substr(1);
    if (tb::Result<> set = settings.assign(text.substr(0, end)); !set) return tb::fail(set.error());
    text.remove_prefix(end + 1);
  }
  return tb::fail("the level has no map");
}

tb::Result<Level> unpack_level(tb::Bytes blob, LevelCache::Navigation navigation) {
  const tb::Result<std::string> text = decompress(blob);
  if (!text) return tb::fail(text.error());
  Level level;
  tb::Result<tb::WadLevel> parsed = read_rules(*text, level.rules).and_then([](std::string_view rest) {
    return parse_playable(rest, "the server's map");
  });
  if (!parsed) return tb::fail(parsed.error());
  level.map = std::move(parsed->map);
  level.sectors = parsed->sectors;
  level.moving = tb::MovingMap(level.map);
  if (navigation == LevelCache::Navigation::with) level.navigation = std::make_shared<NavGraph>(level.map);
  return level;
}

}  // namespace

tb::Result<tb::WadLevel> parse_any_map(std::string_view bytes, std::string_view name) {
  if (tb::is_wad(bytes)) return tb::parse_wad_level(bytes, {}, name);
  return tb::parse_map(bytes, name).map([](tb::Map&& map) {
    return tb::WadLevel{{}, std::move(map), nullptr};
  });
}

tb::doom::Settings Rules::doom_settings() const {
  tb::doom::Settings settings = doom;
  if (ice_move_factor > 0) settings.ice_move_factor = ice_move_factor;
  return settings;
}

void Rules::add_to(tb::Settings& settings) {
  settings.add("rules", mode, {{"deathmatch", Mode::deathmatch}, {"practice", Mode::practice}},
               "In practice, shots register but neither hurt nor push");
  settings.add("movement", movement,
               {{"quake", Movement::quake}, {"doom", Movement::doom}, {"blitz", Movement::blitz}},
               "How players move");
  settings.add("gravity", physics.gravity, 0, 4000, "Quake: units a second, gained each second of a fall");
  settings.add("top_speed", physics.top_speed, 1, 2000, "Quake: of running, in units a second");
  settings.add("stop_speed", physics.stop_speed, 0, 2000,
               "Quake: friction brakes anyone slower as if they had this speed");
  settings.add("acceleration", physics.acceleration, 0, 100, "Quake: wished speeds gained a second");
  settings.add("water_acceleration", physics.water_acceleration, 0, 100, "Quake: the same, in water");
  settings.add("friction", physics.friction, 0, 100, "Quake: speeds lost a second on the ground");
  settings.add("water_friction", physics.water_friction, 0, 100, "Quake: the same, for each level of water");
  settings.add("air_speed", physics.air_speed, 0, 2000, "Quake: the most that steering in the air can reach");
  settings.add("jump_speed", physics.jump_speed, 0, 2000, "Quake: upward speed that a jump adds");
  settings.add("step_height", physics.step_height, 0, 64, "Quake: the tallest step that can be walked up");
  settings.add("air_control", doom.air_control, 0, 1, "Doom: the share of the thrust that acts in the air");
  settings.add("ice_move_factor", ice_move_factor, 0, 1, "Doom: the thrust on ice; 0 leaves it to the map");
  settings.add("scale", blitz.scale, 1, 256, "Blitz: map units in one of its units");
  settings.add("extrapolator", extrapolator,
               {{"physics", Extrapolator::physics}, {"straight", Extrapolator::straight}},
               "How players are carried on past a snapshot");
  settings.add("dead_may_shoot", dead_may_shoot,
               "Whether a shot counts from one who was dead but could not know");
  settings.add("max_cover_ms", max_cover_ms, 0, 1000,
               "Refuses hits on one who has been behind cover for longer; 0 is no limit");
}

tb::Result<std::vector<std::uint8_t>> pack_level(Rules rules, std::string_view map_text,
                                                 std::string_view map_name) {
  if (const tb::Result<tb::WadLevel> map = parse_playable(map_text, map_name); !map)
    return tb::fail(map.error());
  tb::Settings settings;
  rules.add_to(settings);
  std::string text(heading);
  for (const tb::Settings::Description& rule : settings.list()) text += rule.name + "=" + rule.value + "\n";
  text.append("\n").append(map_text);

  std::vector<std::uint8_t> blob(ZSTD_compressBound(text.size()));
  const std::size_t size =
      ZSTD_compress(blob.data(), blob.size(), text.data(), text.size(), compression_level);
  if (ZSTD_isError(size) != 0) return tb::fail(ZSTD_getErrorName(size), tb::Error::Kind::system);
  blob.resize(size);
  return blob;
}

tb::Result<std::shared_ptr<const Level>> LevelCache::unpack(tb::Bytes blob) {
  if (level_ && std::ranges::equal(blob, blob_)) return level_;
  return unpack_level(blob, navigation_).map([&](Level&& level) {
    blob_.assign(blob.begin(), blob.end());
    return level_ = std::make_shared<const Level>(std::move(level));
  });
}

}  // namespace arena
