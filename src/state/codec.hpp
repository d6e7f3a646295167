#pragma once

#include "state/layout.hpp"

// Codes travel as their difference from a base that both ends hold: an older copy, or the type's defaults.

namespace tb {

void write_delta(const Layout& layout, Codes base, Codes codes, BitWriter& out);
/// Whatever the bits, `codes` ends up within the layout's ranges. It may be where `base` is.
void read_delta(const Layout& layout, Codes base, std::span<Code> codes, BitReader& in);

/// The most that `write_delta` can write.
[[nodiscard]] std::size_t max_delta_bits(const Layout& layout);
/// What `write_delta` spends on one field.
[[nodiscard]] std::size_t delta_bits(const Layout& layout, const FieldLayout& field, Codes base, Codes codes);

}  // namespace tb
