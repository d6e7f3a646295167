#include "pilots.hpp"

#include <cmath>

#include "axes.hpp"
#include "skeleton.hpp"

namespace tactical {

void Defender::before_frame(tb::Client& client, tb::Time now) {
  if (now >= next_change_) {
    next_change_ = now + tb::from_seconds(random_.between(0.1F, 0.3F));
    input_ = {.aim = {random_.between(-20, 20), random_.between(150, 210)},
              .lean = random_.chance(0.5) ? 1.F : -1.F,
              .crouch = !input_.crouch};
  }
  client.input(input_);
}

void Attacker::after_frame(tb::Client& client, tb::Time /*now*/) {
  const tb::View view = client.view();
  const auto* me = view.self<Soldier>();
  for (const auto [id, target] : view.all<Soldier>()) {
    if (me == nullptr || &target == me) continue;
    // Taken from the frame itself, with no help from the step.
    frames_[client.frame()] = {game_.shoot(view, client.look<Input>().aim), target};
    patrol(*me);
    aim(*me, target);
  }
  for (const auto [event, shot] : client.events<Shot>()) {
    if (event.confirmed()) judge(frames_.at(event.frame), shot);
  }
}

void Attacker::judge(const Frame& frame, const Shot& verdict) {
  const auto is_part_way = [](float amount) { return std::abs(amount) > 0 && std::abs(amount) < 1; };
  const Shot& seen = frame.under_crosshair;
  const bool headshot = seen.part == tb::Part::head;
  ++tally.shots;
  tally.headshots += headshot;
  tally.mid_pose += headshot && is_part_way(frame.target.crouch) && is_part_way(frame.target.lean);
  tally.disagreements += seen.victim != verdict.victim || seen.part != verdict.part;
  tally.in_door += std::abs(verdict.end.z) < 0.1F && std::abs(verdict.end.x) < 0.7F;
  tally.inexact += seen.end != verdict.end;
}

void Attacker::patrol(const Soldier& me) {
  if (me.feet.z > 5) input_.forward = 1;
  if (me.feet.z < -6) input_.forward = -1;
  input_.side = std::abs(me.feet.x) > 0.2F ? -me.feet.x : 0;

  const bool stopped = std::abs(me.feet.z) < 0.4F && std::abs(me.feet.z - last_drawn_.feet.z) < 0.01F;
  tally.stops += stopped && !input_.use;
  input_.use = stopped || (input_.use && std::abs(me.feet.z) < 1);

  tally.passages += (me.feet.z < 0) != (last_drawn_.feet.z < 0);
  tally.dashes += me.dash_ends > last_drawn_.dash_ends;
  last_drawn_ = me;
}

/// Anywhere on the head and just around it, so that many shots graze.
void Attacker::aim(const Soldier& me, const Soldier& target) {
  const tb::Vec3 spread{random_.between(-0.1F, 0.1F), random_.between(-0.1F, 0.1F), 0};
  input_.fire = input_.aim != tb::Angles{};  // A shot goes where the last frame looked, so aim first.
  input_.aim = aim_along(eye_of(target) + spread - eye_of(me));
}

}  // namespace tactical
