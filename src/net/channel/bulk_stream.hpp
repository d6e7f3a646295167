#pragma once

#include <tickback/bulk.hpp>

#include "net/channel/bulk_sender.hpp"

namespace tb {

/// A connection has two streams, so that a level never waits behind a game's transfer.
enum class BulkKind : std::uint8_t { level, game };

/// Bytes that several connections may be sending at once.
using SharedBuffer = std::shared_ptr<const Buffer>;
[[nodiscard]] SharedBuffer share_copy(Bytes bytes, Memory memory);

/// One block, with all that its receiver needs to begin the transfer.
struct BulkBlock {
  BulkKind kind{};
  std::uint32_t number = 0;  ///< Counts a stream's transfers in one direction, from 1.
  std::uint32_t tag = 0, size = 0, offset = 0;
  Bytes bytes;

  void write(BitWriter& out) const;
  /// The result points into what `in` reads.
  [[nodiscard]] static std::optional<BulkBlock> read(BitReader& in);
};

/// Bulk transfers of one kind. Each direction carries one at a time, in order.
class BulkStream {
 public:
  BulkStream(BulkKind kind, Memory memory) : kind_(kind), outgoing_(memory), finished_(memory) {}

  /// Returns false if too much is waiting already.
  [[nodiscard]] bool send(std::uint32_t tag, SharedBuffer bytes);
  void cancel_sending() { outgoing_.clear(); }
  [[nodiscard]] bool is_sending() const { return !outgoing_.empty(); }
  /// How many bytes have reached the other end, over all transfers.
  [[nodiscard]] std::uint64_t bytes_delivered() const { return bytes_delivered_; }
  [[nodiscard]] std::optional<BulkBlock> next_block(Time now, const BulkSender::Limits& limits,
                                                    CongestionController& congestion);

  /// Whether a block is of a transfer that has not begun to arrive. Its owner decides whether to take it.
  [[nodiscard]] bool is_new(const BulkBlock& block) const { return block.number > incoming_number_; }
  /// Returns false if the block is refused.
  [[nodiscard]] bool receive(const BulkBlock& block);
  /// The transfer that is arriving, or has arrived and not been dropped. Null if there is none.
  [[nodiscard]] BulkReceiver* incoming() { return incoming_ ? &*incoming_ : nullptr; }
  /// Frees it. Its sender is told that all of it has arrived.
  void drop_incoming() { incoming_.reset(); }

  /// A game's transfer is acknowledged as complete only once it is dropped, since the next has no room
  /// before.
  [[nodiscard]] bool owes_ack() const {
    return owes_ack_ && !(kind_ == BulkKind::game && incoming_ && incoming_->is_complete());
  }
  /// Writes the ack that is owed, if there is one and it fits.
  void write_ack(BitWriter& out);
  /// Steps over what `write_ack` wrote, and fails `in` if it is malformed.
  static void check_ack(BitReader& in);
  void read_ack(Time now, BitReader& in, CongestionController& congestion);

  /// Adds every transfer to `list`. Call `drop_listed` when the game has seen the list.
  void list(ClientId client, Vector<BulkTransfer>& list);
  void drop_listed();

 private:
  struct Outgoing {
    std::uint32_t number, tag;
    SharedBuffer bytes;
    BulkSender sender;
  };

  [[nodiscard]] Memory memory() const { return outgoing_.get_allocator().resource(); }

  BulkKind kind_;
  Vector<Outgoing> outgoing_;      ///< Only the first is being sent.
  Vector<BulkTransfer> finished_;  ///< Outgoing transfers that are complete, and have not been listed.
  std::uint32_t outgoing_number_ = 0;
  std::uint64_t bytes_delivered_ = 0;

  std::optional<BulkReceiver> incoming_;
  std::uint32_t incoming_number_ = 0, incoming_tag_ = 0, incoming_size_ = 0;
  bool owes_ack_ = false;
  bool was_listed_complete_ = false;
};

}  // namespace tb
