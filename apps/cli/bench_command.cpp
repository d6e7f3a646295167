#include <fmt/format.h>

#include "arena/trial.hpp"
#include "cli/benches.hpp"
#include "cli/child_process.hpp"
#include "cli/commands.hpp"
#include "cli/crowd.hpp"
#include "cli/floor.hpp"
#include "cli/interrupt.hpp"
#include "cli/serve_loop.hpp"

namespace cli {
namespace {

struct BenchOptions {
  MatchOptions match;
  int players = 64;
  double duration = 5;
};

using namespace std::chrono_literals;

constexpr tb::Duration longest_join = 60s;
constexpr tb::Duration settling_time = 2s;

/// Pings from 20 to 140 ms with 1% loss, and a frame and a packet for each tick, as the floor has.
int play_clients(const tb::Address& server, int players, int tick_rate) {
  Crowd crowd({.server = server, .packet_rate = std::max(60, tick_rate)}, 1, {});
  for (int i = 0; i < players; ++i) {
    const tb::Duration ping = 20ms + tb::Duration{120ms} * i / std::max(1, players - 1);
    if (!crowd.add({tb::Seat::with(ping, {}, 0.01), arena::weapon_for(static_cast<std::size_t>(i))}))
      return 1;
  }
  crowd.run(tick_rate, tb::Time::max());
  return 0;
}

void serve_for(tb::Duration length, tb::Server& server, tb::UdpSocket& socket) {
  for (const tb::Time end = tb::monotonic_now() + length; server.next_tick_at() <= end && !interrupted();) {
    serve_tick(server, socket);
  }
}

struct Measurement {
  double tick_us = 0;
  tb::ServerStats before, after;
  std::uint64_t rays = 0;
};

tb::Result<Measurement> measure_server(const Match& match, int players, tb::Duration duration) {
  tb::Result<tb::UdpSocket> socket = tb::resolve("127.0.0.1", 0).and_then(tb::UdpSocket::bind);
  if (!socket) return tb::fail(socket.error());
  Measurement measured;
  arena::LevelCache levels(arena::LevelCache::Navigation::without);
  arena::Arena arena(levels, {.shots = [&](const tb::ShotRecord& /*ray*/) { ++measured.rays; }});
  tb::Result<tb::Server> server =
      tb::Server::create(arena, match.settings.server_config(), tb::monotonic_now(), match.level);
  if (!server) return tb::fail(server.error());
  const tb::Result<ChildProcess> clients =
      ChildProcess::start([&] { return play_clients(socket->address(), players, match.settings.tick_rate); });
  if (!clients) return tb::fail(clients.error());

  const tb::Time give_up_at = tb::monotonic_now() + longest_join;
  while (std::cmp_less(server->stats().clients_joined, players) && tb::monotonic_now() < give_up_at &&
         !interrupted()) {
    serve_for(100ms, *server, *socket);
  }
  serve_for(settling_time, *server, *socket);

  measured.rays = 0;
  measured.before = server->stats();
  const tb::Duration cpu_before = tb::process_cpu_time();
  serve_for(duration, *server, *socket);
  const tb::Duration cpu = tb::process_cpu_time() - cpu_before;
  measured.after = server->stats();

  const std::uint64_t ticks = measured.after.ticks - measured.before.ticks;
  const std::uint64_t due = ticks * static_cast<std::uint64_t>(players);
  const std::uint64_t run = measured.after.commands.run - measured.before.commands.run;
  if (ticks == 0 || run * 100 < due * 90) {
    return tb::fail(fmt::format("no measurement: the clients gave {} of the {} commands due", run, due),
                    tb::Error::Kind::system);
  }
  measured.tick_us = tb::to_seconds(cpu) * 1e6 / static_cast<double>(ticks);
  return measured;
}

tb::Result<> bench_server(const BenchOptions& options, Summary& summary) {
  tb::Result<Match> match = Match::prepare(options.match);
  if (!match) return tb::fail(match.error());
  match->settings.max_players = options.players;
  const tb::Duration duration = tb::from_seconds(options.duration);

  // The floor is measured on both sides of the server, since a shared machine's speed drifts.
  const auto measure_floor = [&] {
    log("measuring the floor");
    return measure_floor_us(options.players, match->settings.tick_rate, duration / 2);
  };
  const tb::Result<double> floor_before = measure_floor();
  if (!floor_before) return tb::fail(floor_before.error());
  catch_interrupts();
  log("measuring the server");
  const tb::Result<Measurement> measured = measure_server(*match, options.players, duration);
  if (!measured) return tb::fail(measured.error());
  const tb::Result<double> floor_after = interrupted() ? floor_before : measure_floor();
  if (!floor_after) return tb::fail(floor_after.error());
  const double floor_us = (*floor_before + *floor_after) / 2;

  const auto& [tick_us, before, after, rays] = *measured;
  summary.add("players", after.clients_joined);
  summary.add("tick_us", tick_us);
  summary.add("floor_us", floor_us);
  summary.add("ratio", tick_us / floor_us);
  summary.add("ticks", after.ticks - before.ticks);
  summary.add("commands_run", after.commands.run - before.commands.run);
  summary.add("shots", rays);
  summary.add_traffic(after.traffic.bytes_sent - before.traffic.bytes_sent,
                      after.traffic.bytes_received - before.traffic.bytes_received,
                      std::max(after.traffic.largest_sent, after.traffic.largest_received),
                      after.client_time - before.client_time);
  return {};
}

}  // namespace

void add_bench(const Command& program) {
  auto& options = program.keep<BenchOptions>();
  const Command bench = program.add("bench", "Measures speed against a baseline");
add_bench_codec(bench);
  const Command command = bench.add("server", "Processor time a tick over real UDP, beside the floor",
                                    [&](Summary& summary) { return bench_server(options, summary); });
  command.number({"--players", "N", "Real clients, in another process"}, {1, 2048}, options.players);
  command.number({"--duration", "SECONDS", "Of each of the two measurements"}, {0.1, 3600}, options.duration);
  options.match.add_flags(command);
  command.json_flag();
}

}  // namespace cli
