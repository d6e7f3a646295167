#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <tickback/export.hpp>
#include <tickback/result.hpp>

namespace tb {

/// A date and time, for what must outlast a run: the end of a ban or of a ticket.
using WallTime = std::chrono::sys_seconds;

[[nodiscard]] TB_API WallTime wall_now();
/// As in 2031-05-17T09:30:00Z.
[[nodiscard]] TB_API std::string to_string(WallTime time);
/// Reads that form; a date alone, which means its first second in UTC; or a span from `now`: 90s, 30m, 12h,
/// 7d or 2w. Fails for a time that has passed.
[[nodiscard]] TB_API Result<WallTime> parse_expiry(std::string_view text, WallTime now);

}  // namespace tb
