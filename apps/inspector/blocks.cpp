#include "inspector/blocks.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace inspector {
namespace {

/// Games differ in their units, so lengths are rounded to a power of two that is about 1/64 of the smallest
/// hitbox.
int exponent_for(const tb::TracedRay& ray) {
  float smallest = 0x1p20F;
  for (const tb::TracedRay::Target& target : ray.targets) {
    for (const tb::Hitbox& hitbox : target.hitboxes)
      smallest = std::min(smallest, hitbox.radius > 0 ? hitbox.radius : tb::length(hitbox.reach));
  }
  return std::ilogb(std::max(smallest, 0x1p-10F)) - 6;
}

}  // namespace

std::size_t Names::number_of(const std::string& name) {
  const auto [known, is_new] = numbers_.try_emplace(name, names_.size());
  if (is_new) names_.push_back(name);
  return known->second;
}

void BlockWriter::number(std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
  bytes.push_back(static_cast<char>(value));
}

void BlockWriter::signed_number(double value) {
  const std::int64_t whole = std::abs(value) < 0x1p50 ? std::llround(value) : 0;
  number(static_cast<std::uint64_t>(whole < 0 ? -2 * whole - 1 : 2 * whole));
}

void BlockWriter::real(float value) {
  for (int shift = 0; shift < 32; shift += 8)
    bytes.push_back(static_cast<char>(std::bit_cast<std::uint32_t>(value) >> shift));
}

void BlockWriter::text(std::string_view value) {
  number(value.size());
  bytes += value;
}

void BlockWriter::vector(tb::Vec3 value, double step) {
  for (const float part : {value.x, value.y, value.z}) signed_number(part / step);
}

void BlockWriter::ray(const tb::TracedRay& ray, std::span<const std::size_t> owners, Names& types) {
  for (const float part : {ray.ray.origin.x, ray.ray.origin.y, ray.ray.origin.z}) real(part);
  vector(ray.ray.direction, 0x1p-19);
  real(ray.hit.distance);
  const bool met_a_wall = !ray.hit.entity && ray.hit.distance < ray.ray.range;
  const int exponent = exponent_for(ray);
  number(ray.hit.entity ? 2U + static_cast<unsigned>(ray.hit.part) : met_a_wall ? 1U : 0U);
  signed_number(exponent);
  number(ray.targets.size());
  const double step = std::ldexp(1, exponent);
  for (std::size_t i = 0; i < ray.targets.size(); ++i) {
    const tb::TracedRay::Target& target = ray.targets[i];
    number(target.entity.value);
    number(types.number_of(target.type));
    number(owners[i]);
    number(target.hitboxes.size());
    tb::Vec3 last = ray.ray.origin;
    for (const tb::Hitbox& hitbox : target.hitboxes) {
      const bool is_turned = hitbox.shape == tb::Hitbox::Shape::box && hitbox.turn != tb::Quat{};
      number(static_cast<unsigned>(hitbox.part) * 4 + (is_turned ? 3U : static_cast<unsigned>(hitbox.shape)));
      // The later hitboxes of an entity are near its first, so they take fewer bytes from there.
      vector(hitbox.centre - last, step);
      last = target.hitboxes[0].centre;
      if (hitbox.shape != tb::Hitbox::Shape::sphere) vector(hitbox.reach, step);
      if (hitbox.shape != tb::Hitbox::Shape::box) signed_number(hitbox.radius / step);
      if (!is_turned) continue;
      for (const float part : {hitbox.turn.x, hitbox.turn.y, hitbox.turn.z, hitbox.turn.w})
        signed_number(part * 4096);
    }
  }
}

}  // namespace inspector
