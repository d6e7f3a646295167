#pragma once

#include "net/channel/wire.hpp"
#include "protocol/snapshot/fragments.hpp"

namespace tb {

/// Gives one client's snapshot packets their ids. An id is the datagram's sequence number, less those that
/// were skipped. In a pause or in slow motion, many datagrams pass between two snapshots. They are skipped,
/// because a view can only blend packets whose ids are close.
class PacketNumbering {
 public:
  explicit PacketNumbering(Memory memory) : earlier_(memory) {}

  /// Call it before each snapshot. `next` is the connection's next sequence number, and `newest` the last id.
  void begin_snapshot(Sequence next, PacketId newest) {
    if (newest < 0 || next - skipped() - newest <= longest_gap) return;
    if (earlier_.size() == most_runs) earlier_.erase(earlier_.begin());
    earlier_.push_back(
        std::exchange(current_, {next, next - newest - static_cast<PacketId>(Fragment::most)}));
  }

  [[nodiscard]] std::int64_t skipped() const { return current_.skipped; }

  /// Returns -1 for a datagram that was skipped, or is too old to matter.
  [[nodiscard]] PacketId id_of(Sequence sequence) const {
    if (sequence >= current_.first) return sequence - current_.skipped;
    PacketId end = current_.first - current_.skipped;
    for (auto run = earlier_.rbegin(); run != earlier_.rend(); end = run->first - run->skipped, ++run) {
      if (sequence >= run->first) return sequence - run->skipped < end ? sequence - run->skipped : -1;
    }
    return -1;
  }

 private:
  static constexpr PacketId longest_gap = 16;
  static constexpr std::size_t most_runs = 32;

  /// From the sequence number `first` on, ids are less by `skipped`.
  struct Run {
    Sequence first = 0;
    std::int64_t skipped = 0;
  };

  Run current_;
  Vector<Run> earlier_;  ///< Oldest first.
};

}  // namespace tb
