#include "sim/step/trace_reports.hpp"

#include <bit>
#include <cmath>

#include "protocol/control/messages.hpp"

namespace tb {
namespace {

/// A report has this many numbers of a longer field, which is as much as a demo shows of one.
constexpr std::size_t most_reported_scalars = 24;

void write_reported_float(float value, BitWriter& out) { out.write(std::bit_cast<std::uint32_t>(value), 32); }

void write_reported_vector(Vec3 vector, BitWriter& out) {
  for (const float part : {vector.x, vector.y, vector.z}) write_reported_float(part, out);
}

float read_reported_float(BitReader& in) {
  const auto value = std::bit_cast<float>(in.read(32));
  return std::isnan(value) ? 0 : value;
}

Vec3 read_reported_vector(BitReader& in) {
  return {read_reported_float(in), read_reported_float(in), read_reported_float(in)};
}

}  // namespace

void write_shot_report(const Tracer::Cast& cast, BitWriter& out) {
  out.write_enum(MessageKind::shot_report);
  out.write(static_cast<std::uint32_t>(cast.kind), 2);
  out.write_low(cast.tick.number, tick_bits);
  out.write_varying(cast.number);
  out.write_low(cast.view_age() / std::chrono::milliseconds(1), 12);
  write_reported_vector(cast.ray.origin, out);
  write_reported_vector(cast.ray.direction, out);
  write_reported_float(cast.ray.range, out);
  write_reported_float(cast.hit.distance, out);
  out.write_flag(static_cast<bool>(cast.hit.entity));
  out.write_enum(cast.hit.part);

  const EntityId target = cast.hit.entity ? cast.hit.entity : cast.nearest_missed(Tracer::Among::all);
  const std::span<const Hitbox> shapes = (cast.hit.entity ? cast.tested : cast.view.hitboxes()).shapes();
  const auto first = std::ranges::find(shapes, target, &Hitbox::entity);
  out.write_flag(first != shapes.end());
  if (first == shapes.end()) return;
  out.write(target.value, 32);
  write_reported_vector(first->centre, out);
}

void write_correction_report(const Tracer::Difference& difference, BitWriter& out) {
  const FieldLayout& field = difference.field;
  const Codes predicted = field.of(difference.predicted);
  const Codes actual = field.of(difference.actual);
  std::size_t from = 0;
  while (field.count > most_reported_scalars && predicted[from] == actual[from]) ++from;

  out.write_enum(MessageKind::correction_report);
  out.write_low(difference.since.number, tick_bits);
  out.write_low(difference.until.number, tick_bits);
  out.write(difference.entity.value, 32);
  out.write_varying(static_cast<std::uint32_t>(&field - difference.layout.fields.data()));
  out.write_varying(static_cast<std::uint32_t>(from));
  for (std::size_t i = from; i < std::min(field.count, from + most_reported_scalars); ++i) {
    const int bits = difference.layout.scalars[field.first + i].bits;
    out.write(predicted[i], bits);
    out.write(actual[i], bits);
  }
}

bool ReportReader::is_recent(Tick tick) const {
  return tick >= Tick{} && tick <= now_ + rate_.ticks_in(std::chrono::seconds(4));
}

bool ReportReader::read_shot(BitReader& in, Tracer& tracer) const {
  TracedRay ray;
  ray.side = TracedRay::Side::client;
  ray.is_reported = true;
  ray.shooter = client_;
  ray.kind = static_cast<ShotKind>(in.read(2));
  ray.tick = {in.read_near(now_.number, tick_bits)};
  ray.number = in.read_varying();
  ray.view_age = std::chrono::milliseconds(in.read_near(0, 12));
  ray.ray = {read_reported_vector(in), read_reported_vector(in), read_reported_float(in)};
  ray.hit.distance = read_reported_float(in);
  const bool is_hit = in.read_flag();
  ray.hit.part = in.read_enum<Part>();
  if (in.read_flag()) {
    Hitbox place;
    place.shape = Hitbox::Shape::sphere;
    place.entity = {in.read(32)};
    place.centre = read_reported_vector(in);
    if (!place.entity || !has_slot(place.entity)) return false;
    ray.targets.push_back({place.entity, slots_.type_of(slot_of(place.entity)).name, {}, {place}});
    if (is_hit) ray.hit.entity = place.entity;
  }
  if (!in.finished() || ray.kind > ShotKind::caught_up) return false;
  if (is_recent(ray.tick)) tracer.on_reported_ray(ray);
  return true;
}

bool ReportReader::read_correction(BitReader& in, Tracer& tracer) const {
  const Tick since{in.read_near(now_.number, tick_bits)};
  const Tick until{in.read_near(now_.number, tick_bits)};
  const EntityId entity{in.read(32)};
  if (!has_slot(entity)) return false;
  const Layout& layout = slots_.type_of(slot_of(entity)).exact;
  const std::size_t index = in.read_varying();
  const std::size_t from = in.read_varying();
  if (index >= layout.fields.size() || from >= layout.fields[index].count) return false;

  const FieldLayout& field = layout.fields[index];
  std::vector<Code> predicted = layout.defaults;
  std::vector<Code> actual = layout.defaults;
  for (std::size_t i = field.first + from;
       i < field.first + std::min(field.count, from + most_reported_scalars); ++i) {
    const QuantizedScalar& scalar = layout.scalars[i];
    predicted[i] = std::min(in.read(scalar.bits), scalar.largest);
    actual[i] = std::min(in.read(scalar.bits), scalar.largest);
  }
  if (!in.finished() || !field.differs(predicted, actual)) return false;
  if (is_recent(since) && is_recent(until))
    tracer.on_correction({client_, since, until, entity, layout, field, predicted, actual});
  return true;
}

}  // namespace tb
