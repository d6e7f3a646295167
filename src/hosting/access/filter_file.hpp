#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tickback/filters.hpp>
#include <vector>

namespace tb::access {

[[nodiscard]] std::string tidy_note(std::string_view note);
/// As in a file, without the line end.
[[nodiscard]] std::string rule_line(FilterSide side, const FilterRule& rule);
/// Reads the format of docs/console.md. Messages call the text `name`.
[[nodiscard]] Result<Filters> parse_filters(std::string_view text, std::string_view name);

/// The text of a list of filters, line by line, so that an edit keeps its order and its comments.
class FilterFile {
 public:
  static constexpr std::size_t size_limit = std::size_t{64} << 20;

  /// The text of a file without rules.
  [[nodiscard]] static std::string blank();
  [[nodiscard]] static Result<FilterFile> parse(std::string_view text, std::string_view name);

  /// Returns whether the rules are now different.
  bool apply(std::span<const FilterEdit> edits);
  /// Returns how many there were.
  std::size_t remove_expired(WallTime now);

  [[nodiscard]] Result<Filters> filters() const;
  /// In the oldest format that can hold its rules.
  [[nodiscard]] std::string text() const;

 private:
  struct Line {
    std::string text;
    FilterSide side = FilterSide::clients;
    std::optional<FilterRule> rule = std::nullopt;
  };

  [[nodiscard]] static Result<Line> parse_line(std::string_view text);
  [[nodiscard]] Result<> check_agreement(int version) const;

  std::string name_;
  std::vector<Line> lines_;
  int version_ = 1;            ///< What the format header says.
  std::size_t header_at_ = 0;  ///< No rule comes before it, so edits do not move it.
};

}  // namespace tb::access
