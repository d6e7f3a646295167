#pragma once

#include "entity/store/history.hpp"
#include "protocol/command/view_stamp.hpp"

namespace tb {

/// How far `time` is on the way from one tick to another.
[[nodiscard]] inline float fraction_between(Tick from, Tick to, Moment time) {
  return static_cast<float>(time.units - Moment::at(from).units) /
         static_cast<float>((to - from) * Moment::per_tick);
}

struct SourcePacket;

/// One entity's entry in a packet, together with that packet.
struct PacketEntry {
  Entry entry;
  std::uint32_t place = 0;  ///< The entry's index in the packet's list.
  const SourcePacket* source = nullptr;
};

/// A packet that a view may draw from.
struct SourcePacket {
  const SnapshotPacket* packet;
  Entries entries;
  Codes state;
  bool used = false;

  /// `entry` is one of `entries`.
  [[nodiscard]] PacketEntry pick(const Entry& entry) const {
    return {entry, static_cast<std::uint32_t>(&entry - entries.data()), this};
  }
};

/// A list of packets, nearest in time first. For each slot it finds the first packet that covers the slot and
/// does not defer it. Usually the first packet covers every slot.
class NearestPackets {
 public:
  NearestPackets() = default;
  /// Takes the sources in the order given, or the reverse.
  NearestPackets(std::span<SourcePacket> sources, bool backwards)
      : sources_(sources), backwards_(backwards) {}

  /// Returns the slot's entry in the nearest packet. Its source is null if that packet does not list it.
  [[nodiscard]] PacketEntry find(Slot slot) const { return find_from(0, slot); }
  /// Finds the entity that `other` names in another packet. Lists change little, so it first tries the same
  /// index, counted from the front and then from the back.
  [[nodiscard]] PacketEntry find(const PacketEntry& other) const {
    if (SourcePacket* whole = only()) {
      const Entries entries = whole->entries;
      for (const std::size_t place :
           {std::size_t{other.place}, other.place + entries.size() - other.source->entries.size()}) {
        if (place >= entries.size() || entries[place].slot() != other.entry.slot()) continue;
        whole->used = true;
        return whole->pick(entries[place]);
      }
    }
    return find(other.entry.slot());
  }
  /// Calls `visit(PacketEntry)` for each entity in `range`, in the order of their slots.
  template <class Visit>
  void for_each(SlotRange range, const Visit& visit) const {
    for_each_from(0, range, visit);
  }
  /// Returns the nearest packet if it is whole, so that no other is needed. Otherwise returns null.
  [[nodiscard]] SourcePacket* only() const {
    return !sources_.empty() && at(0).packet->is_whole ? &at(0) : nullptr;
  }
  /// Marks as used every source that some slot depends on.
  void mark_needed() const;

 private:
  [[nodiscard]] SourcePacket& at(std::size_t index) const {
    return sources_[backwards_ ? sources_.size() - 1 - index : index];
  }
  [[nodiscard]] PacketEntry find_from(std::size_t index, Slot slot) const;

  // NOLINTNEXTLINE(misc-no-recursion): once for each source at most.
  template <class Visit>
  void for_each_from(std::size_t index, SlotRange range, const Visit& visit) const {
    for (; index < sources_.size() && range.first < range.end; ++index) {
      SourcePacket& source = at(index);
      const SlotRange shared{std::max<Slot>(range.first, source.packet->first),
                             std::min<Slot>(range.end, source.packet->end)};
      if (shared.first >= shared.end) continue;
      source.used = true;
      if (range.first < shared.first) for_each_from(index + 1, {range.first, shared.first}, visit);
      for (const Entry& entry : within(source.entries, shared)) {
        const PacketEntry pick =
            entry.is_deferred() ? find_from(index + 1, entry.slot()) : source.pick(entry);
        if (pick.source != nullptr) visit(pick);
      }
      range.first = shared.end;
    }
  }

  std::span<SourcePacket> sources_;
  bool backwards_ = false;
};

/// For each slot, the packets on either side of a moment.
struct Bracket {
  Moment time;
  NearestPackets before, after;
};

/// The packets that a view draws from, with their snapshot states. They last until the log's next `add`.
class PacketSelection {
 public:
  /// `snapshots` must outlive it.
  explicit PacketSelection(const History& snapshots);

  /// Selects the packets that a view stamp names. Returns false if some are no longer kept.
  bool take_named(const SnapshotLog& log, const ViewStamp& stamp);
  /// Adds the ticks on either side of `time` to the selection, from a log whose packet ids are tick numbers.
  /// If the log does not reach `time`, the bracket is for the nearest time that it does.
  [[nodiscard]] Bracket take_history(const SnapshotLog& log, Moment time);
  void clear() { sources_.clear(); }
  /// Brackets `time` with the selected packets whose ids are at most `last`.
  [[nodiscard]] Bracket choose(Moment time, PacketId last);
  /// Adds to the view stamp the packets of `log`, up to id `last`, that a pose at `time` needs.
  void name_needed(const SnapshotLog& log, Moment time, PacketId last, ViewStamp& stamp);

 private:
  /// Selects one packet. Returns false if the packet or its snapshot state is missing.
  bool add(const SnapshotLog& log, PacketId id);
  void gather(const SnapshotLog& log, PacketId first, PacketId end, int step);

  const History* snapshots_;
  Vector<SourcePacket> sources_;  ///< Oldest first. It must not reallocate, as brackets point into it.
};

}  // namespace tb
