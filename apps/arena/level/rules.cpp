#include "arena/level/level.hpp"

namespace arena {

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
  settings.add("teams", teams, "Red against blue, in place of free-for-all");
  settings.add("friendly_fire", friendly_fire, "Whether teammates hurt each other");
  settings.add("frag_limit", frag_limit, 0, 100'000,
               "Of a player or a team, which ends the match; 0 is none");
  settings.add("time_limit", time_limit, 0, 1440, "Minutes that a match lasts; 0 is no limit");
  settings.add("intermission", intermission, 0, 300, "Seconds between two matches");
  settings.add("killcams", killcams, "Whether players may ask to see their deaths as the killer did");
  settings.add("cull_hidden", cull_hidden, "Withholds the enemies that a client can neither see nor hear");
  settings.add("spectators_see_all", spectators_see_all,
               "Sends spectators every player even with cull_hidden, though any player can become one");
  settings.add("interest_radius", interest_radius, 0, 2 * world_limit,
               "Withholds what is further from a client; 0 is no limit");

  // The names that Quake, Source and the Doom ports use, where the meaning and the unit are the same.
  settings.traits("gravity").aliases = {"g_gravity", "sv_gravity"};
  settings.traits("top_speed").aliases = {"g_speed", "sv_maxspeed"};
  settings.traits("stop_speed").aliases = {"sv_stopspeed"};
  settings.traits("acceleration").aliases = {"sv_accelerate"};
  settings.traits("water_acceleration").aliases = {"sv_wateraccelerate"};
  settings.traits("friction").aliases = {"sv_friction"};
  settings.traits("water_friction").aliases = {"sv_waterfriction"};
  settings.traits("jump_speed").aliases = {"sv_jumpvelocity"};
  settings.traits("step_height").aliases = {"sv_stepsize", "sv_stepheight"};
  settings.traits("teams").aliases = {"teamplay", "mp_teamplay"};
  settings.traits("friendly_fire").aliases = {"g_friendlyfire", "mp_friendlyfire", "sv_friendlyfire"};
  settings.traits("frag_limit").aliases = {"mp_fraglimit", "sv_fraglimit", "fraglimit_override"};
  settings.traits("time_limit").aliases = {"mp_timelimit", "sv_timelimit", "timelimit_override"};
  settings.traits("intermission").aliases = {"mp_chattime"};
}

bool Rules::waits_for_next_map(std::string_view setting) {
  return setting == "rules" || setting == "movement" || setting == "extrapolator" || setting == "teams";
}

bool Rules::stays_on_server(std::string_view setting) {
  return setting == "killcams" || setting == "spectators_see_all";
}

Tuning Rules::tuning() const {
  return {physics, doom.air_control, ice_move_factor, blitz.scale, dead_may_shoot};
}

std::vector<std::string> differences(const Rules& one, const Rules& other) {
  const auto list = [](Rules rules) {
    tb::Settings settings;
    rules.add_to(settings);
    return settings.list();
  };
  const std::vector<tb::Settings::Description> ours = list(one);
  const std::vector<tb::Settings::Description> theirs = list(other);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    if (ours[i].value != theirs[i].value) names.push_back(ours[i].name);
  }
  return names;
}

}  // namespace arena
