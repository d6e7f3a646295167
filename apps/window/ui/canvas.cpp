#include "window/ui/canvas.hpp"

#include <imgui.h>

#include <cfloat>
#include <cmath>
#include <numbers>

namespace window {
namespace {

ImU32 packed(Colour colour) {
  return ImGui::ColorConvertFloat4ToU32({colour.r, colour.g, colour.b, colour.a});
}
ImVec2 in_window(Point point, float scale) { return {point.x * scale, point.y * scale}; }
ImFont& face_of(Font font) { return *ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }
ImDrawList& sheet() { return *ImGui::GetBackgroundDrawList(); }

}  // namespace

Canvas::Canvas()
    : scale_(ui_scale()),
      size_{ImGui::GetIO().DisplaySize.x / scale_, ImGui::GetIO().DisplaySize.y / scale_} {}

Point Canvas::measure(std::string_view text, Font font, float wrap_width) const {
  const ImFont& face = face_of(font);
  if (text.empty()) return {0, font_size(font) / scale_};
  const ImVec2 size = face.CalcTextSizeA(font_size(font), FLT_MAX, wrap_width * scale_, text.data(),
                                         text.data() + text.size());
  return {size.x / scale_, size.y / scale_};
}

Point Canvas::text(Point at, std::string_view text, Colour colour, Font font, Align align,
                   float wrap_width) const {
  const Point size = measure(text, font, wrap_width);
  if (text.empty()) return size;
  at.x -= size.x * static_cast<float>(align) / 2;
  const ImVec2 corner{std::floor(at.x * scale_), std::floor(at.y * scale_)};
  const float drop = std::ceil(scale_);
  const ImFont& face = face_of(font);
  sheet().AddText(&face, font_size(font), {corner.x + drop, corner.y + drop},
                  packed({0, 0, 0, colour.a * 0.75F}), text.data(), text.data() + text.size(),
                  wrap_width * scale_);
  sheet().AddText(&face, font_size(font), corner, packed(colour), text.data(), text.data() + text.size(),
                  wrap_width * scale_);
  return size;
}

void Canvas::fill(Point at, Point size, Colour colour, float rounding) const {
  sheet().AddRectFilled(in_window(at, scale_), in_window(at + size, scale_), packed(colour),
                        rounding * scale_);
}

void Canvas::fade(Point at, Point size, Colour colour) const {
  const ImU32 clear = packed(colour.with_alpha(0));
  sheet().AddRectFilledMultiColor(in_window(at, scale_), in_window(at + size, scale_), packed(colour),
                                  packed(colour), clear, clear);
}

void Canvas::line(Point from, Point to, Colour colour, float thickness) const {
  const Point half_pixel = Point{0.5F, 0.5F} * (1 / scale_);  // which Dear ImGui adds
  sheet().AddLine(in_window(from - half_pixel, scale_), in_window(to - half_pixel, scale_), packed(colour),
                  thickness * scale_);
}

void Canvas::dot(Point at, float radius, Colour colour) const {
  sheet().AddCircleFilled(in_window(at, scale_), radius * scale_, packed(colour), 12);
}

void Canvas::arc(Point centre, float radius, float from, float to, Colour colour, float thickness) const {
  constexpr float radians = std::numbers::pi_v<float> / 180;
  sheet().PathArcTo(in_window(centre, scale_), radius * scale_, (from - 90) * radians, (to - 90) * radians,
                    24);
  sheet().PathStroke(packed(colour), 0, thickness * scale_);
}

}  // namespace window
