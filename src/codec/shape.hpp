#pragma once

#include "state/record.hpp"

namespace tb {

/// What the codec knows of a record from its schema alone. Here lane 0 is the life code.
struct RecordShape {
  /// A lane that `moves_at` another.
  struct Rate {
    std::size_t lane = 0;   ///< 0 for none.
    std::int64_t zero = 0;  ///< That lane's code for standing still.
    int doublings = 0;      ///< From its step to this one's.
  };

  explicit RecordShape(const Layout& described);

  [[nodiscard]] std::size_t size() const { return vacant.size(); }
  [[nodiscard]] int bits(std::size_t lane) const { return 32 - static_cast<int>(unused_bits[lane]); }

  const Layout* layout;
  std::vector<Code> vacant;                ///< Stands in for a baseline where there is none.
  std::vector<std::uint32_t> unused_bits;  ///< Padded to whole blocks.
  std::vector<Code> largest;               ///< The same.
  std::vector<std::size_t> raw_floats;
  std::vector<std::size_t> neighbours;  ///< The lane before in the same field, or 0.
  std::vector<Rate> rates;
  std::size_t raw_bits = 0;
};

}  // namespace tb
