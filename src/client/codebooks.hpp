#pragma once

#include "codec/codebook.hpp"
#include "sim/snapshot.hpp"

namespace tb {

/// The editions of the codebook that a layer may be coded with: the first, and the last two to arrive.
class Codebooks {
 public:
  /// `types` must outlive it.
  Codebooks(std::span<const Type> types, TickRate rate)
      : coders_(types, rate), first_(coders_), draft_(first_) {}

  /// Takes a `codebook` message. False if it is bad.
  [[nodiscard]] bool receive(BitReader& in) {
    const bool ends_edition = in.read_flag();
    const std::uint32_t edition = in.read(edition_bits);
    if (!draft_.apply(in.read_rest()) || in.failed()) return false;
    if (!ends_edition) return true;
    std::swap(kept_[0], kept_[1]);
    kept_[0].emplace(edition, draft_);
    return true;
  }

  /// Null if it is not kept.
  [[nodiscard]] const Codebook* find(std::optional<std::uint32_t> edition) const {
    if (!edition) return &first_;
    for (const auto& kept : kept_) {
      if (kept && kept->first == edition) return &kept->second;
    }
    return nullptr;
  }
  [[nodiscard]] Coders& coders() { return coders_; }

 private:
  Coders coders_;
  Codebook first_, draft_;
  std::array<std::optional<std::pair<std::uint32_t, Codebook>>, 2> kept_;  ///< Newest first.
};

}  // namespace tb
