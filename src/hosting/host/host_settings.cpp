#include <tickback/host.hpp>

#include "protocol/control/messages.hpp"

namespace tb {

void HostSettings::add_to(Settings& settings) {
  settings.add("hostname", hostname, 64, "What server browsers show");
  settings.add("motd", motd, 512, "Shown to each player on joining");
  settings.add("rcon_password", rcon_password, 256, "For the remote console, which is off without one");
  settings.traits("rcon_password").secret = true;
  settings.add("password", password, Greeting::max_password_size,
               "What players must give to join, if anything");
  settings.traits("password").secret = true;
  settings.add("max_players", max_players, 1, 2048, "Seats on the server");
  settings.add("tick_rate", tick_rate, 20, 256, "Ticks a second");
  settings.add("snapshot_rate", snapshot_rate, 0, 256,
               "Snapshots a second, from 10 to the tick rate; 0 is every tick");
  settings.add("rewind", rewind,
               {{"exact", Rewind::exact}, {"classic", Rewind::classic}, {"off", Rewind::off}},
               "What shots are tested against");
  settings.add("max_rewind_ms", max_rewind_ms, 0, 1000, "The longest ping that shots are rewound for");
  settings.add("timeout_s", timeout_s, 1, 60, "Of silence, before a client is dropped");
  settings.add("bytes_per_second", bytes_per_second, 16'000, 10'000'000,
               "The most that snapshots may take for one client");
  settings.add("allow_switches", allow_switches,
               "Lets players turn prediction and rewinding off, to compare");
  settings.add("ticket_issuers", ticket_issuers, 1100, "The public keys whose tickets register a player");
  settings.add("registered_only", registered_only, "Refuses players who have no good ticket");
  settings.traits("registered_only").protective = true;
  settings.add("drain_s", drain_s, 0, 86'400, "The longest that a drain waits for players to leave");
  settings.add("agones_empty_s", agones_empty_s, 0, 86'400,
               "Under Agones, how long the server runs on after its last player");
  settings.add("agones_arrival_s", agones_arrival_s, 1, 86'400,
               "Under Agones, how long an allocated server waits for its first player");
  settings.add("threads", threads, 1, Tasks::most,
               "That encode snapshots; more than one helps with hundreds of players");

  // The names that Quake, Source and the Doom ports use. Quake 3's sv_fps is not the tick rate: its players'
  // commands run more often than that.
  settings.traits("hostname").aliases = {"sv_hostname"};
  settings.traits("motd").aliases = {"g_motd", "sv_motd"};
  settings.traits("rcon_password").aliases = {"sv_rconpassword"};
  settings.traits("password").aliases = {"g_password", "sv_password", "sv_joinpassword", "join_password"};
  settings.traits("max_players").aliases = {"sv_maxclients", "maxclients", "sv_maxplayers"};
}

ServerConfig HostSettings::server_config() const {
  return {.max_clients = max_players,
          .tick_rate = tick_rate,
          .snapshot_rate = snapshot_rate,
          .rewind = rewind,
          .max_rewind = std::chrono::milliseconds(max_rewind_ms),
          .timeout = std::chrono::seconds(timeout_s),
          .bytes_per_second = bytes_per_second,
          .allow_switches = allow_switches};
}

}  // namespace tb
