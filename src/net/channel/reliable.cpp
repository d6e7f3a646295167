#include "net/channel/reliable.hpp"

#include <cassert>

namespace tb {
namespace {

constexpr int number_bits = 16;
/// A message is sent again at once when a packet this many after its last copy has arrived.
constexpr Sequence overtaken_when_lost = 6;
constexpr Duration urgent_patience = std::chrono::milliseconds(5);

/// The largest burst that is spread over time and not refused.
constexpr std::size_t burst_bytes = std::size_t{1} << 20;
constexpr std::size_t burst_messages = 8192;
/// Numbers travel as their low bits, so what waits must span less than half of their range.
constexpr std::size_t most_bursts = 3;
static_assert(most_bursts * burst_messages < 1U << (number_bits - 1));
/// Messages of low priority are held back while this many bytes have not been sent yet.
constexpr std::size_t most_unsent = 2048;

std::size_t window_index(MessageNumber number) {
  return static_cast<std::size_t>(number) % reliable_window_messages;
}

}  // namespace

ReliableSender::ReliableSender(Memory memory) : queue_(memory), bytes_(memory), held_back_(memory) {
  queue_.reserve(reliable_window_messages);
  bytes_.reserve(reliable_window_bytes);
}

bool ReliableSender::push(Bytes message, Order order) {
  assert(message.size() <= max_message_size);
  if (queue_.size() >= most_bursts * burst_messages || bytes_.size() >= most_bursts * burst_bytes)
    return false;
  queue_.push_back({.size = static_cast<std::uint16_t>(message.size()), .order = order});
  append(bytes_, message);
  bytes_unsent_ += message.size();
  return true;
}

bool ReliableSender::has_room_for_low_priority() const {
  return bytes_unsent_ < most_unsent && queue_.size() < reliable_window_messages / 2 &&
         bytes_.size() < reliable_window_bytes / 2;
}

void ReliableSender::release(Bytes low_priority_message) {
  static_cast<void>(push(low_priority_message, Order::in_order));
  queue_.back().is_low_priority = true;
  low_priority_in_queue_ += low_priority_message.size();
}

void ReliableSender::push_low_priority(Bytes message) {
  if (held_back_.empty() && has_room_for_low_priority()) return release(message);
  std::array<std::uint8_t, max_message_size + 8> block;
  BitWriter out(block);
  out.write_sized(message);
  append(held_back_, out.bytes());
}

void ReliableSender::release_held_back() {
  while (bytes_held_back() > 0 && has_room_for_low_priority()) {
    const Bytes message = BitReader(Bytes(held_back_).subspan(held_back_from_)).read_sized();
    held_back_from_ = static_cast<std::size_t>(message.data() + message.size() - held_back_.data());
    release(message);
  }
  if (held_back_from_ <= held_back_.size() / 2) return;
  held_back_.erase(held_back_.begin(),
                   held_back_.begin() + static_cast<std::ptrdiff_t>(std::exchange(held_back_from_, 0)));
}

void ReliableSender::write(Time now, Duration patience, Sequence packet, double credit, BitWriter& out) {
  const auto last_bit = static_cast<double>(out.bits()) + credit * 8;
  MessageNumber number = first_;
  Bytes rest = Bytes(bytes_).first(std::min(bytes_.size(), reliable_window_bytes));
  for (Entry& entry : std::span(queue_).first(std::min(queue_.size(), reliable_window_messages))) {
    if (entry.size > rest.size() || static_cast<double>(out.bits()) >= last_bit) break;
    if (!entry.acked && entry.due <= now) {
      const std::size_t mark = out.bits();
      out.write_flag(true);
      out.write_flag(entry.order == Order::in_order);
      out.write_low(number, number_bits);
      out.write_sized(rest.first(entry.size));
      if (out.bits_left() == 0) {
        out.rewind(mark);
        break;
      }
      if (entry.carried == 0) bytes_unsent_ -= entry.size;
      // A message that was lost once is on a bad link, so its further copies come sooner.
      entry.due = now + (entry.carried == 0 ? patience : patience / 3);
      if (entry.order == Order::urgent && entry.carried + 1U < entry.packets.size())
        entry.due = now + urgent_patience;
      std::shift_right(entry.packets.begin(), entry.packets.end(), 1);
      entry.packets[0] = static_cast<std::uint16_t>(packet);
      if (entry.carried < entry.packets.size()) ++entry.carried;
    }
    rest = rest.subspan(entry.size);
    ++number;
  }
  out.write_flag(false);
  if (!held_back_.empty()) release_held_back();
}

void ReliableSender::acknowledge(const Acks& acks) {
  if (acks.received == 0) return;
  for (Entry& entry : queue_) {
    // Messages are first sent in order, so none after this one has been.
    if (entry.carried == 0) break;
    for (std::size_t i = 0; i < entry.carried && !entry.acked; ++i) {
      entry.acked = acks.covers(widen(entry.packets[i], 16, acks.newest));
    }
    if (acks.newest - widen(entry.packets[0], 16, acks.newest) >= overtaken_when_lost)
      entry.due = Time::min();
  }
  auto done = queue_.begin();
  std::ptrdiff_t done_bytes = 0;
  for (; done != queue_.end() && done->acked; ++done) {
    done_bytes += done->size;
    if (done->is_low_priority) low_priority_in_queue_ -= done->size;
  }
  first_ += done - queue_.begin();
  queue_.erase(queue_.begin(), done);
  bytes_.erase(bytes_.begin(), bytes_.begin() + done_bytes);
  if (!held_back_.empty()) release_held_back();
}

bool ReliableSender::has_due(Time now) const {
  std::size_t bytes = 0;
  for (const Entry& entry : std::span(queue_).first(std::min(queue_.size(), reliable_window_messages))) {
    if ((bytes += entry.size) > reliable_window_bytes) break;
    if (!entry.acked && entry.due <= now) return true;
  }
  return false;
}

bool ReliableSender::has_room_for_burst() const {
  return queue_.size() < burst_messages && bytes_.size() < burst_bytes;
}

ReliableReceiver::ReliableReceiver(Memory memory) : held_(memory), held_bytes_(memory) {
  held_.reserve(reliable_window_messages);
  held_bytes_.reserve(reliable_window_bytes);
}

std::optional<ReliableReceiver::Incoming> ReliableReceiver::read(BitReader& in, MessageNumber near) {
  if (!in.read_flag()) return std::nullopt;
  const Order order = in.read_flag() ? Order::in_order : Order::on_arrival;
  const MessageNumber number = in.read_near(near, number_bits);
  return Incoming{number, order, in.read_sized()};
}

bool ReliableReceiver::is_new(MessageNumber number) const {
  return number >= next_ && !arrived_[window_index(number)];
}

void ReliableReceiver::check(BitReader& in) const {
  std::size_t to_hold = held_bytes_.size();
  while (const std::optional<Incoming> message = read(in, next_)) {
    if (is_new(message->number)) to_hold += message->bytes.size();
    if (message->number >= next_ + std::ssize(arrived_) || to_hold > reliable_window_bytes) in.fail();
  }
}

void ReliableReceiver::deliver(BitReader in, MessageSink& sink) {
  const MessageNumber near = next_;
  while (const std::optional<Incoming> message = read(in, near)) {
    if (!is_new(message->number)) continue;
    arrived_[window_index(message->number)] = true;
    if (message->order == Order::on_arrival || message->number == next_) {
      sink.on_message(message->bytes);
    } else {
      held_.push_back({message->number, message->bytes.size()});
      append(held_bytes_, message->bytes);
    }
    for (; arrived_[window_index(next_)]; ++next_) {
      arrived_[window_index(next_)] = false;
      release(next_, sink);
    }
  }
}

void ReliableReceiver::release(MessageNumber number, MessageSink& sink) {
  auto start = held_bytes_.begin();
  for (auto held = held_.begin(); held != held_.end(); ++held) {
    const auto end = start + static_cast<std::ptrdiff_t>(held->size);
    if (held->number == number) {
      sink.on_message(Bytes(start, end));
      held_bytes_.erase(start, end);
      held_.erase(held);
      return;
    }
    start = end;
  }
}

}  // namespace tb
