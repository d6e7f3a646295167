#include "server/replication/client_baselines.hpp"

#include <cassert>

namespace tb {
namespace {

/// Baselines stay usable for this long before the oldest in use, for entities that were briefly not relevant.
constexpr Duration spare_baselines = 100ms;

}  // namespace

ClientBaselines::ClientBaselines(const Slots& slots, const SessionParameters& params)
    : slots_(&slots),
      schedule_(params),
      oldest_baseline_ticks_(params.ticks_in(oldest_baseline)),
      spare_ticks_(params.ticks_in(spare_baselines)),
      sent_(slots.count(), params.history_ticks(), slots.memory()),
      numbering_(slots.memory()),
      acked_(slots.usual_count() + 2, slots.memory()),
      fragmented_(slots.memory()),
      kept_ticks_(slots.memory()),
      kept_states_(slots.memory()) {
  kept_ticks_.reserve(schedule_.most_in_a_second());
  kept_states_.reserve(kept_ticks_.capacity() * slots.predicted_size());
}

Baseline ClientBaselines::choose(Tick tick) {
  acked_.advance(tick, 2 + slots_->snapshot_ranks());
  oldest_usable_ = std::max(oldest_usable_, tick - oldest_baseline_ticks_);
  if (const std::optional<Tick> in_use = std::exchange(oldest_in_use_, std::nullopt))
    oldest_usable_ = std::max(oldest_usable_, *in_use - spare_ticks_);
  return baseline_of(acked_.key(predicted_record, false), tick);
}

Baseline ClientBaselines::baseline_of(Key key, Tick tick) {
  const Baseline baseline = acked_.baseline(key, tick, oldest_usable_);
  if (baseline.age != 0) oldest_in_use_ = std::min(oldest_in_use_.value_or(tick), tick - baseline.age);
  return baseline;
}

void ClientBaselines::expand_shared_acks() {
  for (PacketId& id : shared_acks_) {
    if (const SnapshotPacket* packet = sent_.find(std::exchange(id, -1))) acknowledge_each_entity(*packet);
  }
}

const SnapshotPacket* ClientBaselines::list_baseline(PacketId id, Tick tick) const {
  const SnapshotPacket* packet = sent_.find(list_baseline_);
  if (packet == nullptr || tick - packet->tick > oldest_baseline_ticks_) return nullptr;
  return id - list_baseline_ > SnapshotLog::capacity / 2 ? nullptr : packet;
}

void ClientBaselines::keep_predicted_state(Tick tick, BaselineSchedule::Role role, Codes state,
                                           std::size_t size_in_use) {
  predicted_size_in_use_ = size_in_use;
  const Baseline baseline = baseline_of(acked_.key(predicted_record, false), tick);
  const Tick base = tick - baseline.age;
  predicted_baseline_ = {baseline, baseline.age == 0 ? Codes{} : kept_state(base),
                         baseline.gap == 0 ? Codes{} : kept_state(base - baseline.gap)};
  if (!role.is_any()) return;

  const Tick oldest_needed = (baseline.age == 0 ? oldest_usable_ : base) - schedule_.longest_gap();
  const auto spare = std::ranges::find_if(kept_ticks_, [&](Tick kept) { return kept < oldest_needed; });
  (spare != kept_ticks_.end() ? *spare : kept_ticks_.emplace_back()) = tick;
  assert(kept_ticks_.size() <= schedule_.most_in_a_second());
  kept_states_.resize(kept_ticks_.size() * state.size());
  copy_all(state, kept_state(tick).begin());
}

std::span<Code> ClientBaselines::kept_state(Tick tick) {
  const auto kept = std::ranges::find(kept_ticks_, tick);
  assert(kept != kept_ticks_.end());
  const std::size_t size = slots_->predicted_size();
  return std::span(kept_states_).subspan(static_cast<std::size_t>(kept - kept_ticks_.begin()) * size, size);
}

void ClientBaselines::expect_fragments(Sequence first, std::uint32_t count) {
  fragmented_.push_back({first, low_mask(static_cast<int>(count))});
}

void ClientBaselines::acknowledge(const Acks& acks) {
  std::erase_if(fragmented_, [&](Fragmented& one) {
    for (int index = 0; one.missing >> index != 0; ++index)
      one.missing &= ~(unsigned{acks.covers(one.first + index)} << index);
    const SnapshotPacket* packet = sent_.find(numbering_.id_of(one.first));
    if (packet != nullptr && one.missing == 0) acknowledge(*packet);
    return packet == nullptr || one.missing == 0;
  });
  // Oldest first, so that a previous baseline is known before the baseline that it belongs to.
  for (std::uint32_t rest = acks.received; rest != 0;) {
    const int age = bits_for(rest) - 1;
    rest ^= 1U << age;
    const SnapshotPacket* packet = sent_.find(numbering_.id_of(acks.newest - age));
    if (packet != nullptr && !packet->is_fragmented) acknowledge(*packet);
  }
}

void ClientBaselines::acknowledge(const SnapshotPacket& packet) {
  if (packet.first == 0) list_baseline_ = std::max(list_baseline_, packet.id);
  const BaselineSchedule::Role role = schedule_.role_of(packet.tick);
  if (!role.is_any()) return;
  if (packet.has_command_ack) acked_.acknowledge(predicted_record, false, packet.tick, role);
  if (!packet.is_shared) return acknowledge_each_entity(packet);
  acked_.acknowledge(everything_record, false, packet.tick, role);
  std::shift_left(shared_acks_.begin(), shared_acks_.end(), 1);
  shared_acks_.back() = packet.id;
}

void ClientBaselines::acknowledge_each_entity(const SnapshotPacket& packet) {
  const BaselineSchedule::Role role = schedule_.role_of(packet.tick);
  prefetch_all(sent_.entries(packet));
  prefetch_keys(sent_.entries(packet));
  for (const Entry entry : sent_.entries(packet)) {
    if (!entry.is_deferred()) acked_.acknowledge(record_of(entry), entry.for_team(), packet.tick, role);
  }
}

void ClientBaselines::prefetch_keys(Entries entries) const {
  for (const Entry entry : entries) acked_.prefetch_key(record_of(entry));
}

void ClientBaselines::prefetch_for_sending(Entries entries, bool sends_ack) const {
  prefetch_keys(entries);
  sent_.prefetch_packets(sent_.newest() + 1, 1);
  sent_.prefetch_packets(list_baseline_, 1);
  acked_.prefetch_key(predicted_record);
  if (!sends_ack) return;
  prefetch_line(kept_ticks_.data());
  for (const Codes state : {predicted_baseline_.base, predicted_baseline_.older})
    prefetch_all(state.first(std::min(state.size(), predicted_size_in_use_)));
}

}  // namespace tb
