#pragma once

#include "window/ui/theme.hpp"

namespace window {

struct Point {
  float x = 0, y = 0;

  friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Point operator*(Point a, float k) { return {a.x * k, a.y * k}; }
};

enum class Align : std::uint8_t { left, centre, right };

/// Draws over the world and under the menus, during one frame. Its units make the screen about 720 high, from
/// the top left corner. canvas.cpp does so with Dear ImGui, and apps/web has a browser's version.
class Canvas {
 public:
  Canvas();

  [[nodiscard]] Point size() const { return size_; }
  [[nodiscard]] Point centre() const { return size_ * 0.5F; }
  /// Of a point that is given relative to the camera, and is in front of it.
  [[nodiscard]] Point project(const Camera& camera, Vec3 relative) const {
    return centre() + Point{relative.x, -relative.y} * (centre().y / (camera.slope() * relative.z));
  }

  [[nodiscard]] Point measure(std::string_view text, Font font = Font::small, float wrap_width = 0) const;
  /// `at` is on its top edge. Returns its size.
  Point text(Point at, std::string_view text, Colour colour = ink, Font font = Font::small,
             Align align = Align::left, float wrap_width = 0) const;
  void fill(Point at, Point size, Colour colour, float rounding = 0) const;
  /// From `colour` at the top to nothing at the bottom, or the reverse if the height is negative.
  void fade(Point at, Point size, Colour colour) const;
  void line(Point from, Point to, Colour colour, float thickness = 1.5F) const;
  void dot(Point at, float radius, Colour colour) const;
  /// In degrees, clockwise from the top.
  void arc(Point centre, float radius, float from, float to, Colour colour, float thickness) const;

 private:
  float scale_ = 1;
  Point size_;
};

}  // namespace window
