#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tickback/trace.hpp>
#include <vector>

// An hour has a million shots, so the page holds them in a compact form, and decodes only the few seconds
// that it shows. page/data.mjs reads what is written here.

namespace inspector {

inline constexpr std::int64_t block_milliseconds = 10'000;

/// How the two ends' records of a shot compare.
enum class Outcome : std::uint8_t {
  agreed,
  differed,
  server_only,
  cancelled,  ///< Only the client fired.
  unpaired,   ///< The client did not report it, perhaps because it never fired it.
};

/// Gives each distinct name a number.
class Names {
 public:
  std::size_t number_of(const std::string& name);
  [[nodiscard]] const std::vector<std::string>& all() const { return names_; }

 private:
  std::map<std::string, std::size_t, std::less<>> numbers_;
  std::vector<std::string> names_;
};

class BlockWriter {
 public:
  void number(std::uint64_t value);
  /// Rounded to a whole number. One that is out of range or not a number becomes zero.
  void signed_number(double value);
  void real(float value);
  void text(std::string_view value);

  /// One end of a shot. `owners` has a player's number plus one, or zero, for each target.
  void ray(const tb::TracedRay& ray, std::span<const std::size_t> owners, Names& types);

  std::string bytes;

 private:
  void vector(tb::Vec3 value, double step);
};

}  // namespace inspector
