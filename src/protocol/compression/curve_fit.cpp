#include "protocol/compression/curve_fit.hpp"

#include <cmath>

// A curve that would have been right for some time back is likely to stay right for about as long. So each of
// a few candidates is tested against the past, and a bounce or a turn needs no rule of its own.

namespace tb {
namespace {

/// In steps: how near a candidate must pass to a sample to fit it.
constexpr double near_enough = 0.15;
/// A curve with an acceleration takes more bits, so it must promise to last this much longer.
constexpr double price_of_acceleration = 1.25;

/// The samples, with their times and values relative to the newest.
struct Past {
  std::array<double, RecentValues::capacity> times;
  std::array<Steps, RecentValues::capacity> changes;
  std::size_t size;
};

struct Candidate {
  Steps velocity{}, half_acceleration{};  ///< By tick.
  std::size_t oldest_used = 0;            ///< The oldest sample that it was made from.
};

Candidate line_through(const Past& past, std::size_t sample) {
  Candidate line{.oldest_used = sample};
  for (std::size_t axis = 0; axis < 3; ++axis)
    line.velocity[axis] = past.changes[sample][axis] / past.times[sample];
  return line;
}

Candidate parabola_through(const Past& past, std::size_t nearer, std::size_t further) {
  Candidate parabola = line_through(past, further);
  const Steps lately = line_through(past, nearer).velocity;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    parabola.half_acceleration[axis] =
        (lately[axis] - parabola.velocity[axis]) / (past.times[nearer] - past.times[further]);
    parabola.velocity[axis] -= parabola.half_acceleration[axis] * past.times[further];
  }
  return parabola;
}

double error_of(const Candidate& curve, const Past& past, std::size_t sample) {
  const double time = past.times[sample];
  double error = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double change = time * (curve.velocity[axis] + time * curve.half_acceleration[axis]);
    error = std::max(error, std::abs(change - past.changes[sample][axis]));
  }
  return error;
}

/// In ticks. It is 0 unless the curve is borne out by a sample from before those that it was made from.
double likely_life(const Candidate& curve, const Past& past, double noise) {
  std::size_t oldest_fitting = 0;
  double worst = noise;
  for (; oldest_fitting + 1 < past.size; ++oldest_fitting) {
    const double error = error_of(curve, past, oldest_fitting + 1);
    if (error > near_enough) break;
    worst = std::max(worst, error);
  }
  if (oldest_fitting <= curve.oldest_used) return 0;
  // The error grows about as the square of the time from the middle of those samples.
  const double middle = past.times[curve.oldest_used] / 2;
  return middle + (middle - past.times[oldest_fitting]) * std::sqrt(std::max(1.0, near_enough / worst));
}

}  // namespace

Curve fit_curve(const CurvedField& field, const RecentValues& values) {
  const auto& [now, value] = values[0];
  Past past{{}, {}, values.size()};
  for (std::size_t age = 1; age < past.size; ++age) {
    past.times[age] = static_cast<double>(values[age].tick - now);
    past.changes[age] = field.change_between(value, values[age].value);
  }

  Candidate best = line_through(past, 1);
  double best_life = 0;
  const auto consider = [&](const Candidate& curve, double price) {
    const double life = likely_life(curve, past, field.noise) / price;
    if (life <= best_life) return;
    best = curve;
    best_life = life;
  };
  for (const std::size_t spacing : {1U, 2U, 4U, 7U, 14U}) {
    if (spacing + 1 < past.size) consider(line_through(past, spacing), 1);
    if (2 * spacing + 1 < past.size)
      consider(parabola_through(past, spacing, 2 * spacing), price_of_acceleration);
  }
  const int scale = bits_for(static_cast<std::uint64_t>(std::max(best_life, -past.times[1])));
  return Curve::from(now, std::min(scale, Curve::longest_scale),
                     {value, best.velocity, best.half_acceleration});
}

}  // namespace tb
