#pragma once

#include "net/channel/connection.hpp"
#include "protocol/control/messages.hpp"
#include "protocol/snapshot/sleeper_changes.hpp"
#include "server/replication/relevancy_set.hpp"

namespace tb {

/// Keeps one client's set of sleepers up to date with the server's, by reliable messages. Changes go first.
/// With the room that is left it reviews the rest, a few in each snapshot, and so streams in what has become
/// relevant.
class SleeperSender {
 public:
  struct Context {
    const Sleepers& all;
    const RelevancySet::World& world;
    const RelevancySet& relevancy;
    const Viewer& viewer;
    Connection& connection;
    Epoch epoch;
    Tick tick;
    TickRate rate;
    mutable bool has_called_focus = false;
  };

  /// `slots` must outlive it.
  explicit SleeperSender(const Slots& slots);

  /// Takes the slots whose records have changed in a tick.
  void note_changes(std::span<const Slot> slots);
  /// Starts the review again, as after a teleport.
  void restart_review() { review_began_.reset(); }
  /// Queues one message if there is something to send and room for it. Returns its size, or else 0.
  [[nodiscard]] std::size_t send_next(const Context& context);
  /// Call it once for each snapshot, before `send_next`. Returns a version that the client has newly
  /// acknowledged.
  std::optional<Sleepers::Version> begin_snapshot(Tick tick, MessageNumber acknowledged);

  /// The client has acknowledged every change up to this tick.
  [[nodiscard]] Tick up_to_date_at() const { return up_to_date_at_; }
  /// What the client has been sent.
  [[nodiscard]] Sleepers& sent() { return sent_; }
  [[nodiscard]] const Sleepers& sent() const { return sent_; }

 private:
  struct Unacknowledged {
    MessageNumber message;
    Sleepers::Version version;
    Tick covers;  ///< With this message, every change up to that tick has been sent.
  };

  /// The next slot to look at, without taking it off its list.
  [[nodiscard]] std::optional<Slot> next_slot(const Context& context);
  void drop_next_slot();
  void begin_review(const Context& context);
  /// The record that the client should have. It is empty for none.
  [[nodiscard]] Codes wanted_record(const Context& context, Slot slot) const;

  const Slots* slots_;
  Sleepers sent_;
  SleeperChangeCoder coder_;

  Deque<std::uint32_t> changed_;
  Paged<std::uint8_t> is_changed_;  ///< By slot: whether it is in `changed_`.
  Vector<Slot> to_review_;
  std::size_t reviewed_ = 0;
  int reviews_left_ = 0;  ///< In this snapshot.
  std::optional<Tick> review_began_;
  bool review_had_focus_ = false;

  Deque<Unacknowledged> unacknowledged_;
  Tick up_to_date_at_;
};

}  // namespace tb
