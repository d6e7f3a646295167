#include "tools/demo/trace_format.hpp"

#include <bit>

#include "tools/demo/chunk.hpp"

namespace tb::demo {
namespace {

enum class TraceTag : std::uint8_t { level, player, ray, correction, cause, link, traffic };

constexpr std::size_t longest_trace_text = 1024, max_traced_targets = 4, max_traffic_parts = 65'536;
constexpr std::uint64_t longest_microseconds = std::uint64_t{1} << 40;

// One list of each record's members drives both directions. These two classes are the directions.

struct TraceOut {
  NumberWriter& out;

  template <class Number>
  void number(const Number& value, std::uint64_t /*most*/ = 0) {
    out.number(static_cast<std::uint64_t>(value));
  }
  /// With its bytes reversed, a round float is a small number.
  void real(const float& value) { out.number(reversed(std::bit_cast<std::uint32_t>(value))); }
  void client(const ClientId& id, bool /*may_be_nobody*/ = false) { out.number(id ? id.seat + 1U : 0); }
  void duration(const Duration& value) {
    out.number(std::min(longest_microseconds, static_cast<std::uint64_t>(std::max(value, Duration{}) / 1us)));
  }
  void text(const std::string& value) { out.text(std::string_view(value).substr(0, longest_trace_text)); }
  void name(const PlayerName& value) { out.text(value.view()); }
  template <class Items, class Each>
  void list(const Items& items, std::size_t most, const Each& each) {
    out.number(std::min(items.size(), most));
    for (std::size_t i = 0; i < std::min(items.size(), most); ++i) each(items[i]);
  }

  static std::uint32_t reversed(std::uint32_t bits) {
    return bits << 24 | (bits & 0xFF00) << 8 | (bits >> 8 & 0xFF00) | bits >> 24;
  }
};

struct TraceIn {
  NumberReader in;
  int max_clients;

  template <class Number>
  void number(Number& value, std::uint64_t most = std::numeric_limits<Number>::max()) {
    value = static_cast<Number>(in.number(most));
  }
  void real(float& value) { value = std::bit_cast<float>(TraceOut::reversed(in.up_to(UINT32_MAX))); }
  void client(ClientId& id, bool may_be_nobody = false) {
    id.seat = static_cast<std::uint16_t>(in.up_to(max_clients) - 1);
    in.expect(id || may_be_nobody);
  }
  void duration(Duration& value) { value = static_cast<std::int64_t>(in.number(longest_microseconds)) * 1us; }
  void text(std::string& value) { value = in.text(longest_trace_text); }
  void name(PlayerName& value) { value = PlayerName(in.text(longest_trace_text)); }
  template <class Items, class Each>
  void list(Items& items, std::size_t most, const Each& each) {
    items.clear();
    for (std::size_t left = in.up_to(most); left > 0 && !in.failed(); --left) each(items.emplace_back());
  }
};

template <class Enum>
constexpr std::uint64_t up_to(Enum last) {
  return static_cast<std::uint64_t>(last);
}

void code_tick(auto& coder, auto& tick) { coder.number(tick.number, last_tick); }

void code_vector(auto& coder, auto& vector) {
  coder.real(vector.x);
  coder.real(vector.y);
  coder.real(vector.z);
}

void code_hitbox(auto& coder, auto& hitbox) {
  coder.number(hitbox.shape, up_to(Hitbox::Shape::capsule));
  coder.number(hitbox.part, 255);
  code_vector(coder, hitbox.centre);
  if (hitbox.shape != Hitbox::Shape::sphere) code_vector(coder, hitbox.reach);
  if (hitbox.shape != Hitbox::Shape::box) return coder.real(hitbox.radius);
  code_vector(coder, hitbox.turn);
  coder.real(hitbox.turn.w);
}

void code_player(auto& coder, auto& player) {
  code_tick(coder, player.tick);
  coder.client(player.client);
  coder.name(player.name);
}

void code_ray(auto& coder, auto& ray) {
  coder.number(ray.side, up_to(TracedRay::Side::server));
  coder.number(ray.kind, up_to(ShotKind::caught_up));
  coder.number(ray.is_reported);
  coder.client(ray.shooter);
  code_tick(coder, ray.tick);
  coder.number(ray.number);
  code_vector(coder, ray.ray.origin);
  code_vector(coder, ray.ray.direction);
  coder.real(ray.ray.range);
  coder.number(ray.hit.entity.value);
  coder.number(ray.hit.part, 255);
  coder.real(ray.hit.distance);
  coder.number(ray.clamped);
  coder.duration(ray.view_age);
  coder.list(ray.targets, max_traced_targets, [&](auto& target) {
    coder.number(target.entity.value);
    coder.text(target.type);
    coder.client(target.owner, true);
    coder.list(target.hitboxes, max_traced_hitboxes, [&](auto& hitbox) { code_hitbox(coder, hitbox); });
  });
}

void code_correction(auto& coder, auto& correction) {
  coder.client(correction.client);
  code_tick(coder, correction.since);
  code_tick(coder, correction.until);
  coder.number(correction.entity.value);
  coder.text(correction.field);
  coder.text(correction.predicted);
  coder.text(correction.actual);
}

void code_cause(auto& coder, auto& cause) {
  coder.client(cause.client);
  code_tick(coder, cause.tick);
  coder.number(cause.kind, up_to(TracedCause::Kind::view_differed));
}

void code_link(auto& coder, auto& link) {
  code_tick(coder, link.tick);
  coder.client(link.client);
  coder.duration(link.round_trip);
  coder.duration(link.view_age);
  coder.real(link.loss_down);
  coder.real(link.loss_up);
  coder.number(link.corrections);
}

void code_traffic(auto& coder, auto& traffic) {
  coder.number(traffic.received);
  coder.list(traffic.sent, max_traffic_parts, [&](auto& part) {
    coder.number(part.use, up_to(TracedTraffic::Use::packets));
    coder.text(part.name);
    coder.number(part.bytes);
  });
}

void code_level(auto& coder, auto& tick, auto& corners) {
  code_tick(coder, tick);
  coder.list(corners, max_level_corners, [&](auto& corner) { code_vector(coder, corner); });
}

TraceOut tagged(TraceTag tag, NumberWriter& out) {
  out.number(static_cast<std::uint64_t>(tag));
  return {out};
}

/// A ray's record leaves out what follows from the rest.
void complete(TracedRay& ray) {
  ray.hit.point = ray.ray.origin + ray.ray.direction * ray.hit.distance;
  for (TracedRay::Target& target : ray.targets) {
    for (Hitbox& hitbox : target.hitboxes) hitbox.entity = target.entity;
  }
}

template <class Record, class Code>
void read_record(TraceIn& coder, const std::function<void(const Record&)>& visit, const Code& code) {
  Record record;
  code(record);
  if (visit && !coder.in.failed()) visit(record);
}

void read_tagged(TraceIn& in, const TraceVisitor& visitor) {
  switch (in.in.up_to(TraceTag::traffic)) {
    case TraceTag::player: return read_record(in, visitor.player, [&](auto& one) { code_player(in, one); });
    case TraceTag::ray:
      return read_record(in, visitor.ray, [&](auto& one) {
        code_ray(in, one);
        complete(one);
      });
    case TraceTag::correction:
      return read_record(in, visitor.correction, [&](auto& one) { code_correction(in, one); });
    case TraceTag::cause: return read_record(in, visitor.cause, [&](auto& one) { code_cause(in, one); });
    case TraceTag::link: return read_record(in, visitor.link, [&](auto& one) { code_link(in, one); });
    case TraceTag::traffic:
      return read_record(in, visitor.traffic, [&](auto& one) { code_traffic(in, one); });
    case TraceTag::level: break;
  }
  Tick tick;
  std::vector<Vec3> corners;
  code_level(in, tick, corners);
  if (visitor.level && !in.in.failed()) visitor.level(tick, std::span(corners).first(corners.size() / 3 * 3));
}

}  // namespace

void write_trace_level(Tick tick, std::span<const Vec3> corners, NumberWriter& out) {
  TraceOut coder = tagged(TraceTag::level, out);
  code_level(coder, tick, corners);
}

void write_trace(const TracedPlayer& player, NumberWriter& out) {
  TraceOut coder = tagged(TraceTag::player, out);
  code_player(coder, player);
}

void write_trace(const TracedRay& ray, NumberWriter& out) {
  TraceOut coder = tagged(TraceTag::ray, out);
  code_ray(coder, ray);
}

void write_trace(const TracedCorrection& correction, NumberWriter& out) {
  TraceOut coder = tagged(TraceTag::correction, out);
  code_correction(coder, correction);
}

void write_trace(const TracedCause& cause, NumberWriter& out) {
  TraceOut coder = tagged(TraceTag::cause, out);
  code_cause(coder, cause);
}

void write_trace(const TracedLink& link, NumberWriter& out) {
  TraceOut coder = tagged(TraceTag::link, out);
  code_link(coder, link);
}

void write_trace(const TracedTraffic& traffic, NumberWriter& out) {
  TraceOut coder = tagged(TraceTag::traffic, out);
  code_traffic(coder, traffic);
}

bool read_trace_chunk(Bytes chunk, int max_clients, const TraceVisitor& visitor) {
  TraceIn coder{NumberReader(chunk), max_clients};
  while (!coder.in.at_end()) read_tagged(coder, visitor);
  return !coder.in.failed();
}

}  // namespace tb::demo
