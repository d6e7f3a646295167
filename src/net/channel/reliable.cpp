#include "net/channel/reliable.hpp"

#include <cassert>

namespace tb {
namespace {

constexpr int number_bits = 16;
constexpr Duration urgent_patience = std::chrono::milliseconds(5);

std::size_t window_index(MessageNumber number) {
  return static_cast<std::size_t>(number) % reliable_window_messages;
}

}  // namespace

ReliableSender::ReliableSender(Memory memory) : queue_(memory), bytes_(memory) {
  queue_.reserve(reliable_window_messages);
  bytes_.reserve(reliable_window_bytes);
}

bool ReliableSender::push(Bytes message, Order order) {
  assert(message.size() <= max_message_size);
  if (queue_.size() == reliable_window_messages || bytes_.size() + message.size() > reliable_window_bytes) {
    return false;
  }
  queue_.push_back({.size = static_cast<std::uint16_t>(message.size()), .order = order});
  append(bytes_, message);
  return true;
}

void ReliableSender::write(Time now, Duration patience, Sequence packet, BitWriter& out) {
  MessageNumber number = first_;
  Bytes rest = bytes_;
  for (Entry& entry : queue_) {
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
}

void ReliableSender::acknowledge(const Acks& acks) {
  if (acks.received == 0) return;
  for (Entry& entry : queue_) {
    for (std::size_t i = 0; i < entry.carried && !entry.acked; ++i) {
      entry.acked = acks.covers(widen(entry.packets[i], 16, acks.newest));
    }
  }
  auto done = queue_.begin();
  std::ptrdiff_t done_bytes = 0;
  for (; done != queue_.end() && done->acked; ++done) done_bytes += done->size;
  first_ += done - queue_.begin();
  queue_.erase(queue_.begin(), done);
  bytes_.erase(bytes_.begin(), bytes_.begin() + done_bytes);
}

bool ReliableSender::has_due(Time now) const {
  return std::ranges::any_of(queue_, [&](const Entry& entry) { return !entry.acked && entry.due <= now; });
}

bool ReliableSender::half_full() const {
  return queue_.size() * 2 >= reliable_window_messages || bytes_.size() * 2 >= reliable_window_bytes;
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
