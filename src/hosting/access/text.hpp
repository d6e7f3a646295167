#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tickback/datagram.hpp>
#include <tickback/result.hpp>
#include <vector>

namespace tb::access {

/// Removes and returns what comes before the first `separator`, or all of `text`. The separator is dropped.
std::string_view take_until(std::string_view& text, char separator);
[[nodiscard]] std::vector<std::string_view> words_of(std::string_view text);

/// An address without its port, and without the brackets of IPv6.
[[nodiscard]] std::string host_text(const Address& address);

[[nodiscard]] std::string to_hex(Bytes bytes);
/// False unless `hex` fills `out` exactly.
[[nodiscard]] bool from_hex(std::string_view hex, std::span<std::uint8_t> out);

}  // namespace tb::access
