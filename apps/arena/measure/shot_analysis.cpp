#include "arena/measure/shot_analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "arena/arena.hpp"

namespace arena {
namespace {

using Verdict = ShotReport::Verdict;

/// A refusal is noted at the end of its shot's tick, so a report waits for the commands of that tick.
constexpr std::size_t commands_to_wait = 2 * 2048;

/// From the nearest point of a capsule's axis to a ray of this range.
tb::Vec3 passing_offset(const tb::Hitbox& capsule, const tb::Ray& ray) {
  const tb::Vec3 centre = capsule.centre - ray.origin;
  const auto across = [&](tb::Vec3 vector) {
    return ray.range == 0 ? vector : vector - ray.direction * tb::dot(vector, ray.direction);
  };
  const tb::Vec3 reach = across(capsule.reach);
  const float share = -tb::dot(across(centre), reach) / std::max(1e-6F, tb::dot(reach, reach));
  const tb::Vec3 point = centre + capsule.reach * std::clamp(share, -1.F, 1.F);
  return ray.direction * (ray.range == 0 ? 0 : std::max(0.F, tb::dot(point, ray.direction))) - point;
}

void measure(ShotReport::Target& target, const tb::Hitbox& shape, const tb::Ray& ray) {
  const tb::Vec3 offset = passing_offset(shape, ray);
  const float gap = std::max(0.F, tb::length(offset) - shape.radius);
  if (gap >= target.gap) return;
  const tb::Vec3 right = tb::normalize(tb::cross(ray.direction, {0, 0, 1}));
  target.gap = gap;
  target.right = tb::dot(offset, right);
  target.up = tb::dot(offset, tb::cross(right, ray.direction));
}

std::string_view reason_of(Refusal::Reason reason) {
  constexpr std::array<std::string_view, 6> reasons{
      "the shooter was dead by then", "the victim had been behind cover for too long",
      "that life had ended",          "the victim was a teammate",
      "the match was over",           "the server vetoed it"};
  return reasons.at(static_cast<std::size_t>(reason));
}

std::string explain_verdict(const ShotReport& shot) {
  if (shot.targets.empty()) return "missed: nobody was in the frame";
  const ShotReport::Target& target = shot.targets.front();
  const bool is_bolt = spec_of(shot.weapon).bolt.has_value();
  std::string hit = is_bolt ? "hit " + target.name
                            : fmt::format("hit {} at {:.0f} units{}", target.name, target.distance,
                                          shot.pellets > 1 ? fmt::format(", with {} of {} pellets",
                                                                         shot.pellets_hit, shot.pellets)
                                                           : "");
  switch (shot.verdict) {
    case Verdict::hit: return hit;
    case Verdict::refused:
      return fmt::format("{}, but was refused: {}", hit,
                         reason_of(shot.refusal.value_or(Refusal::Reason::vetoed)));
    case Verdict::wall:
      return fmt::format("was on {} at {:.0f} units, but met a wall at {:.0f}", target.name, target.distance,
                         shot.wall_distance);
    case Verdict::out_of_range:
      return fmt::format("was on {} at {:.0f} units, but reaches only {:.0f}", target.name, target.distance,
                         shot.ray.range);
    case Verdict::miss: break;
  }
  if (is_bolt) return fmt::format("ended {:.1f} units from {}", target.gap, target.name);
  const bool is_sideways = std::abs(target.right) > std::abs(target.up);
  return fmt::format("missed {} by {:.1f} units, {}", target.name, target.gap,
                     is_sideways ? (target.right > 0 ? "to the right" : "to the left")
                                 : (target.up > 0 ? "above" : "below"));
}

class Examiner {
 public:
  explicit Examiner(const tb::Demo& demo) : demo_(demo) {}

  tb::Result<ShotAnalysis> run(const std::function<bool(const ShotReport&)>& take) {
    tb::Result<tb::Replay> replay = tb::Replay::open(demo_, arena_);
    if (!replay) return tb::fail(replay.error());
    totals_.changes.assign(replay->changes().begin(), replay->changes().end());
    for (bool goes_on = true; goes_on; ++commands_) {
      rays_.clear();
      const tb::Result<bool> ran = replay->next();
      if (!ran) return tb::fail(ran.error());
      for (const auto [from, refusal] : replay->messages<Refusal>()) apply(refusal);
      goes_on = *ran;
      if (goes_on) examine_command(*replay);
      for (; !waiting_.empty() && (!goes_on || commands_ - waiting_.front().first > commands_to_wait);
           waiting_.pop_front()) {
        if (waiting_.front().second.verdict == Verdict::hit) ++totals_.hits;
        if (!take(waiting_.front().second)) return totals_;
      }
    }
    return totals_;
  }

 private:
  void examine_command(const tb::Replay& replay) {
    const tb::Replay::Command& command = replay.command();
    names_[command.player.client.seat] = command.player.name;
    if (command.is_whole && !command.agrees) ++totals_.disagreements;
    const Shot* fired = replay.events<Shot>().first();
    auto blast = replay.events<Blast>().begin();
    for (std::span<const tb::ShotRecord> rest = rays_; !rest.empty();) {
      const bool is_instant = fired != nullptr && !spec_of(fired->weapon).bolt &&
                              rest[0].shot == tb::CapturedShot::id_of(command.tick, 0);
      if (!is_instant && blast == replay.events<Blast>().end()) return;
      const Weapon weapon = is_instant ? fired->weapon : (*blast).value.weapon;
      if (!is_instant) ++blast;
      const std::size_t count = is_instant ? std::min(rest.size(), spec_of(weapon).pellets) : 1;
      waiting_.emplace_back(commands_, report(replay, weapon, rest.first(count)));
      rest = rest.subspan(count);
    }
  }

  ShotReport report(const tb::Replay& replay, Weapon weapon, std::span<const tb::ShotRecord> rays) {
    const tb::View view = replay.view();
    ShotReport shot;
    shot.number = ++totals_.shots;
    shot.command = replay.command();
    shot.time = demo_.time_of(tb::Moment::at(shot.command.tick));
    shot.weapon = weapon;
    shot.view_age = shot.time - demo_.time_of(view.time());
    shot.ray = rays[0].ray;
    shot.pellets = rays.size();
    shot.pellets_hit = static_cast<std::size_t>(
        std::ranges::count_if(rays, [](const auto& ray) { return ray.hit.has_value(); }));
    for (const auto [id, player] : view.all<Player>()) {
      if (player.alive && view.owner(id) != view.viewer())
        shot.targets.push_back(describe(id, player, view, weapon, rays));
    }
    std::ranges::sort(shot.targets, {}, [](const ShotReport::Target& one) {
      return std::tuple(!one.is_hit, one.gap, one.distance);
    });
    shot.verdict = shot.pellets_hit > 0 ? Verdict::hit : Verdict::miss;
    if (shot.verdict == Verdict::miss && !spec_of(weapon).bolt) find_obstacle(shot, view, rays);
    return shot;
  }

  ShotReport::Target describe(tb::EntityId id, const Player& player, const tb::View& view, Weapon weapon,
                              std::span<const tb::ShotRecord> rays) {
    ShotReport::Target target{number_of(id, view),
                              {},
                              player.body.origin,
                              tb::distance(player.body.origin, rays[0].ray.origin),
                              INFINITY};
    const tb::ClientId owner = view.owner(id);
    target.name = owner ? plain_text(names_[owner.seat].view()) : "";
    if (target.name.empty()) target.name = fmt::format("{} {}", owner ? "seat" : "target", target.id);
    tb::Hitboxes hitboxes;
    hitboxes_of(player, hitboxes);
    for (const tb::ShotRecord& record : rays) {
      target.is_hit = target.is_hit || record.hit == target.id;
      const tb::Ray ray{record.ray.origin, record.ray.direction, spec_of(weapon).bolt ? 0 : record.ray.range};
      for (const tb::Hitbox& shape : hitboxes.shapes()) measure(target, shape, ray);
    }
    return target;
  }

  void find_obstacle(ShotReport& shot, const tb::View& view, std::span<const tb::ShotRecord> rays) const {
    for (const tb::ShotRecord& record : rays) {
      const tb::Hit unhindered = view.raycast({record.ray.origin, record.ray.direction, 4 * world_limit});
      if (!unhindered.entity) continue;
      shot.wall_distance = view.raycast(record.ray, world_in(view, *arena_.level())).distance;
      shot.verdict = shot.wall_distance < record.ray.range ? Verdict::wall : Verdict::out_of_range;
      std::stable_partition(shot.targets.begin(), shot.targets.end(),
                            [&](const auto& one) { return one.id == number_of(unhindered.entity, view); });
      return;
    }
  }

  void apply(const Refusal& refusal) {
    for (auto& [ran_at, shot] : waiting_) {
      const bool is_it = shot.command.player.client == refusal.shooter && shot.command.tick == refusal.tick;
      if (!is_it || shot.verdict != Verdict::hit) continue;
      shot.verdict = Verdict::refused;
      shot.refusal = refusal.reason;
      std::stable_partition(shot.targets.begin(), shot.targets.end(),
                            [&](const auto& one) { return one.is_hit && one.id == refusal.victim.seat; });
    }
  }

  const tb::Demo& demo_;
  std::vector<tb::ShotRecord> rays_;  ///< Of the last command.
  LevelCache levels_{Navigation::without};
  Arena arena_{levels_, {.shots = [this](const tb::ShotRecord& ray) { rays_.push_back(ray); }}};
  std::map<std::uint16_t, tb::PlayerName> names_;
  std::deque<std::pair<std::size_t, ShotReport>> waiting_;  ///< Each with the count of commands before it.
  std::size_t commands_ = 0;
  ShotAnalysis totals_;
};

}  // namespace

tb::Result<ShotAnalysis> analyse_shots(const tb::Demo& demo,
                                       const std::function<bool(const ShotReport&)>& take) {
  return Examiner(demo).run(take);
}

std::string_view name_of(ShotReport::Verdict verdict) {
  constexpr std::array<std::string_view, 5> names{"hit", "refused", "wall", "out_of_range", "miss"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string explain(const ShotReport& shot) {
  std::string text = explain_verdict(shot);
  if (shot.command.clamped)
    text += "; clamped: the client claimed a view past the limits, and the nearest allowed was tested";
  if (!shot.command.is_whole) return text + "; not to be trusted: its view is from before the recording";
  if (!shot.command.agrees) return text + "; not to be trusted: the match recorded another outcome";
  return text;
}

}  // namespace arena
