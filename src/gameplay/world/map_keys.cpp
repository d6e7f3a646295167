#include "gameplay/world/map_keys.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/ascii.hpp"
#include "gameplay/world/map_lexer.hpp"
#include "gameplay/world/map_number.hpp"

namespace tb {
namespace {

template <std::size_t Count>
std::optional<std::array<float, Count>> numbers_in(const MapEntity::Key* key) {
  if (key == nullptr) return std::nullopt;
  world::MapLexer lexer(key->value);
  std::array<float, Count> numbers{};
  for (float& number : numbers) {
    const std::optional<double> value = world::to_number(lexer.next());
    if (!value || std::abs(*value) > 1e30) return std::nullopt;
    number = static_cast<float>(*value);
  }
  if (!lexer.next().empty()) return std::nullopt;
  return numbers;
}

}  // namespace

const MapEntity::Key* MapEntity::find(std::string_view name) const {
  const auto found =
      std::find_if(keys.rbegin(), keys.rend(), [&](const Key& key) { return key.name == name; });
  return found == keys.rend() ? nullptr : &*found;
}

std::optional<float> MapEntity::number(std::string_view name) const {
  const auto numbers = numbers_in<1>(find(name));
  if (!numbers) return std::nullopt;
  return (*numbers)[0];
}

std::optional<Vec3> MapEntity::vector(std::string_view name) const {
  const auto numbers = numbers_in<3>(find(name));
  if (!numbers) return std::nullopt;
  return Vec3{(*numbers)[0], (*numbers)[1], (*numbers)[2]};
}

namespace world {

std::string_view KeyReader::text(const MapEntity& entity, std::string_view name) {
  const MapEntity::Key* key = entity.find(name);
  return key != nullptr ? std::string_view(key->value) : std::string_view();
}

float KeyReader::number(const MapEntity& entity, std::string_view name, float usual) {
  if (text(entity, name).empty()) return usual;
  const std::optional<float> value = entity.number(name);
  if (!value) warn(*entity.find(name), "a number");
  return value && *value != 0 ? std::clamp(*value, -Brush::max_coordinate, Brush::max_coordinate) : usual;
}

std::optional<Vec3> KeyReader::vector(const MapEntity& entity, std::string_view name) {
  if (text(entity, name).empty()) return std::nullopt;
  const std::optional<Vec3> value = entity.vector(name);
  if (value && is_within_limits(exact(*value))) return value;
  warn(*entity.find(name), "three numbers within +/-65536");
  return std::nullopt;
}

float KeyReader::speed(const MapEntity& entity, float usual) {
  const float value = number(entity, "speed", usual);
  if (value > 0) return value;
  warn(*entity.find("speed"), "above zero");
  return usual;
}

bool KeyReader::flag(const MapEntity& entity, int bits) {
  if (bits == 0 || text(entity, "spawnflags").empty()) return false;
  // A float would lose the low bits of a large value.
  const std::optional<double> flags = to_number(trimmed(text(entity, "spawnflags")));
  if (flags && std::abs(*flags) < 0x1p32) return (static_cast<std::int64_t>(*flags) & bits) != 0;
  warn(*entity.find("spawnflags"), "a number of 32 bits");
  return false;
}

Angles KeyReader::facing(const MapEntity& entity) {
  Vec3 angles = vector(entity, "angles").value_or(Vec3{});
  if (angles == Vec3{}) angles.y = number(entity, "angle");
  if (angles == Vec3{0, -1, 0}) return {-90, 0};
  if (angles == Vec3{0, -2, 0}) return {90, 0};
  return {angles.x, angles.y};
}

void KeyReader::warn(const MapEntity::Key& key, std::string_view wanted) {
  warnings.add(key.line,
               key.name + " must be " + std::string(wanted) + ", so " + quoted(key.value) + " is ignored");
}

}  // namespace world
}  // namespace tb
