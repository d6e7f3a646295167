#include "cli/bench/benches.hpp"

#include "arena/level/town.hpp"
#include "cli/bench/floor.hpp"
#include "cli/interrupt.hpp"

namespace cli {

using namespace std::chrono_literals;

tb::Result<Match> BenchOptions::prepare() const {
  if (town && !match.map.empty()) return tb::fail("--town and --map cannot both be given");
  tb::Result<Match> prepared = Match::prepare(match, MatchSettings::for_serving());
  if (!prepared) return prepared;
  prepared->settings.max_players = players;
  if (!town) return prepared;
  return MapText{"town", arena::town_map(players)}
      .pack(prepared->settings.rules)
      .map([&](std::vector<std::uint8_t>&& level) {
        return Match{prepared->settings, std::move(level)};
      });
}

tb::Duration BenchOptions::settling_time() const {
  return std::min<tb::Duration>(10s, 1s + 2 * tb::from_seconds(duration));
}

tb::Result<double> BenchOptions::beside_floor(const Match& prepared,
                                              const std::function<tb::Result<>()>& measure) const {
  const auto measure_floor = [&] {
    log("measuring the floor");
    return measure_floor_us(players, prepared.settings.tick_rate, tb::from_seconds(duration / 2));
  };
  const tb::Result<double> before = measure_floor();
  if (!before) return tb::fail(before.error());
  catch_interrupts();
  log("measuring the match");
  if (const tb::Result<> measured = measure(); !measured) return tb::fail(measured.error());
  return (interrupted() ? before : measure_floor()).map([&](double after) { return (*before + after) / 2; });
}

tb::Seat bench_seat(int player, int players, tb::Duration sooner_by) {
  const tb::Duration ping = 20ms + tb::Duration{120ms} * player / std::max(1, players - 1);
  return tb::Seat::with(std::max(tb::Duration{}, ping - sooner_by), {}, 0.01);
}

void summarise_match(tb::Server& server, const tb::ServerStats& before, Summary& summary) {
  double ping_ms = 0;
  double players_sent = 0;
  for (const tb::ClientId client : server.clients()) {
    ping_ms += tb::to_seconds(server.info(client).link.round_trip) * 1e3;
    for (const auto [id, player] : server.all<arena::Player>())
      players_sent += server.owner(id) != client && server.is_sent(id, client) ? 1 : 0;
  }
  const tb::ServerStats now = server.stats();
  const tb::Duration client_time = now.client_time - before.client_time;
  const auto players = static_cast<double>(now.clients_joined);
  summary.add("ticks", now.ticks - before.ticks);
  summary.add("commands_run", now.commands.run - before.commands.run);
  summary.add("shots", now.commands.rewound - before.commands.rewound);
  summary.add("ping_ms", ping_ms / players);
  summary.add("players_sent_mean", players_sent / players);
  summary.add_traffic(now.traffic.bytes_sent - before.traffic.bytes_sent,
                      now.traffic.bytes_received - before.traffic.bytes_received,
                      std::max(now.traffic.largest_sent, now.traffic.largest_received), client_time);
}

}  // namespace cli
