#pragma once

#include <array>
#include <map>
#include <string_view>
#include <tickback/filters.hpp>

namespace tb::host {

/// Checks passwords. Each source prefix may be wrong five times at once, and then once in five seconds.
class PasswordChecker {
 public:
  enum class Verdict : std::uint8_t {
    right,
    wrong,
    throttled,  ///< The password was not looked at.
  };

  /// An empty one opens to nobody.
  void set_password(std::string_view password);
  [[nodiscard]] Verdict check(Time now, const Address& from, std::string_view password);

 private:
  std::optional<std::array<std::uint8_t, 32>> digest_;
  std::map<AddressRange, Time> forgiven_at_;
};

}  // namespace tb::host
