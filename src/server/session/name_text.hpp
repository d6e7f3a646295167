#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tb {

/// A hash of what a reader sees of a name. It ignores letter case, spaces, whatever draws as nothing, and the
/// three characters that a query's reply leaves out. Returns nothing if that is the whole name.
[[nodiscard]] std::optional<std::uint64_t> visible_hash(std::string_view name);

/// The start of a name, in at most `size` bytes. It parts no letter from its marks, and no emoji sequence.
[[nodiscard]] std::string_view shorten_name(std::string_view name, std::size_t size);

}  // namespace tb
