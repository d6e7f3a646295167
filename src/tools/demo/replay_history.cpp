#include "tools/demo/replay_history.hpp"

namespace tb::demo {
namespace {

/// Over all clients, of two bytes each and kept twice.
constexpr std::size_t most_entries_held = std::size_t{1} << 27;
constexpr std::size_t most_message_bytes = std::size_t{16} << 20;

}  // namespace

ReplayHistory::ReplayHistory(Adapter& adapter, bool is_clip)
    : adapter_(adapter),
      is_clip_(is_clip),
      remap_(adapter.slots(), adapter.params(), adapter.params().rate.hz),
      snapshots_(adapter.params().history_ticks(), SlotRemap::first_size),
      ticks_(adapter.slots().count(), adapter.params().history_ticks()),
      rewinder_(snapshots_, ticks_, adapter.params()),
      tunings_(adapter.registry()),
      clients_(static_cast<std::size_t>(adapter.params().max_clients)) {
  ticks_.show_with(sleepers_of({}));
}

Sleepers& ReplayHistory::sleepers_of(ClientId client) {
  return sleepers_.try_emplace(client, adapter_.slots()).first->second;
}

void ReplayHistory::restart(std::optional<ClientId> only) {
  only_ = only;
  snapshots_.clear();
  ticks_.clear();
  first_recorded_ = recorded_ = std::nullopt;
  roster_.clear();
  for (std::unique_ptr<ClientHistory>& history : clients_) history.reset();
  entries_held_ = 0;
  for (auto& [client, sleepers] : sleepers_) sleepers.clear();
}

ClientHistory* ReplayHistory::history_of(ClientId client) {
  if (only_.value_or(client) != client || roster_.find(client) == nullptr) return nullptr;
  std::unique_ptr<ClientHistory>& history = clients_[client.seat];
  if (history == nullptr) {
    history = std::make_unique<ClientHistory>(adapter_.slots(), adapter_.params());
    history->sent.show_with(sleepers_of(client));
  }
  return history.get();
}

void ReplayHistory::apply(const Record& record) {
  std::visit(
      Overloaded{[&](const LevelRecord&) { restart(only_); },
                 [&](const SeatRecord& seat) {
                   roster_.apply(seat);
                   std::unique_ptr<ClientHistory>& history = clients_[seat.player.client.seat];
                   if (!seat.plays && history != nullptr)
                     entries_held_ -= std::exchange(history, nullptr)->most_entries;
                 },
                 [&](const PredictedStateRecord& own) {
                   ClientHistory* history = history_of(own.client);
                   if (history != nullptr)
                     adapter_.convert_predicted(own.codes, history->own.claim(own.tick));
                 },
                 [&](const CommandRecord& command) {
                   ClientHistory* history = command.own_pose.empty() ? nullptr : history_of(command.client);
                   if (history != nullptr)
                     adapter_.convert_own_pose(command.own_pose, history->own_poses.claim(command.due));
                 },
                 [&](const TuningRecord& tuning) { add(tuning); },
                 [&](const SnapshotStateRecord& frame) { add(frame); },
                 [&](const PacketRecord& packet) { add(packet); },
                 [&](const SleepersRecord& sleepers) { add(sleepers); }, [](const auto&) {}},
      record);
}

void ReplayHistory::add(const TuningRecord& record) {
  tunings_.set(record.from, adapter_.tuning(record.codes));
}

void ReplayHistory::add(const SnapshotStateRecord& record) {
  remap_.assign(record.live);
  remap_.count_snapshot();
  snapshots_.widen(adapter_.slots().snapshot_size());
  adapter_.convert_snapshot(record, snapshots_.claim(record.tick));
  SnapshotPacket everything{.id = record.tick.number, .tick = record.tick};
  everything.cover({0, adapter_.slots().count()});
  ticks_.add(everything, record.live);
  recorded_ = record.tick;
  if (!first_recorded_) first_recorded_ = record.tick;
}

void ReplayHistory::add(const SleepersRecord& record) {
  if (record.client && only_.value_or(record.client) != record.client) return;
  Sleepers& sleepers = sleepers_of(record.client);
  if (record.version <= sleepers.newest()) sleepers.clear();
  if (record.version == 0) return;
  // A clip's versions all come before its play, and so must all be kept.
  if (!is_clip_) sleepers.forget_before(record.tick - adapter_.params().ticks_in(2 * Sleepers::usual_memory));
  if (sleepers.is_overfull()) return;
  sleepers.begin_version(record.version, record.tick);
  for (const Entry entry : record.changed)
    sleepers.put(entry.slot(), entry.is_deferred() ? Codes{} : adapter_.sleeper(record, entry.slot()));
}

void ReplayHistory::add(const PacketRecord& record) {
  ClientHistory* history = history_of(record.client);
  if (history == nullptr || record.packet.tick != recorded_ || record.packet.id <= history->sent.newest())
    return;
  // Only the entities of that tick have records in its state.
  const SnapshotPacket* everything = ticks_.find(record.packet.tick.number);
  if (everything == nullptr ||
      !std::ranges::includes(ticks_.entries(*everything), record.entries, {}, &Entry::slot, &Entry::slot))
    return;
  if (record.packet.tick - history->counted_since > adapter_.params().history_ticks()) {
    history->counted_since = record.packet.tick;
    history->entries = 0;
  }
  if (entries_held_ > most_entries_held) return;
  // Types that the demo lacks come last, and no packet of its own could cover them.
  SnapshotPacket packet = record.packet;
  if (packet.end == adapter_.recorded_slots()) packet.cover({packet.first, adapter_.slots().count()});
  const SnapshotPacket* before = history->sent.find(history->sent.newest());
  const std::optional<std::uint32_t> offset =
      before != nullptr ? std::optional(before->offset) : std::nullopt;
  if (history->sent.add(packet, record.entries).offset != offset) history->entries += record.entries.size();
  const std::size_t most = std::max(history->most_entries, history->entries);
  entries_held_ += most - std::exchange(history->most_entries, most);
}

bool ReplayHistory::can_run(const CommandRecord& command) const {
  const ClientHistory* history = clients_[command.client.seat].get();
  return history != nullptr && history->own.has(command.due - 1);
}

bool ReplayHistory::is_whole(const CommandRecord& command) const {
  const ClientHistory& history = *clients_[command.client.seat];
  if (!first_recorded_ || !history.own.has(command.stamp.own.tick())) return false;
  if (command.basis != RewindBasis::packets) return *first_recorded_ <= command.stamp.others.tick();
  bool is_all_there = true;
  command.stamp.for_each_packet(
      [&](PacketId id) { is_all_there = is_all_there && history.sent.find(id) != nullptr; });
  return is_all_there;
}

Rewinder::Shooter ReplayHistory::shooter_of(const CommandRecord& command) const {
  const ClientHistory& history = *clients_[command.client.seat];
  return {command.client, command.due, history.sent, history.own};
}

void ReplayHistory::pose_as_tested(const CommandRecord& command, const CommandRecord& ruled,
                                   Interpolator& interpolator) const {
  Rewinder::Shooter shooter = shooter_of(command);
  shooter.own_pose = clients_[command.client.seat]->own_poses.find(ruled.due);
  rewinder_.rewind(shooter, ruled.stamp, ruled.basis, ruled.clamped, interpolator);
}

void ReplayHistory::pose_as_drawn(const CommandRecord& command, Interpolator& interpolator) const {
  CommandRecord drawn = command;
  const bool names_packets =
      command.basis == RewindBasis::packets || (!command.clamped && command.stamp.packets.any());
  drawn.basis = names_packets ? RewindBasis::packets : RewindBasis::history;
  pose_as_tested(command, drawn, interpolator);
}

void ReplayHistory::pose_history(const CommandRecord& command, Tick tick, Interpolator& interpolator) const {
  rewinder_.rewind_to_tick(shooter_of(command), tick + command.forfeited_ticks, interpolator);
}

void ReplayHistory::pose_truth(Moment time, Interpolator& interpolator) const {
  rewinder_.pose_truth(time, interpolator);
}

void Inbox::add(const MessageRecord& record) {
  bytes_ += adapter_.registry().messages[record.message.type].prototype.size() + sizeof(ClientId);
  if (bytes_ <= most_message_bytes)
    lists_.add(record.message.type, {}, adapter_.message(record.message).codes);
}

void Inbox::clear() {
  if (std::exchange(bytes_, 0) > 0) lists_.clear();
}

}  // namespace tb::demo
