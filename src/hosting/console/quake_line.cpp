#include "hosting/console/quake_line.hpp"

#include <algorithm>
#include <utility>

#include "base/ascii.hpp"
#include "hosting/console/words.hpp"

namespace tb::console {
namespace {

class QuakeLexer {
 public:
  QuakeLexer(std::string_view line, BlockComment comment, bool has_escapes)
      : rest_(line), comment_(comment), has_escapes_(has_escapes) {}

  QuakeLine read() {
    if (comment_.is_open) skip_block_comment();
    while (!(rest_ = trimmed(rest_)).empty() && !starts_comment(rest_, words_.empty())) {
      if (take(";")) {
        end_command();
      } else if (take("/*")) {
        skip_block_comment();
      } else {
        is_quoted_.push_back(take("\""));
        words_.push_back(is_quoted_.back() ? take_quoted_word() : take_bare_word());
      }
    }
    end_command();
    return std::move(line_);
  }

 private:
  bool take(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  void skip_block_comment() {
    const std::size_t end = rest_.find("*/");
    line_.has_block_comment = true;
    line_.ends_in_comment = end == std::string_view::npos && comment_.can_close;
    rest_.remove_prefix(end == std::string_view::npos ? rest_.size() : end + 2);
  }

  [[nodiscard]] bool is_at_separator() const {
    return rest_.empty() || rest_.starts_with(' ') || rest_.starts_with('\t') || rest_.starts_with(';');
  }

  std::string take_quoted_word() {
    std::string word;
    while (!take("\"")) {
      if (rest_.empty()) {
        line_.flaw = Error{std::string(unclosed_quote)};
        return word;
      }
      word += has_escapes_ ? take_quoted(rest_) : std::exchange(rest_, rest_.substr(1)).front();
    }
    if (!is_at_separator() && !rest_.starts_with("//") && !rest_.starts_with("/*"))
      line_.flaw = Error{std::string(text_after_quote)};
    return word;
  }

  std::string take_bare_word() {
    const bool is_name = words_.empty() || (words_.size() == 1 && is_set_form(words_[0]));
    std::string word;
    bool is_url = false;
    for (; !is_at_separator(); rest_.remove_prefix(1)) {
      is_url = is_url || rest_.starts_with("://");
      // The star of maps/*.bsp opens no comment.
      const bool is_comment = rest_.starts_with("//") ||
                              (rest_.starts_with("/*") && rest_.find("*/", 2) != std::string_view::npos);
      if ((is_comment && !is_url) || (is_name && rest_.starts_with('"'))) break;
      word += rest_.front();
    }
    return word;
  }

  /// After the value, Quake 2 has a flag and DarkPlaces has a description.
  void drop_fourth_word() {
    const bool is_flag = !is_quoted_[3] && (words_[3] == "s" || words_[3] == "u");
    const bool is_number = words_[2].find_first_not_of("0123456789.-") == std::string::npos;
    if (!is_flag && !(is_quoted_[3] && (is_quoted_[2] || is_number))) return;
    line_.has_flag = line_.has_flag || is_flag;
    words_.pop_back();
    is_quoted_.pop_back();
  }

  void end_command() {
    if (words_.empty()) return;
    if (words_.size() == 4 && is_set_form(words_[0])) drop_fourth_word();
    if (line_.commands.empty()) line_.first_ends_in_quote = is_quoted_.back();
    line_.commands.push_back(std::exchange(words_, {}));
    is_quoted_.clear();
  }

  std::string_view rest_;
  BlockComment comment_;
  bool has_escapes_;
  Words words_;
  std::vector<bool> is_quoted_;
  QuakeLine line_;
};

}  // namespace

bool is_set_form(std::string_view word) {
  const std::string lowered = lower_case(word);
  return lowered.starts_with("set") && lowered.size() <= 5 &&
         lowered.find_first_not_of("asu", 3) == std::string::npos;
}

std::span<const std::string> without_set(std::span<const std::string> words) {
  return words.subspan(words.size() > 1 && is_set_form(words[0]) ? 1 : 0);
}

QuakeLine read_quake_line(std::string_view line, BlockComment comment) {
  QuakeLine escaped = QuakeLexer(line, comment, true).read();
  if (!escaped.flaw) return escaped;
  return QuakeLexer(line, comment, false).read();
}

}  // namespace tb::console
