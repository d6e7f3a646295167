#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tickback/filters.hpp>
#include <vector>

namespace tb::access {

[[nodiscard]] std::string tidy_note(std::string_view note);
/// Reads the format of docs/access.md. Messages call the text `name`.
[[nodiscard]] Result<Filters> parse_filters(std::string_view text, std::string_view name);

/// The text of a list of filters, line by line, so that an edit keeps its order and its comments.
class FilterFile {
 public:
  static constexpr std::size_t size_limit = std::size_t{64} << 20;

  /// The text of a file without rules.
  [[nodiscard]] static std::string blank();
  [[nodiscard]] static Result<FilterFile> parse(std::string_view text, std::string_view name);

  /// Replaces any rule for the same side and subject.
  void add(FilterSide side, const FilterRule& rule);
  bool remove(FilterSide side, const FilterSubject& subject);
  /// Returns how many there were.
  std::size_t remove_expired(WallTime now);

  [[nodiscard]] Result<Filters> filters() const;
  [[nodiscard]] std::string text() const;

 private:
  struct Line {
    std::string text;
    FilterSide side = FilterSide::clients;
    std::optional<FilterRule> rule = std::nullopt;
  };

  [[nodiscard]] static Result<Line> parse_line(std::string_view text);
  [[nodiscard]] Result<> check_agreement() const;

  std::string name_;
  std::vector<Line> lines_;
};

}  // namespace tb::access
