#pragma once

#include <tickback/time.hpp>

#include "base/prefetch.hpp"
#include "entity/store/slots.hpp"

#include "base/memory.hpp"
#include "entity/store/sleepers.hpp"

namespace tb {

/// One entity in a packet's list. Lists are in the order of their slots.
class Entry {
 public:
  constexpr Entry() = default;
  constexpr explicit Entry(Slot slot, bool for_team = false)
      : bits_(static_cast<std::uint32_t>(slot << 2 | (for_team ? 2U : 0U))) {}

  [[nodiscard]] constexpr Slot slot() const { return bits_ >> 2; }
  /// Whether the entity's record includes its `team_only` fields.
  [[nodiscard]] constexpr bool for_team() const { return (bits_ & 2) != 0; }
  /// Whether the entity is relevant but the packet had no room for its delta.
  [[nodiscard]] constexpr bool is_deferred() const { return (bits_ & 1) != 0; }
  [[nodiscard]] constexpr Entry deferred(bool is) const {
    Entry entry = *this;
    entry.bits_ = (bits_ & ~1U) | (is ? 1U : 0U);
    return entry;
  }
  [[nodiscard]] const Layout& layout(const Type& type) const {
    return for_team() ? type.for_team : type.for_others;
  }

  friend constexpr auto operator<=>(Entry, Entry) = default;

 private:
  std::uint32_t bits_ = 0;
};

using Entries = std::span<const Entry>;

[[nodiscard]] inline bool are_same(Entries one, Entries other) {
  return one.size() == other.size() && (one.empty() || one.data() == other.data() ||
                                        std::memcmp(one.data(), other.data(), one.size_bytes()) == 0);
}

/// Returns the first entry whose slot is at least `slot`, or the end of `entries`.
[[nodiscard]] inline const Entry* first_from(Entries entries, Slot slot) {
  // A binary search without branches, which a processor would mispredict half the time.
  const Entry* first = entries.data();
  std::size_t size = entries.size();
  for (; size > 1; size -= size / 2) first += first[size / 2 - 1].slot() < slot ? size / 2 : 0;
  return first + (size == 1 && first->slot() < slot ? 1 : 0);
}

[[nodiscard]] inline Entries within(Entries entries, SlotRange range) {
  if (entries.empty()) return entries;
  return {entries.front().slot() >= range.first ? entries.data() : first_from(entries, range.first),
          entries.back().slot() < range.end ? &entries.back() + 1 : first_from(entries, range.end)};
}

/// Returns the slot's entry, or null if it is not listed.
[[nodiscard]] inline const Entry* find_entry(Entries entries, Slot slot) {
  const Entry* entry = first_from(entries, slot);
  return entry != entries.data() + entries.size() && entry->slot() == slot ? entry : nullptr;
}

/// Identifies a snapshot packet by its datagram's sequence number, less `SnapshotHeader::skipped`.
using PacketId = std::int64_t;

/// One datagram of a snapshot. It lists the relevant entities in a range of slots at one tick. The other
/// slots of that range are vacant, asleep, withheld or the client's own.
struct SnapshotPacket {
  PacketId id = -1;
  Tick tick;
  std::uint32_t first = 0, end = 0;
  bool has_command_ack = false;  ///< If true, it also carries the client's predicted state.
  bool is_whole = false;         ///< It covers every slot and defers none, as most do.
  bool is_fragmented = false;    ///< It took several datagrams, of which `id` is the first.
  bool defers_some = false;      ///< It lists an entity that it had no room for.
  /// On the server only: how many ticks before `tick` the command was due that left that predicted state.
  std::uint16_t commands_behind = 0;

  // SnapshotLog sets the next four, to say where the packet's entity list is stored.
  bool is_shared = false;
  std::uint8_t arena = 0;
  std::uint32_t entries = 0;
  std::uint32_t offset = 0;

  [[nodiscard]] SlotRange slots() const { return {first, end}; }
  void cover(SlotRange range) {
    first = static_cast<std::uint32_t>(range.first);
    end = static_cast<std::uint32_t>(range.end);
  }
};

/// The packets that a server sent to one client lately, or that the client received. An entity list that
/// equals the list before it is stored only once.
class SnapshotLog {
 public:
  static constexpr PacketId capacity = 512;

  /// Packets last for at least `ticks`, if there are no more of them than `capacity`.
  SnapshotLog(std::size_t slots, std::int64_t ticks, Memory memory = default_memory());

  const SnapshotPacket& add(SnapshotPacket packet, Entries entries);
  /// Adds a whole packet that lists the same entities as `ticks` does at its tick, without copying the list.
  /// `ticks` must outlive this log.
  const SnapshotPacket& add_shared(SnapshotPacket packet, const SnapshotLog& ticks);
  void clear();
  void lengthen(std::int64_t ticks) { ticks_ = ticks; }
  /// Sets the sleepers that views show beside these packets. They must outlive this log.
  void show_with(const Sleepers& sleepers) { sleepers_ = &sleepers; }
  /// Null if there are none.
  [[nodiscard]] const Sleepers* sleepers() const {
    return sleepers_ != nullptr && sleepers_->newest() != 0 ? sleepers_ : nullptr;
  }
  [[nodiscard]] Sleepers::Version sleepers_at(Tick tick) const {
    return sleepers() != nullptr ? sleepers_->version_at(tick) : 0;
  }

  [[nodiscard]] const SnapshotPacket* find(PacketId id) const {
    const SnapshotPacket* packet = find_own(id);
    return packet != nullptr && packet->is_shared && shared_->find_own(packet->tick.number) == nullptr
               ? nullptr
               : packet;
  }
  /// Returns a packet's entity list, which lasts until the next `add`.
  [[nodiscard]] Entries entries(const SnapshotPacket& packet) const {
    return packet.is_shared ? shared_->own_entries(shared_->packets_[index(packet.tick.number)])
                            : own_entries(packet);
  }
  /// Prefetches `count` packets from `id` on, and the newest entity list.
  void prefetch_packets(PacketId id, int count) const {
    for (int i = 0; i < count; ++i) prefetch_line(&packets_[index(id + i)]);
    prefetch_all(last_entries());
  }

  /// The id of the newest packet, or -1 if the log is empty.
  [[nodiscard]] PacketId newest() const { return newest_; }
  /// The newest packet that `wanted` accepts, or null.
  template <class Predicate>
  [[nodiscard]] const SnapshotPacket* find_newest(Predicate wanted) const {
    for (PacketId id = newest_; id > newest_ - capacity; --id) {
      if (const SnapshotPacket* packet = find(id); packet != nullptr && wanted(*packet)) return packet;
    }
    return nullptr;
  }

 private:
  [[nodiscard]] static std::size_t index(PacketId id) { return static_cast<std::size_t>(id) % capacity; }
  [[nodiscard]] const SnapshotPacket* find_own(PacketId id) const {
    return id >= 0 && packets_[index(id)].id == id ? &packets_[index(id)] : nullptr;
  }
  [[nodiscard]] Entries own_entries(const SnapshotPacket& packet) const {
    return Entries(arenas_[packet.arena]).subspan(packet.offset, packet.entries);
  }
  [[nodiscard]] Entries last_entries() const {
    return last_added_.entries == 0 ? Entries{} : own_entries(last_added_);
  }
  void take_next_arena(Tick tick);

  std::size_t slots_;
  std::int64_t ticks_;
  Vector<SnapshotPacket> packets_;
  PacketId newest_ = -1;
  const SnapshotLog* shared_ = nullptr;
  const Sleepers* sleepers_ = nullptr;
  /// Entity lists go into each arena in turn. Reusing an arena drops the packets that were stored in it.
  Vector<Vector<Entry>> arenas_;
  std::uint8_t filling_ = 0;
  Tick filling_since_;
  std::size_t added_since_ = 0;
  SnapshotPacket last_added_;
};

}  // namespace tb
