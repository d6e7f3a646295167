#pragma once

#include "net/channel/wire.hpp"
#include "protocol/snapshot/fragments.hpp"

namespace tb {

/// Gives one client's snapshot packets their ids. An id is the datagram's sequence number, less those that
/// were skipped. In a pause or in slow motion, many datagrams pass between two snapshots. They are skipped,
/// because a view can only blend packets whose ids are close.
class PacketNumbering {
 public:
  explicit PacketNumbering(Memory memory) : runs_(1, memory) {}

  /// Call it before each snapshot. `next` is the connection's next sequence number, and `newest` the last id.
  void begin_snapshot(Sequence next, PacketId newest) {
    if (newest < 0 || next - skipped() - newest <= longest_gap) return;
    if (runs_.size() == most_runs) runs_.erase(runs_.begin());
    runs_.push_back({next, next - newest - static_cast<PacketId>(Fragment::most)});
  }

  [[nodiscard]] std::int64_t skipped() const { return runs_.back().skipped; }

  /// Returns -1 for a datagram that was skipped, or is too old to matter.
  [[nodiscard]] PacketId id_of(Sequence sequence) const {
    PacketId end = INT64_MAX;
    for (auto run = runs_.rbegin(); run != runs_.rend(); end = run->first - run->skipped, ++run) {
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

  Vector<Run> runs_;  ///< Oldest first.
};

}  // namespace tb
