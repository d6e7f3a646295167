#pragma once

#include <bit>
#include <map>
#include <string>
#include <tickback/hitboxes.hpp>
#include <type_traits>

namespace portable {

/// FNV-1a over values, so that neither padding nor the size of a type counts. Every bit of a float does.
class Hash {
 public:
  template <class... Values>
  void add(const Values&... values) {
    (add_one(values), ...);
  }

  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  template <class T>
  requires std::is_integral_v<T> || std::is_enum_v<T>
  void add_one(T number) {
    const auto bits = static_cast<std::uint64_t>(number);  // NOLINT(bugprone-signed-char-misuse): int8_t
    for (int shift = 0; shift < 64; shift += 8) value_ = (value_ ^ (bits >> shift & 0xFF)) * 0x100000001B3;
  }
  void add_one(float number) { add(std::bit_cast<std::uint32_t>(number)); }
  void add_one(tb::Vec3 v) { add(v.x, v.y, v.z); }
  void add_one(tb::Quat q) { add(q.x, q.y, q.z, q.w); }
  void add_one(tb::Angles angles) { add(angles.pitch, angles.yaw); }
  void add_one(const tb::Trace& trace) { add(trace.fraction, trace.end, trace.normal, trace.started_solid); }
  void add_one(const tb::Hit& hit) { add(hit.entity.value, hit.part, hit.distance, hit.point); }

  std::uint64_t value_ = 0xCBF29CE484222325;
};

using Hashes = std::map<std::string, Hash>;

}  // namespace portable
