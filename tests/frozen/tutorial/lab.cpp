#include <cstdio>
#include <tickback/step_check.hpp>

#include "shooter.hpp"

using namespace std::chrono_literals;

void play(const char* title, tb::Rewind rewind) {
  ShootingRange judge;
  ShootingRange twin;
  tb::StepCheck check(judge, twin);
  Shooter shooter;

  tb::Lab lab = tb::Lab::create(check, {.rewind = rewind}).value();
  lab.add(shooter, tb::Seat::with(200ms, 20ms, 0.1)).value();  // Ping, jitter and loss.
  lab.run(10s);
  lab.finish();

  std::printf("%s: %d hits on screen, %d on the server\n", title, shooter.hits, judge.hits);
  for (const tb::StepFault& fault : check.findings().faults) std::puts(to_string(fault).c_str());
}

int main() {
  play("Without lag compensation", tb::Rewind::off);
  play("With it", tb::Rewind::exact);
}
