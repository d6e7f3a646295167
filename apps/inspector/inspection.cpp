#include "inspector/inspection.hpp"

#include <algorithm>
#include <bit>

namespace inspector {
namespace {

using namespace std::chrono_literals;
using Side = tb::TracedRay::Side;

constexpr unsigned shot_record = 0, correction_record = 1;
/// No command waits this long to be run, or to be corrected.
constexpr tb::Duration longest_wait = 10s;
constexpr std::size_t most_listed_differences = 1000;
/// A demo may come from anywhere, and its times must not be able to ask for all the memory.
constexpr std::int64_t longest_gap_in_seconds = 16;

std::uint16_t in_16_bits(double value) {
  return value > 0 ? static_cast<std::uint16_t>(std::min(value + 0.5, 65535.0)) : 0;
}

}  // namespace

tb::TraceVisitor Inspection::visitor() {
  return {.level = [this](tb::Tick tick, std::span<const tb::Vec3> corners) { add_level(tick, corners); },
          .player = [this](const tb::TracedPlayer& player) { add_player(player); },
          .ray = [this](const tb::TracedRay& ray) { add_ray(ray); },
          .correction = [this](const tb::TracedCorrection& correction) { add_correction(correction); },
          .cause = [this](const tb::TracedCause& cause) { add_cause(cause); },
          .link = [this](const tb::TracedLink& link) { add_link(link); },
          .traffic = [this](const tb::TracedTraffic& traffic) { findings_.traffic = traffic; }};
}

Findings Inspection::finish(tb::Duration length) && {
  // A recording that stops in play has shots on their way to the server, which say nothing.
  const tb::Tick last_second = start_.value_or(tb::Tick{}) + rate_.ticks_in(length - 1s);
  std::erase_if(waiting_, [&](const auto& entry) {
    const End& end = entry.second;
    // When an impact came is known only to within a second.
    const bool is_recent =
        end.ray.kind == tb::ShotKind::ray ? end.ray.tick > last_second : end.came_at > last_second - rate_.hz;
    return end.ray.side == Side::client && is_recent;
  });
  give_up_waiting(tb::Tick{INT64_MAX});
  findings_.length = length / 1ms;
  std::ranges::sort(findings_.shots.differences);
  return std::move(findings_);
}

std::int64_t Inspection::time_of(tb::Tick tick) const {
  return std::max<std::int64_t>(0, tick - start_.value_or(tick)) * 1000 / rate_.hz;
}

std::size_t Inspection::player_in(tb::ClientId client) {
  if (!seats_[client].player) add_player({{}, client, {}});
  return seats_[client].player.value_or(0);
}

BlockWriter& Inspection::begin_record(unsigned kind, tb::Tick tick, std::size_t player) {
  const std::int64_t time = time_of(tick);
  BlockWriter& out = findings_.blocks[time / block_milliseconds];
  out.number(static_cast<std::uint64_t>(time % block_milliseconds) * 2 + kind);
  out.number(player);
  return out;
}

void Inspection::add_level(tb::Tick tick, std::span<const tb::Vec3> corners) {
  if (!start_) start_ = tick;
  now_ = std::max(now_, tick);
  Findings::Level& level = findings_.levels.emplace_back(Findings::Level{time_of(tick), {}});
  for (const tb::Vec3 corner : corners) {
    for (const float part : {corner.x, corner.y, corner.z}) level.corners.real(part);
  }
}

void Inspection::add_player(const tb::TracedPlayer& player) {
  const std::string name = player.name.view().empty() ? "Player " + std::to_string(player.client.seat)
                                                      : std::string(player.name.view());
  // A player is announced again with each level, and each change of team.
  std::optional<std::size_t>& number = seats_[player.client].player;
  if (number && findings_.players[*number].name == name) return;
  number = findings_.players.size();
  findings_.players.push_back({name});
}

void Inspection::add_ray(const tb::TracedRay& ray) {
  findings_.is_of_a_lab = findings_.is_of_a_lab || (ray.side == Side::client && !ray.is_reported);
  if (ray.side == Side::server) now_ = std::max(now_, ray.tick);
  End end{ray, player_in(ray.shooter), {}, now_};
  for (const tb::TracedRay::Target& target : ray.targets)
    end.owners.push_back(target.owner ? 1 + player_in(target.owner) : 0);
  const Key key{ray.tick, ray.shooter, ray.number};
  const auto other = waiting_.find(key);
  if (other == waiting_.end()) {
    waiting_.emplace(key, std::move(end));
    arrivals_.emplace_back(now_, key);
  } else if (other->second.ray.side != ray.side) {
    ray.side == Side::client ? add_shot(&end, &other->second) : add_shot(&other->second, &end);
    waiting_.erase(other);
  }
  give_up_waiting(now_ - rate_.ticks_in(longest_wait));
}

void Inspection::give_up_waiting(tb::Tick before) {
  for (; !arrivals_.empty() && arrivals_.front().first < before; arrivals_.pop_front()) {
    const auto oldest = waiting_.extract(arrivals_.front().second);
    if (oldest.empty()) continue;
    const End* end = &oldest.mapped();
    end->ray.side == Side::client ? add_shot(end, nullptr) : add_shot(nullptr, end);
  }
}

void Inspection::count(const tb::TracedRay& ray, Outcome outcome) {
  Findings::Shots& shots = findings_.shots;
  const bool differed = outcome == Outcome::differed || outcome == Outcome::server_only;
  if (outcome == Outcome::cancelled) {
    ++shots.cancelled;
  } else if (ray.kind == tb::ShotKind::caught_up) {
    ++shots.dodgeable;
    if (differed) ++shots.dodgeable_differed;
  } else {
    ++shots.tested;
    if (ray.hit.entity) ++shots.hits;
    if (ray.clamped) ++shots.clamped;
    if (outcome == Outcome::unpaired) ++shots.unreported;
    if (outcome == Outcome::unpaired && ray.hit.entity) ++shots.unreported_hits;
    if (!differed) return;
    ++shots.differed;
    if (outcome == Outcome::server_only) ++shots.server_only;
    if (ray.clamped) ++shots.differed_clamped;
    if (shots.differences.size() < most_listed_differences) shots.differences.push_back(time_of(ray.tick));
  }
}

/// A report says only where its target was, so the server's hitboxes are moved there.
Inspection::End Inspection::with_hitboxes(End reported, const End& tested) {
  std::vector<tb::TracedRay::Target>& targets = reported.ray.targets;
  if (targets.empty() || tested.ray.targets.empty()) return reported;
  const tb::TracedRay::Target& known = tested.ray.targets[0];
  if (targets[0].entity != known.entity || targets[0].hitboxes.empty() || known.hitboxes.empty())
    return reported;
  const tb::Vec3 shift = targets[0].hitboxes[0].centre - known.hitboxes[0].centre;
  targets = tested.ray.targets;
  reported.owners = tested.owners;
  for (tb::Hitbox& hitbox : targets[0].hitboxes) hitbox.centre += shift;
  return reported;
}

void Inspection::add_shot(const End* drawn, const End* tested) {
  const End& either = tested != nullptr ? *tested : *drawn;
  Outcome outcome = findings_.is_of_a_lab ? Outcome::server_only : Outcome::unpaired;
  if (tested == nullptr) outcome = Outcome::cancelled;
  if (tested != nullptr && drawn != nullptr) {
    const tb::Hit &seen = drawn->ray.hit, &hit = tested->ray.hit;
    outcome = seen.entity == hit.entity && seen.part == hit.part ? Outcome::agreed : Outcome::differed;
  }

  count(either.ray, outcome);

  BlockWriter first, second;
  first.ray(either.ray, either.owners, findings_.names);
  if (tested != nullptr && drawn != nullptr) {
    const auto write = [&](const End& shown) { second.ray(shown.ray, shown.owners, findings_.names); };
    drawn->ray.is_reported ? write(with_hitboxes(*drawn, *tested)) : write(*drawn);
  }
  // As a rule the two ends are the same, and are stored once.
  if (second.bytes == first.bytes) second.bytes.clear();
  BlockWriter& out = begin_record(shot_record, either.ray.tick, either.shooter);
  out.number(static_cast<unsigned>(either.ray.kind) * 32 + static_cast<unsigned>(outcome) * 4 +
             (either.ray.clamped ? 2U : 0U) + (second.bytes.empty() ? 0U : 1U));
  out.number(static_cast<std::uint64_t>(either.ray.view_age / 1ms));
  out.bytes += first.bytes + second.bytes;
}

void Inspection::add_cause(const tb::TracedCause& cause) {
  std::deque<tb::TracedCause>& causes = seats_[cause.client].causes;
  const std::int64_t wait = rate_.ticks_in(longest_wait);
  causes.push_back(cause);
  while (causes.front().tick < cause.tick - wait ||
         std::cmp_greater(causes.size(), wait * std::int64_t{cause_count}))
    causes.pop_front();
}

void Inspection::add_correction(const tb::TracedCorrection& correction) {
  unsigned causes = 0;
  const std::deque<tb::TracedCause>& known = seats_[correction.client].causes;
  for (auto cause = known.rbegin(); cause != known.rend() && cause->tick >= correction.since; ++cause) {
    if (cause->tick <= correction.until) causes |= 1U << static_cast<unsigned>(cause->kind);
  }
  Findings::Field& field = findings_.fields[tb::without_indices(correction.field)];
  if (field.corrections++ == 0) field.first = time_of(correction.until);
  ++field.by_cause.at(causes == 0 ? cause_count : static_cast<std::size_t>(std::countr_zero(causes)));

  BlockWriter& out = begin_record(correction_record, correction.until, player_in(correction.client));
  out.number(findings_.names.number_of(correction.field));
  out.number(causes);
  out.text(correction.predicted);
  out.text(correction.actual);
}

void Inspection::add_link(const tb::TracedLink& link) {
  now_ = std::max(now_, link.tick);
  const std::int64_t second = time_of(link.tick) / 1000;
  const Findings::Player& before = findings_.players[player_in(link.client)];
  const std::int64_t gap = second - before.first_second - std::ssize(before.seconds);
  if (!before.seconds.empty() && gap > longest_gap_in_seconds) {
    seats_[link.client].player = findings_.players.size();
    findings_.players.push_back({std::string(before.name)});
  }
  Findings::Player& player = findings_.players[player_in(link.client)];
  if (player.seconds.empty()) player.first_second = second;
  if (second < player.first_second + std::ssize(player.seconds)) return;
  player.seconds.resize(static_cast<std::size_t>(second - player.first_second + 1));
  const std::uint64_t earlier = std::exchange(player.corrections, link.corrections);
  player.seconds.back() = {in_16_bits(tb::to_seconds(link.round_trip) * 1000),
                           in_16_bits(tb::to_seconds(link.view_age - link.round_trip) * 1000),
                           in_16_bits(std::max(link.loss_down, link.loss_up) * 1000.0),
                           in_16_bits(player.seconds.size() > 1 && link.corrections > earlier
                                          ? static_cast<double>(link.corrections - earlier)
                                          : 0)};
}

tb::Result<Findings> inspect(const tb::Demo& demo) {
  Inspection inspection(demo.rate());
  if (tb::Result<> read = demo.read_trace(inspection.visitor()); !read) return tb::fail(read.error());
  Findings findings = std::move(inspection).finish(demo.length());
  if (findings.levels.empty())
    return tb::fail("the demo has no record of shots or traffic, since an older Tickback made it");
  return findings;
}

}  // namespace inspector
