#include "cli/match.hpp"

#include <fmt/format.h>

#include "cli/summary.hpp"

namespace cli {

tb::Result<> from(std::string_view where, tb::Result<> result) {
  if (!result) result.error().message = fmt::format("{}: {}", where, result.error().message);
  return result;
}

MatchSettings MatchSettings::for_serving() {
  MatchSettings settings;
  settings.rules.cull_hidden = true;
  return settings;
}

void MatchSettings::add_arena_settings(tb::Settings& table) {
  table.add("map_rotation", map_rotation, 4000, "Maps to play in turn, as in foundry a.map b.wad:MAP02");
  rules.add_to(table);
  table.traits("cull_hidden").protective = true;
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
  MatchSettings defaults = MatchSettings::for_serving();
  std::string text;
  for (const tb::Settings::Description& setting : defaults.table().list()) {
    text += fmt::format("{:<20}{:<11} {} ({})\n", setting.name, setting.value, setting.help, setting.range);
  }
  return text;
}

tb::Result<MapText> MapText::read(const MatchOptions& options) {
  const arena::MapFile file{options.map, options.level};
  return arena::read_map(file).map([&](std::string&& contents) {
    return MapText{std::string(arena::called_in_messages(file)), std::move(contents)};
  });
}

tb::Result<arena::PreparedLevel> MapText::prepare(const arena::Rules& rules,
                                                  arena::Navigation navigation) const {
  tb::Result<arena::PreparedLevel> prepared = arena::prepare_level(rules, text, name, navigation);
  if (prepared) {
    for (const std::string& warning : prepared->level->map.warnings) log(warning);
  }
  return prepared;
}

tb::Result<std::vector<std::uint8_t>> MapText::pack(const arena::Rules& rules) const {
  return prepare(rules, arena::Navigation::without).map([](arena::PreparedLevel&& prepared) {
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
