#pragma once

#include <bitset>

#include "base/memory.hpp"
#include "net/channel/acks.hpp"

namespace tb {

/// Counts one direction's reliable messages from 0.
using MessageNumber = std::int64_t;

enum class Order : std::uint8_t {
  in_order,    ///< Delivered after every message that was sent before it.
  on_arrival,  ///< Delivered exactly once, without waiting for earlier messages.
  urgent,      ///< Like `on_arrival`, and sent in four packets in a row in case some are lost.
};

inline constexpr std::size_t max_message_size = 1024;
/// The most that may be sent and unacknowledged, which is also the most that a receiver must hold.
inline constexpr std::size_t reliable_window_messages = 1024;
inline constexpr std::size_t reliable_window_bytes = std::size_t{32} * 1024;

/// Repeats messages in outgoing packets until one of those packets is acknowledged.
class ReliableSender {
 public:
  explicit ReliableSender(Memory memory = default_memory());

  /// Queues a message. Returns false if several times a burst's worth is waiting already.
  [[nodiscard]] bool push(Bytes message, Order order);
  /// Queues an ordered message that those of `push` may overtake, so that a burst of the game's messages
  /// holds up no event or effect. The caller limits `low_priority_bytes`.
  void push_low_priority(Bytes message);
  /// Writes due messages while they fit and `credit` bytes are not used up, and then an end mark.
  void write(Time now, Duration patience, Sequence packet, double credit, BitWriter& out);
  void acknowledge(const Acks& acks);

  void prefetch_queue() const {
    prefetch_all(std::span(queue_).first(std::min<std::size_t>(queue_.size(), 32)));
    prefetch_all(std::span(bytes_).last(std::min<std::size_t>(bytes_.size(), 512)));
  }
  [[nodiscard]] bool has_due(Time now) const;
  [[nodiscard]] bool idle() const { return queue_.empty(); }
  /// Whether less than a whole burst has been pushed and not acknowledged.
  [[nodiscard]] bool has_room_for_burst() const;
  /// The unacknowledged bytes from `push`, and those from `push_low_priority`.
  [[nodiscard]] std::size_t bytes_waiting() const { return bytes_.size() - low_priority_in_queue_; }
  [[nodiscard]] std::size_t low_priority_bytes() const { return low_priority_in_queue_ + bytes_held_back(); }
  /// How many bytes a message that is pushed now has to wait for.
  [[nodiscard]] std::size_t bytes_unsent() const { return bytes_unsent_; }
  /// Every message before this one has been acknowledged.
  [[nodiscard]] MessageNumber acknowledged() const { return first_; }
  [[nodiscard]] MessageNumber pushed() const { return first_ + std::ssize(queue_); }

 private:
  struct Entry {
    Time due = Time::min();
    std::array<std::uint16_t, 4> packets{};  ///< The low bits of the last few packets that carried it.
    std::uint16_t size = 0;
    std::uint8_t carried = 0;  ///< How many of `packets` are in use.
    Order order = Order::in_order;
    bool acked = false;
    bool is_low_priority = false;
  };

  [[nodiscard]] std::size_t bytes_held_back() const { return held_back_.size() - held_back_from_; }
  [[nodiscard]] bool has_room_for_low_priority() const;
  void release(Bytes low_priority_message);
  /// Moves messages of low priority into the queue, as far as they would be sent next.
  void release_held_back();

  Vector<Entry> queue_;         ///< Only the first window's worth may be sent.
  Vector<std::uint8_t> bytes_;  ///< The bytes of the queued messages, end to end.
  MessageNumber first_ = 0;
  std::size_t bytes_unsent_ = 0, low_priority_in_queue_ = 0;
  Buffer held_back_;  ///< Messages of low priority as sized blocks, from `held_back_from_` on.
  std::size_t held_back_from_ = 0;
};

class MessageSink {
 public:
  virtual ~MessageSink() = default;
  /// The bytes last for the call.
  virtual void on_message(Bytes message) = 0;
};

/// Delivers each message once, holding back those that must wait for an earlier one.
class ReliableReceiver {
 public:
  explicit ReliableReceiver(Memory memory = default_memory());

  /// Steps over a packet's messages, failing `in` if they break the window. Changes nothing.
  void check(BitReader& in) const;
  /// Passes a packet's messages to `sink`, or holds them until their turn. They must have passed `check`.
  void deliver(BitReader in, MessageSink& sink);

  /// Every message before this one has been delivered.
  [[nodiscard]] MessageNumber delivered() const { return next_; }

 private:
  struct Incoming {
    MessageNumber number;
    Order order;
    Bytes bytes;
  };
  struct Held {
    MessageNumber number;
    std::size_t size;
  };

  [[nodiscard]] static std::optional<Incoming> read(BitReader& in, MessageNumber near);
  [[nodiscard]] bool is_new(MessageNumber number) const;
  void release(MessageNumber number, MessageSink& sink);

  MessageNumber next_ = 0;
  /// Which messages from `next_` on have arrived, indexed by number modulo the window.
  std::bitset<reliable_window_messages> arrived_;
  Vector<Held> held_;
  Vector<std::uint8_t> held_bytes_;
};

}  // namespace tb
