#pragma once

#include <tickback/time.hpp>

#include "entity/schema/quantized_scalar.hpp"

namespace tb {

/// A field's value in steps of its grid, not yet rounded. Only a rotation uses all four numbers.
using Steps = std::array<double, 4>;

/// A field that can be sent as a curve: a number, a pair of angles, a vector or a rotation.
struct CurvedField {
  std::size_t type = 0;
  std::size_t first = 0, count = 0;  ///< Its scalars, as indices into a record.
  bool is_rotation = false;
  QuantizedScalar grid;  ///< Its first scalar, as others see it. The rest follow that one in the struct.
  double noise = 0;      ///< The exact field's step, in steps of `grid`.

  /// How many numbers a change of the value has. For a rotation it is a turn: an axis, times half the angle.
  [[nodiscard]] std::size_t axes() const { return is_rotation ? 3 : count; }
  [[nodiscard]] Steps moved(const Steps& from, const Steps& change) const;
  /// The inverse of `moved`.
  [[nodiscard]] Steps change_between(const Steps& from, const Steps& to) const;
  /// Returns `to - from` for one number. An angle goes the shorter way round.
  [[nodiscard]] double difference(double from, double to) const;

  [[nodiscard]] Steps value_in(const Code* record) const;
  [[nodiscard]] Steps exact_value_in(const void* object) const;
  [[nodiscard]] Code code_for(double steps) const;
};

/// A field's value over time: a start, a velocity and an acceleration. Both ends compute the same bits from
/// it.
struct Curve {
  static constexpr std::size_t highest_degree = 2;
  static constexpr int longest_scale = 12;
  static constexpr std::int64_t longest_life = 1 << longest_scale;  ///< In ticks.
  static constexpr double parts_per_step = 4;
  /// The most bits that `write` takes.
  static constexpr std::size_t max_bits = 420;

  Tick start;
  /// Time is counted in units of 2^scale ticks. A curve that should last longer gets a longer unit, which
  /// makes its terms more precise.
  int scale = 0;
  /// The value at `start`, its velocity, and half of its acceleration, in parts of a step.
  std::array<std::array<std::int32_t, 4>, highest_degree + 1> terms{};

  friend bool operator==(const Curve&, const Curve&) = default;

  /// Rounds terms that are in steps and ticks.
  [[nodiscard]] static Curve from(Tick start, int scale, const std::array<Steps, highest_degree + 1>& terms);
  [[nodiscard]] Steps at(const CurvedField& field, Tick tick) const;

  /// Writes this curve, which began at or before `tick`, as its difference from the curve `before`.
  void write(const CurvedField& field, const Curve& before, Tick tick, BitWriter& out) const;
  [[nodiscard]] static Curve read(const CurvedField& field, const Curve& before, Tick tick, BitReader& in);
};

}  // namespace tb
