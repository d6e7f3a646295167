#pragma once

#include <deque>
#include <tickback/time.hpp>

#include "window/ui/canvas.hpp"

union SDL_Event;

namespace window {

/// A line being typed. It reads events one by one, so a slow frame loses no key.
class Prompt {
 public:
  enum class Outcome : std::uint8_t { typing, entered, abandoned, wants_completion };

  explicit Prompt(std::size_t max_bytes) : max_bytes_(max_bytes) {}

  [[nodiscard]] Outcome handle(const SDL_Event& event);
  /// Empties it, and keeps the line for the up arrow.
  [[nodiscard]] std::string take();
  void replace(std::string text) { text_ = std::move(text); }
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  void append(std::string_view typed);
  void recall(std::size_t lines_back);

  std::size_t max_bytes_;
  std::string text_;
  std::deque<std::string> history_;  ///< The newest first.
  std::size_t recalled_ = 0;
};

/// What the console has shown. The part that is news also shows in the game for a while.
class Journal {
 public:
  /// Of any bytes, and any number of lines.
  void write(std::string_view text, Colour colour = faint_ink);
  void announce(std::string_view speaker, Colour speakers_colour, std::string_view text, Colour colour = ink);
  void scroll(int lines);

  /// With a `prompt`, older news shows too.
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
