#include "server/replication/snapshot_sender.hpp"

namespace tb {
namespace {

/// In bytes: roughly all of a snapshot that is not an entity's delta.
constexpr double snapshot_overhead = 70;
/// In bytes: the deltas that a baseline may carry however full the link is, so that views do not stand still.
constexpr double least_in_a_baseline = 96;

CommandAck command_ack_for(const Recipient& to) {
  CommandAck ack;
  to.commands.fill_in(ack);
  ack.allowance = to.limits.allowance();
  ack.messages_sent = to.connection.sender().pushed();
  ack.effects_run = static_cast<std::uint32_t>(to.effects_run);
  ack.starved = static_cast<std::uint32_t>(to.counts.starved);
  ack.clamped = static_cast<std::uint32_t>(to.counts.clamped);
  return ack;
}

}  // namespace

SnapshotSender::SnapshotSender(const Context& context)
    : context_(context),
      snapshot_(context.snapshot),
      coders_(context.slots.types(), context.params.rate, Kernels::fastest(), context.slots.memory()),
      delta_cache_(context.slots, context.snapshots, context.curves, context.models, coders_),
      shared_snapshots_(context.slots, context.grid, delta_cache_),
      entries_(context.slots.memory()),
      deltas_(context.slots.memory()),
      outgoing_(context.slots, context.params, context.models, coders_) {
  entries_.reserve(context.slots.usual_count());
  deltas_.reserve(context.slots.usual_count());
}

void SnapshotSender::begin() {
  deltas_.resize(context_.grid.live().size());
  delta_cache_.begin(snapshot_.tick);
  shared_snapshots_.begin(snapshot_.tick);
}

std::size_t SnapshotSender::send_to(const Recipient& to, SendQueue& send_queue, ModelVersions* trainer,
                                    FieldMeter* meter) {
  if (!plan_snapshot(to)) return 0;
  const bool reports = trainer != nullptr || meter != nullptr;
  // A shared snapshot is already encoded, and fits whole, so there is nothing to prioritise.
  if (const auto* shared = try_shared_snapshot(to)) {
    if (reports) report(to, context_.grid.live(), shared_snapshots_.deltas_of(*shared), trainer, meter);
  } else {
    const Entries entries = prioritise(to);
    encode(to, entries);
    if (reports) report(to, entries, deltas_, trainer, meter);
  }
  send(to, send_queue);
  to.replication.just_sent = {outgoing_.plan().first_packet, outgoing_.plan().baseline};
  std::size_t bytes = 0;
  for (const OutgoingSnapshot::Packet& packet : outgoing_.packets()) bytes += packet.size;
  return bytes;
}

bool SnapshotSender::plan_snapshot(const Recipient& to) {
  OutgoingSnapshot::Plan& plan = outgoing_.reset();
  plan.ack.reset();
  if (snapshot_.is_ack_due || snapshot_.tick <= to.replication.acks_until) plan.ack = command_ack_for(to);

  const double most = context_.config.bytes_per_second;
  to.replication.budget.refill(most, Duration{1s} / context_.params.snapshot_rate, most / 8);
  // A client that is over its bandwidth still gets the baselines, or its later deltas would only grow.
  if (to.credit(snapshot_.now) < 0 && !snapshot_.role.is_any()) return false;

  const SentPackets& path = to.connection.sent();
  ClientBaselines& baselines = to.replication.baselines;
  plan.tick = snapshot_.tick;
  plan.epoch = snapshot_.epoch;
  plan.model_version = to.model_version;
  plan.curved_fields = context_.curves.fields();
  baselines.numbering().begin_snapshot(path.next(), baselines.sent().newest());
  plan.first_packet = baselines.numbering().id_of(path.next());
  plan.baselines = &baselines;
  plan.baseline = baselines.choose(snapshot_.tick);
  plan.predicted_state = to.predicted_state;
  plan.server_fields = to.server_fields;
  plan.is_baseline = snapshot_.role.is_baseline;
  if (plan.ack)
    baselines.keep_predicted_state(snapshot_.tick, snapshot_.role, to.predicted_state,
                                   to.predicted_size_in_use);
  return true;
}

std::int64_t SnapshotSender::bits_for_deltas(const Recipient& to) const {
  // A baseline may borrow the bandwidth of the snapshots up to the next baseline.
  const double rate = std::min<double>(context_.config.bytes_per_second, to.connection.send_rate());
  const double loan = snapshot_.role.is_baseline ? rate / baselines_per_second : 0;
  const double in_packets = static_cast<double>(outgoing_.most_packets()) * to.replication.usable_share *
                            Connection::max_payload_size;
  const double bytes = std::min(to.credit(snapshot_.now) + loan, in_packets) - snapshot_overhead;
  return static_cast<std::int64_t>(
      (snapshot_.role.is_baseline ? std::max(bytes, least_in_a_baseline) : bytes) * 8);
}

const SharedSnapshotCache::SharedSnapshot* SnapshotSender::try_shared_snapshot(const Recipient& to) {
  if (!to.replication.relevancy.takes_everything() || !to.replication.baselines.had_everything())
    return nullptr;
  const auto& shared = shared_snapshots_.find_or_encode(to.model_version, outgoing_.plan().baseline);
  if (std::cmp_greater(shared.bits, bits_for_deltas(to)) ||
      !encode_shared(shared, context_.grid.live(), outgoing_))
    return nullptr;
  return &shared;
}

Entries SnapshotSender::prioritise(const Recipient& to) {
  const RelevancySet& relevancy = to.replication.relevancy;
  const Entries selected = relevancy.takes_everything() ? context_.grid.live() : relevancy.entries();
  ClientBaselines& baselines = to.replication.baselines;
  baselines.expand_shared_acks();
  const std::int64_t bits_wanted = delta_cache_.gather(
      selected, to.model_version, deltas_, [&](Entry entry) { return baselines.key_of(entry); },
      [&](ClientBaselines::Key key) { return baselines.baseline_of(key, snapshot_.tick); });
  const std::int64_t bits = bits_for_deltas(to);
  if (bits_wanted <= bits) return selected;

  entries_.assign(selected.begin(), selected.end());
  to.replication.priorities.defer(entries_, deltas_, relevancy.weights(), snapshot_.role.is_baseline, bits);
  return entries_;
}

void SnapshotSender::encode(const Recipient& to, Entries entries) {
  const bool all_fitted = encode_per_entity(entries, deltas_, delta_cache_.bytes(), outgoing_);
  double& share = to.replication.usable_share;
  share = all_fitted ? std::min(1.0, share + 0.001) : share * 0.9;
}

void SnapshotSender::send(const Recipient& to, SendQueue& send_queue) {
  SnapshotLog& sent = to.replication.baselines.sent();
  bool has_ack = outgoing_.plan().ack.has_value();
  for (const OutgoingSnapshot::Packet& encoded : outgoing_.packets()) {
    SnapshotPacket packet{
        .id = to.replication.baselines.numbering().id_of(send_packet(to, encoded, send_queue)),
        .tick = snapshot_.tick,
        .has_command_ack = std::exchange(has_ack, false),
        .is_fragmented = encoded.is_fragmented};
    packet.cover(encoded.range);
    if (packet.has_command_ack) {
      const std::int64_t behind = snapshot_.tick - outgoing_.plan().ack->last_run.value_or(Tick{});
      packet.commands_behind = static_cast<std::uint16_t>(std::min<std::int64_t>(behind, UINT16_MAX));
    }
    to.replication.budget.spend(encoded.size + packet_overhead);

    const bool lists_everything =
        encoded.range.size() == context_.slots.count() && are_same(encoded.entries, context_.grid.live());
    lists_everything ? sent.add_shared(packet, context_.ticks) : sent.add(packet, encoded.entries);
  }
}

Sequence SnapshotSender::send_packet(const Recipient& to, const OutgoingSnapshot::Packet& encoded,
                                     SendQueue& send_queue) const {
  const Bytes bytes = Bytes(encoded.payload).first(encoded.size);
  if (!encoded.is_fragmented) return to.connection.send(snapshot_.now, bytes, send_queue);
  const Sequence first = to.connection.sent().next();
  const std::uint32_t count = Fragment::count_for(bytes.size());
  to.replication.baselines.expect_fragments(first, count);
  for (std::uint32_t index = 0; index < count; ++index) {
    std::array<std::uint8_t, Connection::max_payload_size> payload;
    BitWriter out(payload);
    PayloadHeader{PayloadKind::snapshot_fragment, snapshot_.epoch}.write(out);
    Fragment::of(bytes, index).write(out);
    to.connection.send(snapshot_.now, out.bytes(), send_queue);
  }
  return first;
}

void SnapshotSender::report(const Recipient& to, Entries entries, std::span<const EncodedDelta> deltas,
                            ModelVersions* trainer, FieldMeter* meter) {
  const CompressionModel& model = context_.models.model(to.model_version);
  const Slots& slots = context_.slots;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i].is_deferred()) continue;
    const RecordKind kind = kind_for(slots, entries[i]);
    const bool is_metered = meter != nullptr && !deltas[i].as_predicted();
    const bool is_sampled = trainer != nullptr && trainer->wants_sample(kind);
    if (!is_metered && !is_sampled) continue;
    const BaselineRecords past =
        delta_cache_.encode_again(entries[i], model, deltas[i].baseline(),
                                  is_metered ? meter->bits_of(kind) : std::span<std::uint64_t>{});
    if (is_sampled)
      trainer->sample(kind, past,
                      slots.record_in(context_.snapshots.find(snapshot_.tick), entries[i].slot()).data());
  }
  outgoing_.for_each_predicted_record([&](RecordKind kind, const BaselineRecords& past, const Code* record) {
    if (trainer != nullptr && trainer->wants_sample(kind)) trainer->sample(kind, past, record);
    BitWriter nowhere({});
    if (meter != nullptr) coders_[kind].write(model[kind], past, record, nowhere, meter->bits_of(kind));
  });
}

}  // namespace tb
