#pragma once

#include "protocol/control/messages.hpp"
#include "protocol/snapshot/snapshot_log.hpp"

namespace tb {

/// One datagram's part of a snapshot packet that is too long for one. That takes a large predicted state,
/// mostly with no baseline. The fragments have consecutive sequence numbers, and the packet is acknowledged
/// once all of them are.
struct Fragment {
  static constexpr std::size_t full_size = max_packet_size - 44;
  static constexpr std::size_t most = TypeRegistry::max_owned_size / full_size + 2;

  std::uint32_t index = 0, count = 0;
  Bytes bytes;

  [[nodiscard]] static std::uint32_t count_for(std::size_t size) {
    return static_cast<std::uint32_t>((size + full_size - 1) / full_size);
  }
  [[nodiscard]] static Fragment of(Bytes packet, std::uint32_t index);

  void write(BitWriter& out) const;
  [[nodiscard]] static std::optional<Fragment> read(BitReader& in);
};

/// Puts the newest fragmented packet together, whatever order its fragments arrive in.
class FragmentAssembler {
 public:
  explicit FragmentAssembler(Memory memory) : bytes_(memory) {}

  /// Takes the fragment of the datagram `sequence`. Returns false if it is of no use, as for an older packet.
  [[nodiscard]] bool add(PacketId sequence, const Fragment& fragment);

  [[nodiscard]] bool is_complete() const { return arrived_ == low_mask(static_cast<int>(count_)); }
  [[nodiscard]] PacketId id() const { return id_; }
  [[nodiscard]] Bytes packet() const { return Bytes(bytes_).first(size_); }

 private:
  PacketId id_ = -1;
  std::uint32_t count_ = 0;
  std::uint32_t arrived_ = 0;  ///< One bit for each fragment.
  Buffer bytes_;
  std::size_t size_ = 0;
};

}  // namespace tb
