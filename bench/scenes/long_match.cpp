// Writes the inspector's page for an hour of play, by repeating the records of a short demo. The lab would
// take hours to play so long with many players. Usage: long_match DEMO PAGE.html

#include <chrono>
#include <cstdio>
#include <fstream>

#include "inspector/page.hpp"

namespace {

using namespace std::chrono_literals;

/// Passes the records of `visitor` on as if they had been made `delay` ticks later.
tb::TraceVisitor delayed(const tb::TraceVisitor& visitor, std::int64_t delay) {
  const auto with_later_tick = [delay](const auto& pass_on) {
    return [delay, &pass_on](auto record) {
      record.tick = record.tick + delay;
      pass_on(record);
    };
  };
  return {.ray = with_later_tick(visitor.ray),
          .correction =
              [delay, &visitor](tb::TracedCorrection correction) {
                correction.since = correction.since + delay;
                correction.until = correction.until + delay;
                visitor.correction(correction);
              },
          .cause = with_later_tick(visitor.cause),
          .link = with_later_tick(visitor.link)};
}

tb::Result<inspector::Findings> inspect_for_an_hour(const tb::Demo& demo) {
  if (demo.length() < 1s) return tb::fail("the demo is shorter than a second");
  inspector::Inspection inspection(demo.rate());
  const tb::TraceVisitor visitor = inspection.visitor();
  tb::Duration length{};
  for (; length < 1h; length += demo.length()) {
    const std::int64_t delay = demo.rate().ticks_in(length);
    const tb::Result<> read = demo.read_trace(delay == 0 ? visitor : delayed(visitor, delay));
    if (!read) return tb::fail(read.error());
  }
  return std::move(inspection).finish(length);
}

int fail_with(const std::string& reason) { return std::fputs((reason + "\n").c_str(), stderr) < 0 ? 1 : 2; }

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return fail_with("usage: long_match DEMO PAGE.html");
  const auto began = std::chrono::steady_clock::now();
  const tb::Result<inspector::Findings> findings = tb::Demo::open(arguments[1]).and_then(inspect_for_an_hour);
  if (!findings) return fail_with(findings.error().message);

  std::ofstream page(arguments[2], std::ios::binary);
  write_page(*findings, "An hour", [&](std::string_view text) { page << text; });
  if (!page.flush()) return fail_with(std::string("cannot write ") + arguments[2]);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
  std::printf("%zu players, %.0f shots, %.0f MB, written in %.1f s\n", findings->players.size(),
              static_cast<double>(findings->shots.tested), static_cast<double>(page.tellp()) / 1e6,
              taken.count());
}
