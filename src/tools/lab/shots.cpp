#include <algorithm>
#include <tickback/shots.hpp>

namespace tb {
namespace {

constexpr std::size_t max_points_of_a_kind = 2000;

const ShotRecord::Target* find_target(const ShotRecord& record, std::uint32_t id) {
  const auto target = std::ranges::find(record.targets, id, &ShotRecord::Target::id);
  return target != record.targets.end() ? &*target : nullptr;
}

bool hit_the_same(const ShotRecord& screen, const ShotRecord& server) {
  return screen.hit == server.hit && screen.part == server.part;
}

/// From a target to the nearest point of the ray.
Vec3 offset_from(const ShotRecord::Target& target, const Ray& ray) {
  return ray.origin + ray.direction * std::max(0.F, dot(target.position - ray.origin, ray.direction)) -
         target.position;
}

/// Whoever either side hit, or else whoever the ray came nearest.
const ShotRecord::Target* intended_target(const ShotRecord& screen, const ShotRecord& server) {
  if (screen.hit || server.hit) return find_target(screen, screen.hit ? *screen.hit : *server.hit);
  const auto nearest = std::ranges::min_element(screen.targets, {}, [&](const ShotRecord::Target& target) {
    return length(offset_from(target, screen.ray));
  });
  return nearest != screen.targets.end() ? &*nearest : nullptr;
}

}  // namespace

void ShotJudge::add(const ShotRecord& record) {
  const auto [other, is_first] = unpaired_.try_emplace({record.player, record.shot}, record);
  if (is_first) return;
  if (other->second.side == record.side) {
    // One side fired the same shot twice, and the other can answer for only one.
    ++(record.side == ShotRecord::Side::client ? totals_.cancelled : totals_.disagreements);
    if (record.side == ShotRecord::Side::server) ++totals_.unexplained;
    return;
  }
  const bool is_screen = record.side == ShotRecord::Side::client;
  judge(is_screen ? record : other->second, is_screen ? other->second : record);
  unpaired_.erase(other);
}

void ShotJudge::judge(const ShotRecord& screen, const ShotRecord& server) {
  const bool differ = screen.ray != server.ray || screen.context != server.context;
  const bool agreed = hit_the_same(screen, server);
  ++totals_.shots;
  if (screen.hit) ++totals_.screen_hits;
  if (server.clamped) ++totals_.clamped;
  if (differ) ++totals_.corrected;
  if (!agreed) ++totals_.disagreements;
  if (!agreed && !server.clamped) ++totals_.unexplained;
  compare_targets(screen, server);
  plot(screen, server);
}

void ShotJudge::compare_targets(const ShotRecord& screen, const ShotRecord& server) {
  std::size_t in_both = 0;
  for (const ShotRecord::Target& drawn : screen.targets) {
    const ShotRecord::Target* tested = find_target(server, drawn.id);
    if (tested == nullptr) continue;
    ++in_both;
    totals_.max_view_error = std::max(totals_.max_view_error, distance(drawn.position, tested->position));
  }
  totals_.targets_mismatched += screen.targets.size() + server.targets.size() - 2 * in_both;
}

void ShotJudge::plot(const ShotRecord& screen, const ShotRecord& server) {
  const bool agreed = hit_the_same(screen, server);
  if ((agreed ? agreed_points_ : totals_.points.size() - agreed_points_) == max_points_of_a_kind) return;
  const ShotRecord::Target* target = intended_target(screen, server);
  if (target == nullptr) return;
  const Vec3 offset = offset_from(*target, screen.ray);
  const Angles look = angles_of(screen.ray.direction);
  totals_.points.push_back({dot(offset, right(look)), dot(offset, up(look)), screen.hit.has_value(), agreed});
  if (agreed) ++agreed_points_;
}

std::vector<ShotRecord> ShotJudge::unpaired() const {
  std::vector<ShotRecord> records;
  for (const auto& [key, record] : unpaired_) records.push_back(record);
  return records;
}

ShotTotals ShotJudge::totals() const {
  ShotTotals totals = totals_;
  for (const auto& [key, record] : unpaired_) {
    if (record.side == ShotRecord::Side::client) {
      ++totals.cancelled;
      continue;
    }
    ++totals.disagreements;
    ++totals.corrected;
    ++(record.clamped ? totals.clamped : totals.unexplained);
  }
  return totals;
}

}  // namespace tb
