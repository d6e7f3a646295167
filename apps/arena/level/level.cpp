#include "arena/level/level.hpp"

#include <zstd.h>

#include <algorithm>
#include <filesystem>
#include <tickback/gltf.hpp>

#include "arena/level/spawns.hpp"
#include "arena/navigation/nav_graph.hpp"
#include "arena/shared/messages.hpp"
#include "arena/shared/state.hpp"

// A level is one Zstandard frame of text: a heading, the name, a line of NAME=VALUE for each rule that
// travels, a blank line, and the map's text, a WAD of one level, or a binary glTF.

namespace arena {
namespace {

constexpr std::string_view heading = "tickback arena level 3\n";
/// Demos hold levels of this version, which differs only in its items.
constexpr std::string_view heading_2 = "tickback arena level 2\n";
constexpr std::string_view level_of_another_game = "it was made by another game than the arena";
constexpr int compression_level = 9;

tb::Result<tb::WadLevel> parse_by_format(std::string_view bytes, std::string_view name) {
  if (tb::is_wad(bytes)) return tb::parse_wad_level(bytes, {}, name);
  return (tb::is_glb(bytes) ? tb::parse_gltf : tb::parse_map)(bytes, name).map([](tb::Map&& map) {
    return tb::WadLevel{{}, std::move(map), nullptr};
  });
}

tb::Result<tb::WadLevel> parse_playable(std::string_view bytes, std::string_view name) {
  tb::Result<tb::WadLevel> parsed = parse_by_format(bytes, name);
  if (!parsed) return parsed;
  const std::string place = std::string(name) + (parsed->sectors ? ": " + parsed->name : ":1");
  if (parsed->map.spawns.empty()) return tb::fail(place + ": the map has no spawn for a player");
  if (const tb::Result<> fits = check_extent(parsed->map); !fits)
    return tb::fail(place + ": " + fits.error().message);
  return parsed;
}

tb::Result<std::string> decompress(tb::Bytes blob) {
  const unsigned long long size = ZSTD_getFrameContentSize(blob.data(), blob.size());
  if (size == ZSTD_CONTENTSIZE_ERROR) return tb::fail(std::string(level_of_another_game));
  if (size > tb::Map::max_text_size + 4096)
    return tb::fail("the level is not compressed text of at most 32 MiB");
  std::string text(static_cast<std::size_t>(size), '\0');
  if (ZSTD_decompress(text.data(), text.size(), blob.data(), blob.size()) != size)
    return tb::fail("the level is damaged");
  return text;
}

/// Returns the rest: the map.
tb::Result<std::string_view> read_heading(std::string_view text, std::string& name, Rules& rules) {
  if (!text.starts_with("tickback arena level ")) return tb::fail(std::string(level_of_another_game));
  if (!text.starts_with(heading) && !text.starts_with(heading_2))
    return tb::fail("the level is not of a version that this arena knows");
  text.remove_prefix(heading.size());
  name = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), name.size() + 1));
  tb::Settings settings;
  rules.add_to(settings);
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    if (end == 0) return text.substr(1);
    if (tb::Result<> set = settings.assign(text.substr(0, end)); !set) return tb::fail(set.error());
    text.remove_prefix(end + 1);
  }
  return tb::fail("the level has no map");
}

/// `file_name` only goes into messages.
tb::Result<Level> build_level(const Rules& rules, std::string text, std::string_view file_name,
                              Navigation navigation, ItemRules item_rules = ItemRules::current) {
  tb::Result<tb::WadLevel> parsed = parse_playable(text, file_name);
  if (!parsed) return tb::fail(parsed.error());
  Level level;
  level.name = parsed->name;
  level.rules = rules;
  level.map = std::move(parsed->map);
  level.has_usable_spawn = drop_blocked_spawns(level.map, file_name);
  level.items = ItemSites(level.map, file_name, item_rules);
  if (rules.movement != Movement::quake && has_ladders(level.map))
    level.map.warnings.push_back(std::string(file_name) +
                                 ": ladders can be climbed only with Quake's movement");
  level.sectors = parsed->sectors;
  level.moving = tb::MovingMap(level.map);
  if (navigation == Navigation::with) level.navigation = std::make_shared<NavGraph>(level.map);
  level.source = std::move(text);
  return level;
}

std::string plain_map_name(std::string_view name) { return std::string(MapName(plain_text(name)).view()); }

tb::Result<Level> unpack_level(tb::Bytes blob, Navigation navigation) {
  const tb::Result<std::string> text = decompress(blob);
  if (!text) return tb::fail(text.error());
  Rules rules;
  std::string name;
  return read_heading(*text, name, rules)
      .and_then([&](std::string_view rest) {
        return build_level(rules, std::string(rest), "the server's map", navigation,
                           text->starts_with(heading_2) ? ItemRules::of_level_2 : ItemRules::current);
      })
      .map([&](Level&& level) {
        level.name = plain_map_name(name);
        level.file.path = level.name + ".map";
        return std::move(level);
      });
}

tb::Result<std::vector<std::uint8_t>> blob_of(const Level& level) {
  Rules rules = level.rules;
  tb::Settings settings;
  rules.add_to(settings);
  std::string text = std::string(heading) + level.name + "\n";
  for (const tb::Settings::Description& rule : settings.list()) {
    if (!Rules::stays_on_server(rule.name)) text += rule.name + "=" + rule.value + "\n";
  }
  text.append("\n").append(level.source);

  std::vector<std::uint8_t> blob(ZSTD_compressBound(text.size()));
  const std::size_t size =
      ZSTD_compress(blob.data(), blob.size(), text.data(), text.size(), compression_level);
  if (ZSTD_isError(size) != 0) return tb::fail(ZSTD_getErrorName(size), tb::Error::Kind::system);
  blob.resize(size);
  return blob;
}

tb::Result<PreparedLevel> prepare_text(const Rules& rules, std::string text, const MapFile& file,
                                       Navigation navigation) {
  tb::Result<Level> level = build_level(rules, std::move(text), called_in_messages(file), navigation);
  if (!level) return tb::fail(level.error());
  if (!level->has_usable_spawn)
    return tb::fail(std::string(called_in_messages(file)) +
                    ": every spawn is in solid; `tickback map` lists them");
  if (!level->sectors)
    level->name =
        file.is_builtin() ? std::string(builtin_map_name) : std::filesystem::path(file.path).stem().string();
  level->name = plain_map_name(level->name);
  level->file = file;
  if (rules.cull_hidden) level->occluders.emplace(level->map);
  return blob_of(*level).map([&](std::vector<std::uint8_t>&& blob) {
    return PreparedLevel{std::move(blob), std::make_shared<const Level>(std::move(*level))};
  });
}

template <class Source>
tb::MovingWorld world_of(Source& source, const Player* viewer, tb::Moment time, const Level& level) {
  if (level.rules.mode == Mode::practice)
    return {level.moving, {}, tb::MoverMode::cycling, source.rate(), time};
  if (viewer != nullptr && viewer->recorded_movers != tb::MoverState{})
    return {level.moving, viewer->recorded_movers, tb::MoverMode::triggered, source.rate(), time};
  return tb::moving_world(level.moving, source);
}

}  // namespace

tb::Result<tb::WadLevel> parse_any_map(std::string_view bytes, std::string_view name) {
  tb::Result<tb::WadLevel> parsed = parse_by_format(bytes, name);
  if (parsed) static_cast<void>(ItemSites(parsed->map, name));  // For its warnings.
  return parsed;
}

tb::Result<> check_extent(const tb::Map& map) {
  const auto [low, high] = map.world.bounds();
  if (std::max({-low.x, -low.y, -low.z, high.x, high.y, high.z}) <= world_limit - 2048) return {};
  return tb::fail("the map reaches beyond 30720 units from the origin");
}

bool has_ladders(const tb::Map& map) {
  return std::ranges::any_of(map.entities, [](const tb::MapEntity& entity) {
    return entity.is_part_of_world() &&
           std::ranges::count(entity.brushes, tb::Material::ladder, &tb::Brush::material) > 0;
  });
}

bool Level::is_from(const MapFile& other) const {
  const bool is_same_file =
      (other.is_builtin() && file.is_builtin()) || std::filesystem::path(other.path).lexically_normal() ==
                                                       std::filesystem::path(file.path).lexically_normal();
  return is_same_file && (other.level == file.level || are_same_name(other.level, name));
}

tb::MovingWorld world_in(const tb::View& view, const Level& level) {
  return world_of(view, view.self<Player>(), view.own_time(), level);
}

tb::MovingWorld world_in(tb::Step& step, const Level& level) {
  return world_of(step, step.self<Player>(), tb::Moment::at(step.tick()), level);
}

tb::MovingWorld world_in(tb::Server& server, const Level& level) {
  return world_of(server, nullptr, tb::Moment::at(server.tick()), level);
}

tb::MovingWorld copy_world_in(const tb::View& view, const Level& level, std::vector<tb::MoverRun>& runs) {
  if (level.rules.mode == Mode::practice) return world_in(view, level);
  runs.resize(level.moving.run_count());
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const auto* mover = view.find<tb::SharedMover>(view.nth<tb::SharedMover>(i));
    runs[i] = mover != nullptr ? mover->run : tb::MoverRun{};
  }
  return {level.moving, {[&runs](std::size_t i) { return &runs[i]; }}, view.rate(), view.own_time()};
}

tb::Result<std::vector<std::uint8_t>> pack_level(Rules rules, std::string_view map_text,
                                                 std::string_view map_name) {
  return prepare_level(rules, map_text, map_name, Navigation::without).map([](PreparedLevel&& prepared) {
    return std::move(prepared.blob);
  });
}

tb::Result<PreparedLevel> prepare_level(const Rules& rules, std::string_view map_text,
                                        std::string_view map_name, Navigation navigation) {
  const MapFile file{map_text == builtin_map() ? "" : std::string(map_name)};
  return prepare_text(rules, std::string(map_text), file, navigation);
}

tb::Result<PreparedLevel> prepare_level(const Rules& rules, const MapFile& file, Navigation navigation) {
  return read_map(file).and_then(
      [&](std::string&& text) { return prepare_text(rules, std::move(text), file, navigation); });
}

tb::Result<PreparedLevel> prepare_again(const Rules& rules, const Level& level, Navigation navigation) {
  return prepare_text(rules, level.source, level.file, navigation);
}

tb::Result<std::shared_ptr<const Level>> LevelCache::unpack(tb::Bytes blob) {
  if (level_ && std::ranges::equal(blob, blob_)) return level_;
  return unpack_level(blob, navigation_).map([&](Level&& level) {
    blob_.assign(blob.begin(), blob.end());
    return level_ = std::make_shared<const Level>(std::move(level));
  });
}

}  // namespace arena
