#pragma once

#include <cstdint>
#include <deque>
#include <string>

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

}  // namespace window
