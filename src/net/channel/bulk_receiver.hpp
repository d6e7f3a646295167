#pragma once

#include <tickback/containers.hpp>

#include "base/bits.hpp"
#include "base/memory.hpp"

// A bulk transfer travels as blocks of any size, one to a datagram. Both ends hold all of it, so a lost block
// holds up no other.

namespace tb {

/// The bytes from `begin` up to, and not including, `end`.
struct ByteRange {
  std::uint32_t begin = 0, end = 0;

  [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

/// Says which bytes of a transfer have arrived: all those before `end` that are in no gap. Each stands alone,
/// so losing one costs nothing.
struct BulkAck {
  static constexpr std::size_t most_gaps = 64;

  std::uint32_t end = 0;
  Array<ByteRange, most_gaps> gaps{};  ///< In order.

  [[nodiscard]] bool covers(ByteRange range) const;
  void write(BitWriter& out) const;
  [[nodiscard]] static BulkAck read(BitReader& in);
};

/// Puts one transfer together.
class BulkReceiver {
 public:
  BulkReceiver(std::uint32_t size, Memory memory) : size_(size), bytes_(memory), gaps_(memory) {}

  /// Stores a block. Returns false, and changes nothing, if it does not lie within the transfer, or would
  /// leave too much missing before it.
  [[nodiscard]] bool add(std::uint32_t offset, Bytes block);

  [[nodiscard]] BulkAck ack() const;
  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t arrived() const { return arrived_; }
  [[nodiscard]] bool is_complete() const { return arrived_ == size_; }
  /// It is whole only once the transfer is complete.
  [[nodiscard]] Buffer& bytes() { return bytes_; }

 private:
  std::uint32_t size_, arrived_ = 0;
  Buffer bytes_;            ///< It reaches to the end of the furthest block so far.
  Vector<ByteRange> gaps_;  ///< The parts of `bytes_` that are still missing, in order.
};

}  // namespace tb
