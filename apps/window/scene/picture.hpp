#pragma once

#include <array>
#include <optional>
#include <string>
#include <tickback/movers.hpp>
#include <vector>

namespace window {

using tb::Vec3;

/// Of a window or a picture.
struct Size {
  int width = 1280, height = 720;
};

/// As a display shows it, from 0 to 1.
struct Colour {
  float r = 0, g = 0, b = 0, a = 1;

  [[nodiscard]] constexpr Colour times(float k) const { return {r * k, g * k, b * k, a}; }
  [[nodiscard]] constexpr Colour with_alpha(float alpha) const { return {r, g, b, alpha}; }
};

/// A place and three perpendicular unit vectors, for building a model in its own terms.
struct Basis {
  Vec3 origin;
  Vec3 ahead{1, 0, 0}, left{0, 1, 0}, up{0, 0, 1};

  [[nodiscard]] static Basis facing(Vec3 origin, tb::Angles angles);
  [[nodiscard]] Vec3 at(Vec3 local) const { return origin + ahead * local.x + left * local.y + up * local.z; }
  [[nodiscard]] Basis moved(Vec3 local) const { return {at(local), ahead, left, up}; }
  /// What is built on the result is `k` times as large.
  [[nodiscard]] Basis scaled(float k) const { return {origin, ahead * k, left * k, up * k}; }
};

struct Camera {
  static constexpr float nearest = 2;

  Vec3 eye;
  tb::Angles angles;
  float field_of_view = 100;  ///< Degrees across a 16:9 screen. A wider screen shows more.

  /// The tangent of half the vertical field.
  [[nodiscard]] float slope() const;
  /// Right, up and ahead of the eye.
  [[nodiscard]] Vec3 relative(Vec3 point) const;
};

enum class Shape : std::uint8_t { box, ball, tube };
inline constexpr std::size_t shape_count = 3;

/// A lit shape. Its axes reach from its centre to its surface, and a tube lies along `x`.
struct Solid {
  Vec3 centre, x, y, z;
  Colour colour;  ///< Its alpha is how much it is lit; the rest glows.
};

class Solids {
 public:
  void add(Shape shape, const Basis& basis, Vec3 centre, Vec3 half_sizes, Colour colour);
  void limb(Vec3 from, Vec3 to, float radius, Colour colour, Shape shape = Shape::box);
  void clear();

  [[nodiscard]] const std::vector<Solid>& of(Shape shape) const {
    return by_shape_[static_cast<std::size_t>(shape)];
  }

 private:
  std::array<std::vector<Solid>, shape_count> by_shape_;
};

/// A soft patch of light or shade.
struct Sprite {
  enum class Kind : std::uint8_t { blob, streak, ring };

  Vec3 centre, u, v;
  Colour colour;  ///< It is added to what is behind, of which its alpha is hidden.
  float kind = 0;
};

struct Flash {
  Vec3 position;
  float radius = 0;
  Colour colour;
};

/// Drawn over the world, whatever is in the way.
struct Stroke {
  Vec3 from, to;
  Colour colour;
};

struct Label {
  Vec3 position;
  std::string text;
  Colour colour;
  bool pinned = false;  ///< It has a pin, and stays at the screen's edge when its place is out of sight.
};

/// All that one frame shows of the world, in terms that need no graphics library.
struct Picture {
  Camera camera;
  float seconds = 0;        ///< For what ripples and spins.
  Colour murk{0, 0, 0, 0};  ///< Of the liquid that the eye is in.
  std::vector<tb::MoverPose> movers;
  Solids solids;
  Solids in_hand;  ///< In front of all else.
  std::vector<Sprite> sprites;
  std::vector<Flash> flashes;
  std::vector<Stroke> strokes;
  std::vector<Label> labels;

  /// Keeps the memory.
  void clear();

  // These two face the camera, so set that first.
  void blob(Vec3 centre, float radius, Colour colour, Sprite::Kind kind = Sprite::Kind::blob);
  void streak(Vec3 from, Vec3 to, float radius, Colour colour);
  /// Lies level.
  void decal(Vec3 centre, float radius, Colour colour, Sprite::Kind kind = Sprite::Kind::blob);
};

/// For a sprite that only adds light.
[[nodiscard]] constexpr Colour light(Colour colour, float strength = 1) {
  return colour.times(strength).with_alpha(0);
}

/// For a solid that shines by itself.
[[nodiscard]] constexpr Colour glowing(Colour colour) { return colour.with_alpha(0); }

}  // namespace window
