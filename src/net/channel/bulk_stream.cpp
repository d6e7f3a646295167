#include "net/channel/bulk_stream.hpp"

#include <utility>

namespace tb {
namespace {

constexpr std::size_t most_transfers_waiting = 256;
constexpr std::size_t most_bulk_waiting = 2 * max_bulk_size;
constexpr int offset_bits = std::bit_width(max_bulk_size);

}  // namespace

SharedBuffer share_copy(Bytes bytes, Memory memory) {
  const auto buffer = std::allocate_shared<Buffer>(std::pmr::polymorphic_allocator<Buffer>(memory));
  append(*buffer, bytes);
  return buffer;
}

void BulkBlock::write(BitWriter& out) const {
  out.write_flag(kind == BulkKind::game);
  out.write_varying(number);
  out.write_varying(tag, 4);
  out.write(size, offset_bits);
  out.write(offset, offset_bits);
  out.write_bytes(bytes);
}

std::optional<BulkBlock> BulkBlock::read(BitReader& in) {
  const BulkBlock block{in.read_flag() ? BulkKind::game : BulkKind::level,
                        in.read_varying(),
                        in.read_varying(4),
                        in.read(offset_bits),
                        in.read(offset_bits),
                        in.read_rest()};
  const bool fits = block.size <= max_bulk_size && block.offset + block.bytes.size() <= block.size;
  return in.finished() && fits ? std::optional(block) : std::nullopt;
}

bool BulkStream::send(std::uint32_t tag, SharedBuffer bytes) {
  std::size_t waiting = bytes->size();
  for (const Outgoing& transfer : outgoing_) waiting += transfer.bytes->size();
  if (outgoing_.size() == most_transfers_waiting || waiting > most_bulk_waiting) return false;
  const auto size = static_cast<std::uint32_t>(bytes->size());
  // A level is only sent to a client that has asked for it.
  outgoing_.push_back(
      {++outgoing_number_, tag, std::move(bytes), {size, kind_ == BulkKind::level, memory()}});
  return true;
}

std::optional<BulkBlock> BulkStream::next_block(Time now, const BulkSender::Limits& limits,
                                                CongestionController& congestion) {
  if (outgoing_.empty()) return std::nullopt;
  Outgoing& transfer = outgoing_.front();
  const std::optional<ByteRange> range = transfer.sender.next(now, limits, congestion);
  if (!range) return std::nullopt;
  const Bytes whole = *transfer.bytes;
  return BulkBlock{kind_,        transfer.number,
                   transfer.tag, static_cast<std::uint32_t>(whole.size()),
                   range->begin, whole.subspan(range->begin, range->size())};
}

bool BulkStream::receive(const BulkBlock& block) {
  if (is_new(block)) {
    // A level may be replaced by a newer one, but the game must see each of its own transfers.
    if (incoming_ && kind_ == BulkKind::game) return false;
    incoming_.emplace(block.size, memory());
    incoming_number_ = block.number;
    incoming_tag_ = block.tag;
    incoming_size_ = block.size;
  }
  if (block.number != incoming_number_) return false;
  owes_ack_ = true;
  return !incoming_ || incoming_->add(block.offset, block.bytes);
}

void BulkStream::write_ack(BitWriter& out) {
  // Room is kept for the flags that follow.
  constexpr std::size_t bits_kept = 8;
  const std::size_t mark = out.bits();
  if (owes_ack()) {
    out.write_flag(true);
    out.write_varying(incoming_number_);
    (incoming_ ? incoming_->ack() : BulkAck{incoming_size_}).write(out);
    owes_ack_ = out.bits_left() < bits_kept;
    if (!owes_ack_) return;
    out.rewind(mark);
  }
  out.write_flag(false);
}

void BulkStream::check_ack(BitReader& in) {
  if (!in.read_flag()) return;
  in.read_varying();
  static_cast<void>(BulkAck::read(in));
}

void BulkStream::read_ack(Time now, BitReader& in, CongestionController& congestion) {
  if (!in.read_flag()) return;
  const std::uint32_t number = in.read_varying();
  const BulkAck ack = BulkAck::read(in);
  if (outgoing_.empty() || outgoing_.front().number != number) return;
  Outgoing& transfer = outgoing_.front();
  const std::uint32_t before = transfer.sender.arrived();
  transfer.sender.acknowledge(now, ack, congestion);
  bytes_delivered_ += transfer.sender.arrived() - before;
  if (!transfer.sender.is_complete()) return;
  if (kind_ == BulkKind::game)
    finished_.push_back({{}, false, transfer.tag, transfer.bytes->size(), transfer.bytes->size(), {}});
  outgoing_.erase(outgoing_.begin());
}

void BulkStream::list(ClientId client, Vector<BulkTransfer>& list) {
  for (const BulkTransfer& transfer : finished_) list.emplace_back(transfer).client = client;
  finished_.clear();
  for (const Outgoing& transfer : outgoing_) {
    // An empty transfer would look complete before it is.
    if (!transfer.bytes->empty())
      list.push_back({client, false, transfer.tag, transfer.bytes->size(), transfer.sender.arrived(), {}});
  }
  if (!incoming_) return;
  was_listed_complete_ = incoming_->is_complete();
  list.push_back({client, true, incoming_tag_, incoming_size_, incoming_->arrived(),
                  was_listed_complete_ ? Bytes(incoming_->bytes()) : Bytes{}});
}

void BulkStream::drop_listed() {
  if (std::exchange(was_listed_complete_, false)) drop_incoming();
}

}  // namespace tb
