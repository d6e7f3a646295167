#pragma once

#include "base/memory.hpp"
#include "entity/schema/record.hpp"

namespace tb {

/// What the codec knows of a record from its schema alone. Here scalar 0 is the life code.
struct RecordShape {
  /// Describes the rate of a scalar that has `moves_at`.
  struct Rate {
    std::size_t scalar = 0;  ///< The index of the scalar that holds the rate; 0 for none.
    std::int64_t zero = 0;   ///< The rate's code for standing still.
    int doublings = 0;       ///< log2 of the rate's step divided by the moving scalar's step.
  };

  explicit RecordShape(const Layout& described, Memory from = default_memory());

  [[nodiscard]] std::size_t size() const { return vacant.size(); }
  [[nodiscard]] int bits(std::size_t scalar) const { return 32 - static_cast<int>(unused_bits[scalar]); }

  const Layout* layout;
  Memory memory;
  Vector<Code> vacant;                ///< The default record, which stands in for a missing baseline.
  Vector<std::uint32_t> unused_bits;  ///< The high bits that each code leaves unused. Padded to whole blocks.
  Vector<Code> largest;               ///< Each scalar's largest code. Padded to whole blocks.
  Vector<std::size_t> raw_floats{memory};
  Vector<std::size_t> neighbours;  ///< The previous scalar in the same field, or 0.
  Vector<Rate> rates;
  std::size_t raw_bits = 0;
};

}  // namespace tb
