#pragma once

#include <algorithm>
#include <string_view>

namespace tb::world {

/// Whether `name` is one of `patterns`, which are parted by spaces. A `*` at either end of one stands for any
/// text.
[[nodiscard]] inline bool matches(std::string_view name, std::string_view patterns) {
  while (!patterns.empty()) {
    std::string_view pattern = patterns.substr(0, patterns.find(' '));
    patterns.remove_prefix(std::min(patterns.size(), pattern.size() + 1));
    const bool any_start = pattern.starts_with('*'), any_end = pattern.ends_with('*');
    pattern = pattern.substr(any_start ? 1 : 0, pattern.size() - (any_start ? 1 : 0) - (any_end ? 1 : 0));
    const bool found = any_start && any_end ? name.find(pattern) != std::string_view::npos
                       : any_start          ? name.ends_with(pattern)
                       : any_end            ? name.starts_with(pattern)
                                            : name == pattern;
    if (found) return true;
  }
  return false;
}

}  // namespace tb::world
