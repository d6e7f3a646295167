#include "cli/match.hpp"

#include <fmt/format.h>

#include <tickback/files.hpp>
#include "cli/commands.hpp"

namespace cli {

constexpr std::size_t max_map_file_size = std::size_t{256} << 20;

tb::Result<> from(std::string_view where, tb::Result<> result) {
  if (!result) result.error().message = fmt::format("{}: {}", where, result.error().message);
  return result;
}

void MatchSettings::add_arena_settings(tb::Settings& table) {
  table.add("map_rotation", map_rotation, 4000, "Maps to play in turn, as in foundry a.map b.wad:MAP02");
  rules.add_to(table);
}

tb::Settings MatchSettings::table() {
  tb::Settings table;
  add_to(table);
  add_arena_settings(table);
  return table;
}

tb::Result<> MatchSettings::apply(const MatchOptions& options) {
  tb::Settings settings = table();
  for (const auto& [flag, assignment] : options.settings) {
    if (tb::Result<> set = from(flag, settings.assign(assignment)); !set) return set;
  }
  return {};
}

std::string settings_help() {
  MatchSettings defaults;
  std::string text;
  for (const tb::Settings::Description& setting : defaults.table().list()) {
    text += fmt::format("{:<20}{:<11} {} ({})\n", setting.name, setting.value, setting.help, setting.range);
  }
  return text;
}

tb::Result<MapText> MapText::read(const MatchOptions& options) {
  const std::string path = options.map.empty() ? "the built-in map" : options.map;
  return (options.map.empty() ? tb::Result<std::string>(arena::builtin_map())
                              : tb::files::read_bytes(path, max_map_file_size))
      .and_then([&](std::string&& bytes) -> tb::Result<std::string> {
        if (tb::is_wad(bytes)) return tb::extract_wad_level(bytes, options.level, path);
        if (!options.level.empty())
          return tb::fail(path + ": a level was named, as by --level, but only a WAD has levels");
        return tb::files::as_text(std::move(bytes), path);
      })
      .map([&](std::string&& contents) {
        return MapText{path, std::move(contents)};
      });
}

tb::Result<std::vector<std::uint8_t>> MapText::pack(const arena::Rules& rules) const {
  return arena::prepare_level(rules, text, name, arena::Navigation::without)
      .map([](arena::PreparedLevel&& prepared) {
        for (const std::string& warning : prepared.level->map.warnings) log(warning);
        return std::move(prepared.blob);
      });
}

tb::Result<Match> Match::prepare(const MatchOptions& options, MatchSettings wanted) {
  return wanted.apply(options)
      .and_then([&] { return MapText::read(options); })
      .and_then([&](const MapText& map) { return map.pack(wanted.rules); })
      .map([&](std::vector<std::uint8_t>&& blob) {
        return Match{wanted, std::move(blob)};
      });
}

tb::Result<> BotSettings::set(std::string_view setting, std::string_view value) {
  using arena::Weapon;

  tb::Settings table;
  table.add("remote", remote, {{"interpolate", Remote::interpolate}, {"dead-reckon", Remote::dead_reckon}},
            "How other players are drawn");
  table.add("weapon", weapon,
            {{"rail", Weapon::rail},
             {"machinegun", Weapon::machinegun},
             {"shotgun", Weapon::shotgun},
             {"lightning", Weapon::lightning},
             {"rocket", Weapon::rocket},
             {"grenade", Weapon::grenade},
             {"laser", Weapon::laser}},
            "What the bot fires");
  return table.set(setting, value);
}

tb::Result<> BotSettings::apply(const ClientOptions& options) {
  seat.fps = options.fps.value_or(seat.fps);
  for (tb::LinkConditions* link : {&seat.up, &seat.down}) {
    if (options.ping) link->delay = tb::from_seconds(*options.ping / 2000);
    if (options.jitter) link->jitter = tb::from_seconds(*options.jitter / 1000);
    if (options.loss) link->loss = *options.loss / 100;
  }
  return (options.remote.empty() ? tb::Result<>{} : from("--remote", set("remote", options.remote)))
      .and_then([&] {
        return options.weapon.empty() ? tb::Result<>{} : from("--weapon", set("weapon", options.weapon));
      })
      .and_then([&] { return validate(seat); });
}

}  // namespace cli
