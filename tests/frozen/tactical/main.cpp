// Plays one match at 200 ms and 10% loss under each kind of rewinding, and compares the attacker's screen
// with the server.

#include <cstdio>

#include "pilots.hpp"

using namespace std::chrono_literals;

namespace {

struct Outcome : tactical::Attacker::Tally {
  int server_headshots = 0;
  int corrections = 0;
};

Outcome play(const char* name, tb::Rewind rewind) {
  tactical::Breach judge;
  tactical::Attacker attacker;
  tactical::Defender defender;
  tb::Lab lab = tb::Lab::create(judge, {.snapshot_rate = 32, .rewind = rewind}).value();
  const tb::Seat seat = tb::Seat::with(200ms, 20ms, 0.1);
  lab.add(attacker, seat).value();
  lab.run_until_playing();  // So that the attacker has the first seat.
  lab.add(defender, seat).value();
  lab.run(120s);
  lab.finish();

  Outcome got{attacker.tally, judge.headshots};
  for (const tb::ClientStats& client : lab.results().clients)
    got.corrections += static_cast<int>(client.corrections);
  std::printf(
      "%-8s %d shots, %d in dispute, %d inexact; headshots: %d on screen (%d mid-pose), %d on the server\n"
      "%-8s %d dashes, %d stops at the door, %d passages, %d shots into it; %d corrections\n",
      name, got.shots, got.disagreements, got.inexact, got.headshots, got.mid_pose, got.server_headshots, "",
      got.dashes, got.stops, got.passages, got.in_door, got.corrections);
  return got;
}

}  // namespace

int main() {
  const Outcome exact = play("exact", tb::Rewind::exact);
  const Outcome classic = play("classic", tb::Rewind::classic);
  const Outcome off = play("off", tb::Rewind::off);

  const bool agrees = exact.disagreements == 0 && exact.inexact == 0 && exact.corrections == 0 &&
                      exact.headshots == exact.server_headshots;
  const bool was_busy = exact.mid_pose > 300 && exact.dashes > 100 && exact.stops > 20 &&
                        exact.passages > 20 && exact.in_door > 20;
  const bool was_hard = classic.disagreements > 0 && off.disagreements > 300;
  return agrees && was_busy && was_hard ? 0 : 1;
}
