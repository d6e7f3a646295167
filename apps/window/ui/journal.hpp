#pragma once

#include <deque>
#include <tickback/time.hpp>

#include "window/ui/canvas.hpp"

namespace window {

/// What the console has shown. The part that is news also shows in the game for a while.
class Journal {
 public:
  /// Of any bytes, and any number of lines.
  void write(std::string_view text, Colour colour = faint_ink);
  void announce(std::string_view speaker, Colour speakers_colour, std::string_view text, Colour colour = ink);
  void scroll(int lines);

  /// With a `prompt`, even an empty one, older news shows too.
  void draw_news(const Canvas& canvas, const std::optional<std::string>& prompt) const;
  void draw_console(const Canvas& canvas, std::string_view typed) const;

 private:
  struct Line {
    std::string speaker, text;
    Colour speakers_colour, colour;
    std::optional<tb::Time> announced_at = std::nullopt;
  };

  void add(Line line);
  /// Upward from `bottom`. Returns its height.
  static float draw_line(const Canvas& canvas, const Line& line, Point bottom, float width, bool is_news);

  std::deque<Line> lines_;  ///< The newest first.
  std::size_t scrolled_ = 0;
};

}  // namespace window
