#include "arena/shared/shot_records.hpp"

#include <fmt/format.h>

#include <tickback/shared_movers.hpp>

namespace arena {

std::uint32_t number_of(tb::EntityId id, const tb::View& view) {
  const tb::ClientId owner = view.owner(id);
  return owner ? owner.seat : 10'000 + id.value;
}

void describe_frame(const tb::View& view, tb::ShotRecord& record) {
  record.player = view.viewer().seat;
  record.context = 0;
  record.targets.clear();
  for (const auto [id, player] : view.all<Player>()) {
    if (player.alive && view.owner(id) != view.viewer())
      record.targets.push_back({number_of(id, view), player.body.origin});
  }
  for (const auto [id, mover] : view.all<tb::SharedMover>()) {
    const auto [since, progress, has_started, is_returning] = mover.run;
    for (const std::int64_t number :
         {since.number, std::int64_t{progress}, std::int64_t{has_started}, std::int64_t{is_returning}})
      record.context = record.context * 0x100000001B3 + static_cast<std::uint64_t>(number);
  }
}

std::function<void(const tb::CapturedShot&)> recorder_for(ShotSink sink) {
  if (!sink) return {};
  // The record is reused, so that a shot allocates nothing.
  return [sink = std::move(sink), record = tb::ShotRecord{}](const tb::CapturedShot& shot) mutable {
    const bool is_ray = shot.kind == tb::ShotKind::ray;
    // The pellets of one shot share a frame.
    const bool is_next_pellet = is_ray && shot.number > 0 && shot.id() == record.shot + 1;
    if (!is_next_pellet) describe_frame(shot.view, record);
    record.side = shot.side;
    record.shot = shot.id();
    record.ray = is_ray ? shot.ray : tb::Ray{shot.hit.point, shot.ray.direction};
    record.hit = shot.hit.entity ? std::optional(number_of(shot.hit.entity, shot.view)) : std::nullopt;
    record.clamped = shot.view.clamped();
    sink(record);
  };
}

void append_as_json(const tb::ShotRecord& record, std::string& log) {
  // Only numbers go in, each in the fewest digits that read back as the same float.
  const auto out = std::back_inserter(log);
  const auto [origin, direction, range] = record.ray;
  fmt::format_to(
      out, R"({{"side":"{}","player":{},"shot":{},"origin":[{},{},{}],"direction":[{},{},{}],"targets":[)",
      record.side == tb::ShotRecord::Side::client ? "client" : "server", record.player, record.shot, origin.x,
      origin.y, origin.z, direction.x, direction.y, direction.z);
  for (const auto& [id, at] : record.targets) {
    fmt::format_to(out, R"({}{{"id":{},"position":[{},{},{}]}})", log.back() == '[' ? "" : ",", id, at.x,
                   at.y, at.z);
  }
  fmt::format_to(out, R"(],"hit":{}{}}})", record.hit ? fmt::to_string(*record.hit) : "null",
                 record.clamped ? R"(,"clamped":true)" : "");
  log += '\n';
}

}  // namespace arena
