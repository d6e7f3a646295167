#pragma once

#include <algorithm>
#include <tickback/time.hpp>

#include "net/channel/reliable.hpp"

namespace tb {

/// Finds the commands that a client may have predicted with an old tuning, because it heard of the new one
/// late. The server cannot reproduce those predictions.
class TuningDelivery {
 public:
  explicit TuningDelivery(Memory memory) : unacknowledged_(memory) {}

  /// `message` has the tuning that is in force from the tick `from` on.
  void note_sent(MessageNumber message, Tick from) { unacknowledged_.push_back({message, from}); }

  /// Call it once a tick. The client may by now have made the commands up to `newest_command`.
  void update(const ReliableSender& sender, Tick newest_command) {
    // A later message can have an earlier tick, since a tuning holds at once while nobody plays.
    const auto earliest = std::ranges::min_element(unacknowledged_, {}, &Sent::from);
    if (earliest != unacknowledged_.end() && earliest->from <= newest_command) {
      if (earliest->from > last_missed_ || earliest->from < first_missed_) first_missed_ = earliest->from;
      last_missed_ = newest_command;
    }
    // Only now, since the commands that came with an ack may have been made before the tuning arrived.
    std::erase_if(unacknowledged_, [&](const Sent& one) { return one.message < sender.acknowledged(); });
  }

  [[nodiscard]] bool may_have_missed(Tick command) const {
    return command >= first_missed_ && command <= last_missed_;
  }

 private:
  struct Sent {
    MessageNumber message;
    Tick from;
  };

  Vector<Sent> unacknowledged_;  ///< Oldest first.
  Tick first_missed_, last_missed_{-1};
};

}  // namespace tb
