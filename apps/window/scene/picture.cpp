#include "window/scene/picture.hpp"

namespace window {

Basis Basis::facing(Vec3 origin, tb::Angles angles) {
  return {origin, tb::forward(angles), -tb::right(angles), tb::up(angles)};
}

float Camera::slope() const {
  const tb::SinCos half = tb::sin_cos(field_of_view / 2);
  return half.sin / half.cos * 9 / 16;
}

Vec3 Camera::relative(Vec3 point) const {
  const Vec3 offset = point - eye;
  return {dot(offset, tb::right(angles)), dot(offset, tb::up(angles)), dot(offset, tb::forward(angles))};
}

void Solids::add(Shape shape, const Basis& basis, Vec3 centre, Vec3 half_sizes, Colour colour) {
  by_shape_[static_cast<std::size_t>(shape)].push_back({basis.at(centre), basis.ahead * half_sizes.x,
                                                        basis.left * half_sizes.y, basis.up * half_sizes.z,
                                                        colour});
}

void Solids::limb(Vec3 from, Vec3 to, float radius, Colour colour, Shape shape) {
  add(shape, Basis::facing((from + to) / 2, tb::angles_of(to - from)), {},
      {tb::distance(from, to) / 2 + radius / 2, radius, radius}, colour);
}

void Solids::clear() {
  for (std::vector<Solid>& solids : by_shape_) solids.clear();
}

void Picture::clear() {
  murk = {0, 0, 0, 0};
  movers.clear();
  solids.clear();
  in_hand.clear();
  sprites.clear();
  flashes.clear();
  strokes.clear();
  labels.clear();
}

void Picture::blob(Vec3 centre, float radius, Colour colour, Sprite::Kind kind) {
  sprites.push_back({centre, tb::right(camera.angles) * radius, tb::up(camera.angles) * radius, colour,
                     static_cast<float>(kind)});
}

void Picture::streak(Vec3 from, Vec3 to, float radius, Colour colour) {
  const Vec3 across = tb::normalize(cross(to - from, from - camera.eye));
  sprites.push_back(
      {(from + to) / 2, (to - from) / 2, across * radius, colour, static_cast<float>(Sprite::Kind::streak)});
}

void Picture::decal(Vec3 centre, float radius, Colour colour, Sprite::Kind kind) {
  sprites.push_back({centre, {radius, 0, 0}, {0, radius, 0}, colour, static_cast<float>(kind)});
}

}  // namespace window
