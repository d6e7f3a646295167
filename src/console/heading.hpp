#pragma once

#include <string>
#include <string_view>
#include <tickback/result.hpp>

// A stored text file opens with `tickback KIND VERSION`.

namespace tb::console {

[[nodiscard]] std::string heading(std::string_view kind);
/// Fails for another kind of file, or a newer version.
[[nodiscard]] Result<> check_heading(std::string_view line, std::string_view kind);

}  // namespace tb::console
