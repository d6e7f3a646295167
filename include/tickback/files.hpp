#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>
#include <tickback/export.hpp>
#include <tickback/result.hpp>

namespace tb::files {

inline constexpr std::size_t default_size_limit = std::size_t{64} << 20;

/// Reads a file as it is. A pipe or a device will do, unless it is silent for five seconds.
[[nodiscard]] TB_API Result<std::string> read_bytes(const std::string& path,
                                                    std::size_t size_limit = default_size_limit);
/// What `read_text` makes of a file's bytes.
[[nodiscard]] TB_API Result<std::string> as_text(std::string bytes, std::string_view name);

/// Reads a text file however an editor saved it. UTF-16 becomes UTF-8, a byte-order mark is dropped, and
/// every line ends in LF. `size_limit` is in bytes of the file.
[[nodiscard]] TB_API Result<std::string> read_text(const std::string& path,
                                                   std::size_t size_limit = default_size_limit);
/// The same for the rest of a stream, which messages call `name`.
[[nodiscard]] TB_API Result<std::string> read_text(std::istream& stream, std::string_view name,
                                                   std::size_t size_limit = default_size_limit);

/// The error `name:line: cause`.
[[nodiscard]] TB_API tl::unexpected<Error> fail_at(std::string_view name, int line, std::string_view cause);

}  // namespace tb::files
