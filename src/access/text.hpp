#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tickback/datagram.hpp>
#include <tickback/result.hpp>
#include <vector>

namespace tb::access {

/// Valid UTF-8 of at most `max_size` bytes, without `barred` or any character that breaks a line, steers a
/// terminal or turns the direction of writing. A byte that is not UTF-8 becomes a question mark.
[[nodiscard]] std::string plain_text(std::string_view text, std::size_t max_size,
                                     std::string_view barred = {});

/// Removes and returns what comes before the first `separator`, or all of `text`. The separator is dropped.
std::string_view take_until(std::string_view& text, char separator);
[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view text);

/// All of `text`, in decimal.
[[nodiscard]] inline std::optional<int> to_int(std::string_view text) {
  int value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

[[nodiscard]] std::string to_hex(Bytes bytes);
/// False unless `hex` fills `out` exactly.
[[nodiscard]] bool from_hex(std::string_view hex, std::span<std::uint8_t> out);

/// Every stored file opens with `tickback KIND VERSION`.
[[nodiscard]] std::string heading(std::string_view kind);
[[nodiscard]] Result<> check_heading(std::string_view line, std::string_view kind);

}  // namespace tb::access
