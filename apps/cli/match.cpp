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

tb::Settings MatchSettings::table() {
  tb::Settings table;
  table.add("max_players", max_players, 1, 2048, "Seats on the server");
  table.add("tick_rate", tick_rate, 20, 256, "Ticks a second");
  table.add("snapshot_rate", snapshot_rate, 0, 256,
            "Snapshots a second, from 10 to the tick rate; 0 is every tick");
  table.add("rewind", rewind,
            {{"exact", tb::Rewind::exact}, {"classic", tb::Rewind::classic}, {"off", tb::Rewind::off}},
            "What shots are tested against");
  table.add("max_rewind_ms", max_rewind_ms, 0, 1000, "The longest ping that shots are rewound for");
  table.add("timeout_s", timeout_s, 1, 60, "Of silence, before a client is dropped");
  rules.add_to(table);
  return table;
}

tb::Result<> MatchSettings::apply(const MatchOptions& options) {
  tb::Settings settings = table();
  for (const auto& [flag, assignment] : options.settings) {
    if (tb::Result<> set = from(flag, settings.assign(assignment)); !set) return set;
  }
  return {};
}

tb::ServerConfig MatchSettings::server_config() const {
  return {.max_clients = max_players,
          .tick_rate = tick_rate,
          .snapshot_rate = snapshot_rate,
          .rewind = rewind,
          .max_rewind = std::chrono::milliseconds(max_rewind_ms),
          .timeout = std::chrono::seconds(timeout_s)};
}

std::string settings_help() {
  MatchSettings defaults;
  std::string text;
  for (const tb::Settings::Description& setting : defaults.table().list()) {
    text += fmt::format("{:<20}{:<12}{} ({})\n", setting.name, setting.value, setting.help, setting.range);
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
  if (const tb::Result<tb::WadLevel> parsed = parse()) {
    for (const std::string& warning : parsed->map.warnings) log(warning);
  }
  return arena::pack_level(rules, text, name);
}

tb::Result<Match> Match::prepare(const MatchOptions& options, MatchSettings wanted) {
  return wanted.apply(options)
      .and_then([&] { return MapText::read(options); })
      .and_then([&](const MapText& map) { return map.pack(wanted.rules); })
      .map([&](std::vector<std::uint8_t>&& blob) {
        return Match{wanted, std::move(blob)};
      });
}

tb::Result<> BotSettings::set(std::string_view name, std::string_view value) {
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
  return table.set(name, value);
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
