#pragma once

#include "state/layout.hpp"

// A record is one slot of a frame: a life code, and then the lanes of the slot's type.

namespace tb {

/// Counts the entities that have lived in a slot. It wraps.
using Generation = std::uint16_t;

[[nodiscard]] constexpr Code life_code(Generation generation, bool live) {
  return Code{generation} << 1 | (live ? 1U : 0U);
}
/// No record has it.
inline constexpr Code unknown_life = UINT32_MAX;

[[nodiscard]] constexpr bool is_live(Codes record) { return (record[0] & 1) != 0; }
[[nodiscard]] constexpr Generation generation_of(Codes record) {
  return static_cast<Generation>(record[0] >> 1);
}

template <class T>
[[nodiscard]] constexpr std::span<T> lanes_of(std::span<T> record) {
  return record.subspan(1);
}

/// What a record's lanes are coded against. `base` may be empty, or vacant.
[[nodiscard]] inline Codes base_lanes(const Layout& layout, Codes base) {
  return !base.empty() && is_live(base) ? lanes_of(base) : Codes(layout.defaults);
}

void write_record(const Layout& layout, Codes base, Codes record, BitWriter& out);
/// A vacant record gets the default lanes, so that equal states have equal codes.
void read_record(const Layout& layout, Codes base, std::span<Code> record, BitReader& in);
[[nodiscard]] std::size_t max_record_bits(const Layout& layout);

}  // namespace tb
