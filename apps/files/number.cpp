#include "files/number.hpp"

#include <charconv>
#include <cmath>
#include <string>

namespace tb::files {
namespace {

/// Takes the sign off the front of `cell`, and returns it as 1 or -1.
double take_sign(std::string_view& cell) {
  for (const std::string_view sign : {"+", "-", "\xE2\x88\x92"}) {  // The last is the typographic minus.
    if (!cell.starts_with(sign)) continue;
    cell.remove_prefix(sign.size());
    return sign == "+" ? 1 : -1;
  }
  return 1;
}

}  // namespace

std::optional<Number> parse_number(std::string_view cell) {
  const double sign = take_sign(cell);
  if (cell.starts_with('-')) return std::nullopt;
  Number number;
  std::string digits(cell);
  if (const std::size_t at = cell.find_first_of(".,"); at != std::string_view::npos) {
    number.mark = cell[at];
    number.may_be_grouped = at >= 1 && at <= 3 && cell[0] != '0' && cell.size() == at + 4 &&
                            cell.find_first_of("eE") == std::string_view::npos;
    digits[at] = '.';
  }
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, number.value);
  if (error != std::errc{} || end != last || !std::isfinite(number.value)) return std::nullopt;
  number.value *= sign;
  return number;
}

}  // namespace tb::files
