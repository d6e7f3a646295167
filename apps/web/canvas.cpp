#include "window/ui/canvas.hpp"

#include <algorithm>

#include "web/page.hpp"

// The window's Canvas, on a browser's 2D canvas.

namespace window {
namespace {

std::uint32_t packed(Colour colour) {
  std::uint32_t bytes = 0;
  for (const float part : {colour.r, colour.g, colour.b, colour.a})
    bytes = bytes << 8 | static_cast<std::uint32_t>(std::clamp(part, 0.F, 1.F) * 255);
  return bytes;
}

}  // namespace

// The page scales what is drawn.
Canvas::Canvas() : size_{page::hud_width(), page::hud_height()} {}

Point Canvas::measure(std::string_view text, Font font, float wrap_width) const {
  std::array<float, 2> extent{};
  page::measure_text(text.data(), text.size(), static_cast<int>(font), wrap_width, extent.data());
  return {extent[0] / scale_, extent[1] / scale_};
}

Point Canvas::text(Point at, std::string_view text, Colour colour, Font font, Align align,
                   float wrap_width) const {
  const Point size = measure(text, font, wrap_width);
  at.x -= size.x * static_cast<float>(align) / 2;
  if (colour.a > 0)
    page::draw_text(text.data(), text.size(), static_cast<int>(font), wrap_width, at.x, at.y, packed(colour));
  return size;
}

// NOLINTBEGIN(readability-convert-member-functions-to-static): the window's versions need the object.

void Canvas::fill(Point at, Point size, Colour colour, float rounding) const {
  page::fill(at.x, at.y, size.x, size.y, packed(colour), rounding);
}

void Canvas::fade(Point at, Point size, Colour colour) const {
  if (colour.a > 0) page::fade(at.x, at.y, size.x, size.y, packed(colour));
}

void Canvas::line(Point from, Point to, Colour colour, float thickness) const {
  page::line(from.x, from.y, to.x, to.y, packed(colour), thickness);
}

void Canvas::dot(Point at, float radius, Colour colour) const {
  fill(at - Point{radius, radius}, {2 * radius, 2 * radius}, colour, radius);
}

void Canvas::arc(Point centre, float radius, float from, float to, Colour colour, float thickness) const {
  page::arc(centre.x, centre.y, radius, from, to, packed(colour), thickness);
}

// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace window
