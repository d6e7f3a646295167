#include <algorithm>

#include "cli/bench/virtual_match.hpp"
#include "cli/interrupt.hpp"

namespace cli {

tb::Result<> run_bench_tick(const BenchOptions& options, Summary& summary) {
  const tb::Result<Match> match = options.prepare();
  if (!match) return tb::fail(match.error());
  catch_interrupts();
  VirtualMatch bench(*match, arena::Weapon::machinegun);
  if (const auto started = bench.start(); !started) return tb::fail(started.error());
  bench.run(options.settling_time());
  const tb::ServerStats before = bench.server().stats();
  VirtualMatch::Costs costs = bench.run(tb::from_seconds(options.duration));
  const tb::ServerStats after = bench.server().stats();

  std::ranges::sort(costs.ticks);
  summary.add("players", after.clients_joined);
  summary.add("tick_us", costs.tick_us());
  summary.add("tick_p99_us", in_us(costs.ticks[costs.ticks.size() * 99 / 100]));
  summary.add("frame_us", costs.frame_us(options.players));
  summarise_match(bench.server(), before, summary);
  return {};
}

}  // namespace cli
