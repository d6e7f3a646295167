#pragma once

#include <string_view>

namespace tb::world {

/// Cuts the text of a `.map` into tokens, which point into that text. At the end they are empty.
class MapLexer {
 public:
  explicit MapLexer(std::string_view text);

  /// A bracket, a bare word, or a string with its quotes. A string that is not closed ends with its line.
  std::string_view next();
  /// As `next`, but brackets are letters, as they are in the texture name `{fence`.
  std::string_view next_name();
  [[nodiscard]] std::string_view peek() const { return MapLexer(*this).next(); }
  /// The line of the token that `next` would give.
  [[nodiscard]] int next_line() const {
    MapLexer ahead(*this);
    ahead.skip_blanks();
    return ahead.line_;
  }
  void skip_line();
  /// The line on which the last token began.
  [[nodiscard]] int line() const { return line_; }

 private:
  void skip_blanks();
  std::string_view take(std::size_t size);
  std::string_view take_string();

  std::string_view rest_;
  int line_ = 1;
  int lines_in_token_ = 0;  ///< The line ends within the last token.
};

}  // namespace tb::world
