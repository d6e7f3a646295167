#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include <fstream>

#include "arena/arena.hpp"
#include "cli/bench/benches.hpp"
#include "cli/child_process.hpp"
#include "cli/crowd.hpp"
#include "cli/interrupt.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;

/// One process cannot draw more frames a second than this for all its clients together.
constexpr double most_frames_a_second = 12'000;

/// A process plays no more than this many, so that a large crowd can use what the server leaves of its core.
constexpr int largest_party = 384;

int parties_for(int players) { return (players + largest_party - 1) / largest_party; }

/// Each draws a frame, and so sends a packet, in every tick, if the process can manage that.
int play_clients(const tb::Address& server, const MatchSettings& settings, int party) {
  // So that they never keep the server waiting. If the system refuses, the measurement is only noisier.
  const sched_param none{};
  sched_setscheduler(0, SCHED_IDLE, &none);
  const int players = settings.max_players;
  const double fps = std::clamp<double>(most_frames_a_second / players, 16, settings.tick_rate);
  // A client works its simulated link once a frame. That wait is part of its ping.
  const tb::Duration wait = tb::from_seconds(0.5 / fps);
  Crowd crowd({server}, {}, {.timeout = longest_join}, static_cast<std::uint64_t>(1 + party), {});
  for (int i = party; i < players; i += parties_for(players)) {
    if (!crowd.add({bench_seat(i, players, wait)})) return 1;
  }
  crowd.run(fps, tb::Time::max());
  return 0;
}

/// What the process has in memory that no file backs, in bytes.
double private_memory() {
  double size = 0;
  double resident = 0;
  double shared = 0;
  std::ifstream("/proc/self/statm") >> size >> resident >> shared;
  return (resident - shared) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/// The dedicated server, as `serve` runs it.
class ServerBench {
 public:
  ServerBench(Match match, const BenchOptions& options) : match_(std::move(match)), options_(options) {}

  /// Returns the processor time of a tick, in microseconds.
  tb::Result<double> run(Summary& summary) {
    if (const auto loaded = levels_.unpack(match_.level); !loaded) return tb::fail(loaded.error());
    const double memory_before = private_memory();
    tb::Result<tb::Host> host = tb::resolve("127.0.0.1", 0).and_then([&](const tb::Address& address) {
      return tb::Host::create(match_.settings, {address});
    });
    if (!host) return tb::fail(host.error());
    if (tb::Result<> started = host->start(arena_, match_.level); !started) return tb::fail(started.error());
    arena_.apply(host->server(), match_.settings.rules);
    std::vector<ChildProcess> parties;
    for (int party = 0; party < parties_for(options_.players); ++party) {
      tb::Result<ChildProcess> started =
          ChildProcess::start([&] { return play_clients(host->address(), match_.settings, party); });
      if (!started) return tb::fail(started.error());
      parties.push_back(std::move(*started));
    }

    const tb::Time give_up_at = tb::monotonic_now() + longest_join;
    while (std::cmp_less(host->server().stats().clients_joined, options_.players) &&
           tb::monotonic_now() < give_up_at && !interrupted()) {
      serve_for(100ms, *host);
    }
    serve_for(options_.settling_time(), *host);
    const tb::ServerStats before = host->server().stats();
    const std::uint64_t deaths_before = arena_.deaths();
    const tb::Duration cpu_before = tb::process_cpu_time();
    serve_for(tb::from_seconds(options_.duration), *host);
    const tb::Duration cpu = tb::process_cpu_time() - cpu_before;
    const tb::ServerStats after = host->server().stats();

    const std::uint64_t ticks = after.ticks - before.ticks;
    const std::uint64_t due = ticks * static_cast<std::uint64_t>(options_.players);
    const std::uint64_t ran = after.commands.run - before.commands.run;
    if (ticks == 0 || ran * 100 < due * 90) {
      return tb::fail(fmt::format("no measurement: the clients gave {} of the {} commands due", ran, due),
                      tb::Error::Kind::system);
    }
    summary.add("players", after.clients_joined);
    summary.add("deaths", arena_.deaths() - deaths_before);
    summary.add("memory_bytes_per_player", (private_memory() - memory_before) / options_.players);
    summarise_match(host->server(), before, summary);
    return in_us(cpu) / static_cast<double>(ticks);
  }

 private:
  void serve_for(tb::Duration length, tb::Host& host) {
    for (const tb::Time end = tb::monotonic_now() + length;
         host.server().next_tick_at() <= end && !interrupted();) {
      host.tick();
      arena_.advance(host.server());
    }
  }

  Match match_;
  const BenchOptions& options_;
  arena::LevelCache levels_{arena::LevelCache::Navigation::without};
  arena::Arena arena_{levels_, {}};
};

}  // namespace

tb::Result<double> measure_server_us(const Match& match, const BenchOptions& options) {
  Summary unused;
  return ServerBench(match, options).run(unused);
}

tb::Result<> run_bench_server(const BenchOptions& options, Summary& summary) {
  const tb::Result<Match> match = options.prepare();
  if (!match) return tb::fail(match.error());
  double tick_us = 0;
  const auto measure = [&] {
    return ServerBench(*match, options).run(summary).map([&](double taken) { tick_us = taken; });
  };
  return options.beside_floor(*match, measure).map([&](double floor_us) {
    summary.add("tick_us", tick_us);
    summary.add("floor_us", floor_us);
    summary.add("ratio", tick_us / floor_us);
  });
}

}  // namespace cli
