#pragma once

#include <string_view>
#include <tickback/export.hpp>

namespace tb {

/// Such as "0.1.0".
[[nodiscard]] TB_API std::string_view version();
/// As in 2031-05-17T09:30:00Z: the first build after the sources last changed, or else SOURCE_DATE_EPOCH.
[[nodiscard]] TB_API std::string_view build_time();

}  // namespace tb
