#include "protocol/snapshot/snapshot_log.hpp"

namespace tb {
namespace {

/// Room for the list to change some hundreds of times in a few seconds. Unused pages cost no memory.
constexpr std::size_t usual_entries = 32'768;
constexpr int aging_arenas = 4;

}  // namespace

SnapshotLog::SnapshotLog(std::size_t slots, std::int64_t ticks, Memory memory)
    : slots_(slots), ticks_(ticks), packets_(capacity, memory), arenas_(aging_arenas + 1, memory) {}

const SnapshotPacket& SnapshotLog::add(SnapshotPacket packet, Entries entries) {
  if ((packet.tick - filling_since_) * aging_arenas > ticks_ || ++added_since_ > capacity / aging_arenas)
    take_next_arena(packet.tick);
  Vector<Entry>& arena = arenas_[filling_];
  // Reserve only on first use, since a log whose packets are shared leaves most arenas unused.
  arena.reserve(std::min(usual_entries, slots_ * std::size_t{capacity}) / aging_arenas);
  const bool is_repeat = !entries.empty() && are_same(entries, last_entries());
  packet.is_shared = false;
  packet.arena = filling_;
  packet.entries = static_cast<std::uint32_t>(entries.size());
  packet.offset = is_repeat ? last_added_.offset : static_cast<std::uint32_t>(arena.size());
  packet.defers_some =
      is_repeat ? last_added_.defers_some : std::ranges::any_of(entries, &Entry::is_deferred);
  packet.is_whole = packet.slots().size() == slots_ && !packet.defers_some;
  if (!is_repeat) append(arena, entries);
  newest_ = std::max(newest_, packet.id);
  last_added_ = packet;
  return packets_[index(packet.id)] = packet;
}

const SnapshotPacket& SnapshotLog::add_shared(SnapshotPacket packet, const SnapshotLog& ticks) {
  shared_ = &ticks;
  packet.is_shared = packet.is_whole = true;
  newest_ = std::max(newest_, packet.id);
  last_added_ = {};
  return packets_[index(packet.id)] = packet;
}

void SnapshotLog::take_next_arena(Tick tick) {
  filling_ = static_cast<std::uint8_t>((filling_ + 1U) % arenas_.size());
  filling_since_ = tick;
  added_since_ = 0;
  last_added_ = {};
  if (!arenas_[filling_].empty()) {
    for (SnapshotPacket& packet : packets_) {
      if (packet.arena == filling_ && !packet.is_shared) packet = {};
    }
  }
  arenas_[filling_].clear();
}

void SnapshotLog::clear() {
  std::ranges::fill(packets_, SnapshotPacket{});
  last_added_ = {};
  newest_ = -1;
}

}  // namespace tb
