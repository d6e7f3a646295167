#pragma once

#include "target.hpp"

// An input that holds many datagrams or chunks parts them with a mark, so that one can grow or shrink alone.

namespace tb::fuzz {

constexpr std::string_view record_mark = "\xF5~\xA7|";
inline constexpr std::size_t most_records = 400;

/// Leaves out the empty ones.
[[nodiscard]] inline Inputs split_records(std::string_view input) {
  Inputs records;
  while (!input.empty() && records.size() < most_records) {
    const std::string_view record = input.substr(0, input.find(record_mark));
    if (!record.empty()) records.emplace_back(record);
    input.remove_prefix(std::min(input.size(), record.size() + record_mark.size()));
  }
  return records;
}

[[nodiscard]] inline std::string join_records(const Inputs& records) {
  std::string input;
  for (const std::string& record : records) input.append(record).append(record_mark);
  return input;
}

}  // namespace tb::fuzz
