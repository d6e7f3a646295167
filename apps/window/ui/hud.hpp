#pragma once

#include "window/scene/stage.hpp"
#include "window/ui/canvas.hpp"

namespace window {

/// The picture's strokes and labels, the crosshair, the viewer's health and weapons, the kill feed and the
/// clock.
void draw_hud(const Canvas& canvas, const Frame& frame, const Picture& picture, const Feedback& feedback);
void draw_scores(const Canvas& canvas, const Frame& frame);
/// Frames the screen, to tell a replay from the game.
void draw_caption(const Canvas& canvas, std::string_view title, std::string_view text);
/// Over the middle of the screen, with a bar if `progress` is from 0 to 1.
void draw_waiting(const Canvas& canvas, std::string_view what, float progress = -1);

/// Such as "4:05".
[[nodiscard]] std::string clock_text(tb::Duration time);
/// Nothing if the match or its intermission has no end.
[[nodiscard]] std::optional<tb::Duration> time_left(const Frame& frame);

}  // namespace window
