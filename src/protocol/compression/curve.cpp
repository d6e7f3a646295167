#include "protocol/compression/curve.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace tb {
namespace {

constexpr double degrees_per_radian = 180 / std::numbers::pi;
constexpr int degree_bits = 2;
/// In bits: the usual width of the differences in a curve's first term.
constexpr int usual_width = 3;

std::int32_t nearest_integer(double value) {
  constexpr double most = 1 << 30;
  return static_cast<std::int32_t>(std::clamp(value + std::copysign(0.5, value), -most, most));
}

Steps product(const Steps& a, const Steps& b) {
  return {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
          a[3] * b[1] + a[1] * b[3] + a[2] * b[0] - a[0] * b[2],
          a[3] * b[2] + a[2] * b[3] + a[0] * b[1] - a[1] * b[0],
          a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
}

double length_of_vector(const Steps& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

/// Converts ticks into a curve's units of time.
double in_units(std::int64_t ticks, int scale) {
  return static_cast<double>(std::clamp<std::int64_t>(ticks, 0, 2 * Curve::longest_life)) / (1 << scale);
}

/// Returns the same motion as `curve`, with the start and the scale of `like`.
Curve restarted(const CurvedField& field, const Curve& curve, const Curve& like) {
  const double time = in_units(like.start - curve.start, curve.scale);
  const double per_tick = in_units(1, curve.scale);
  std::array<Steps, Curve::highest_degree + 1> terms{curve.at(field, like.start)};
  for (std::size_t axis = 0; axis < field.axes(); ++axis) {
    const auto term = [&](std::size_t power) { return curve.terms[power][axis] / Curve::parts_per_step; };
    terms[1][axis] = (term(1) + 2 * time * term(2)) * per_tick;
    terms[2][axis] = term(2) * per_tick * per_tick;
  }
  return Curve::from(like.start, like.scale, terms);
}

}  // namespace

Steps CurvedField::moved(const Steps& from, const Steps& change) const {
  if (!is_rotation) return {from[0] + change[0], from[1] + change[1], from[2] + change[2]};
  const double length = length_of_vector(change);
  if (length == 0) return from;
  const auto [sin, cos] =
      sin_cos(static_cast<float>(std::fmod(length * grid.step * degrees_per_radian, 360)));
  const double share = sin / length;
  return product({change[0] * share, change[1] * share, change[2] * share, cos}, from);
}

Steps CurvedField::change_between(const Steps& from, const Steps& to) const {
  if (is_rotation) {
    const Steps turn = product(to, {-from[0], -from[1], -from[2], from[3]});
    const double length = length_of_vector(turn);
    if (length == 0) return {};
    const double degrees = atan2_degrees(static_cast<float>(length), static_cast<float>(turn[3]));
    const double share = degrees / degrees_per_radian / grid.step / length;
    return {turn[0] * share, turn[1] * share, turn[2] * share};
  }
  return {difference(from[0], to[0]), difference(from[1], to[1]), difference(from[2], to[2])};
}

double CurvedField::difference(double from, double to) const {
  if (grid.kind != QuantizedScalar::Kind::angle) return to - from;
  const double turn = grid.largest + 1;
  return to - from - turn * nearest_integer((to - from) / turn);
}

Steps CurvedField::exact_value_in(const void* object) const {
  Steps value{};
  for (std::size_t i = 0; i < count; ++i)
    value[i] = double{grid.get<float>(static_cast<const std::byte*>(object) + i * sizeof(float))} / grid.step;
  return value;
}

Steps CurvedField::value_in(const Code* record) const {
  Steps value{};
  for (std::size_t i = 0; i < count; ++i) value[i] = double{grid.decode(record[first + i])} / grid.step;
  return value;
}

Code CurvedField::code_for(double steps) const {
  const std::int64_t code = nearest_integer(steps) - grid.min;
  if (grid.kind == QuantizedScalar::Kind::angle) return static_cast<Code>(code) & grid.largest;
  return static_cast<Code>(std::clamp<std::int64_t>(code, 0, grid.largest));
}

Curve Curve::from(Tick start, int scale, const std::array<Steps, highest_degree + 1>& terms) {
  Curve curve{start, scale};
  double parts = parts_per_step;
  for (std::size_t power = 0; power < terms.size(); ++power, parts *= 1 << scale) {
    for (std::size_t i = 0; i < terms[power].size(); ++i)
      curve.terms[power][i] = nearest_integer(terms[power][i] * parts);
  }
  return curve;
}

Steps Curve::at(const CurvedField& field, Tick tick) const {
  const double time = in_units(tick - start, scale);
  Steps first;
  Steps change;
  for (std::size_t i = 0; i < first.size(); ++i) {
    first[i] = terms[0][i] / parts_per_step;
    change[i] = time * (terms[1][i] + time * terms[2][i]) / parts_per_step;
  }
  return field.moved(first, change);
}

void Curve::write(const CurvedField& field, const Curve& before, Tick tick, BitWriter& out) const {
  std::size_t degree = highest_degree;
  while (degree > 0 && terms[degree] == std::array<std::int32_t, 4>{}) --degree;
  out.write_varying(static_cast<std::uint32_t>(tick - start), 1);
  out.write_signed(scale - before.scale);
  out.write(static_cast<std::uint32_t>(degree), degree_bits);

  // The differences in one term are of much the same size, so they share a width.
  const Curve expected = restarted(field, before, *this);
  int width = usual_width;
  for (std::size_t power = 0; power <= degree; ++power) {
    std::array<std::uint32_t, 4> differences{};
    const std::span used = std::span(differences).first(power == 0 ? field.count : field.axes());
    for (std::size_t i = 0; i < used.size(); ++i)
      used[i] = zigzag(static_cast<std::int32_t>(std::int64_t{terms[power][i]} - expected.terms[power][i]));
    const int last_width = std::exchange(width, bits_for(std::ranges::max(differences)));
    out.write_signed(width - last_width, 1);
    for (const std::uint32_t difference : used) out.write(difference, width);
  }
}

Curve Curve::read(const CurvedField& field, const Curve& before, Tick tick, BitReader& in) {
  const std::int64_t age = in.read_varying(1);
  const std::int64_t scale = std::int64_t{before.scale} + in.read_signed();
  const std::size_t degree = in.read(degree_bits);
  if (scale < 0 || scale > longest_scale || degree > highest_degree) in.fail();
  if (in.failed()) return {};

  Curve curve{tick - age, static_cast<int>(scale)};
  const Curve expected = restarted(field, before, curve);
  std::int64_t width = usual_width;
  for (std::size_t power = 0; power <= degree; ++power) {
    width += in.read_signed(1);
    if (width < 0 || width > 32) in.fail();
    for (std::size_t i = 0; i < (power == 0 ? field.count : field.axes()) && !in.failed(); ++i) {
      const std::int64_t difference = unzigzag(in.read(static_cast<int>(width)));
      curve.terms[power][i] = static_cast<std::int32_t>(expected.terms[power][i] + difference);
    }
  }
  return curve;
}

}  // namespace tb
