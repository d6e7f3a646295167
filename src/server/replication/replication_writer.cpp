#include "server/replication/replication_writer.hpp"

#include "sim/step/event_audience.hpp"

namespace tb {
namespace {

/// Events, command acks and predicted states go out at least this often, or with every snapshot. More would
/// cost bytes and time, and save only a few milliseconds of a wait that is mostly the round trip.
constexpr int acks_per_second = 64;
/// After a client spawns or teleports, every snapshot carries its predicted state for this long. Otherwise it
/// could see what is relevant at its new position before it learns that it has moved.
constexpr Duration acks_after_a_jump = 250ms;

/// A view goes on drawing from a snapshot while this many after it are lost.
constexpr int snapshots_outlasted = 3;
constexpr Duration lead_margin = 20ms;
/// A view must show the sleepers that its client had acknowledged this long before the view's time.
constexpr Duration sleeper_grace = 250ms;
/// A killcam clip can reach back 30 s.
constexpr Duration sleeper_memory_for_clips = 35s;

/// In bytes: what the channel adds to a payload, and roughly all of a snapshot that is not an entity's delta.
constexpr std::size_t packet_overhead = 35;
constexpr double snapshot_overhead = 70;
/// In bytes: the deltas that a baseline may carry however full the link is, so that views do not stand still.
constexpr double least_in_a_baseline = 96;

std::optional<FieldMeter> meter_for(const ReplicationWriter::Context& context) {
  if (!context.config.measure_fields) return std::nullopt;
  return FieldMeter(context.registry, context.entities.slots(), context.snapshots);
}

}  // namespace

ReplicationWriter::ReplicationWriter(const Context& context)
    : context_(context),
      slots_(context.entities.slots()),
      snapshot_interval_(context.params.snapshot_interval()),
      review_period_(std::max(1, context.params.snapshot_rate / RelevancySet::reviews_per_second)),
      grid_(context.entities),
      models_(context.registry.entities, context.params.rate, slots_.memory()),
      delta_cache_(slots_, context.snapshots, models_),
      shared_snapshots_(slots_, grid_, delta_cache_),
      meter_(meter_for(context)),
      draft_choice_(slots_),
      entries_(slots_.memory()),
      deltas_(slots_.memory()),
      outgoing_(slots_, context.params, models_, meter()) {
  entries_.reserve(slots_.usual_count());
  deltas_.reserve(slots_.usual_count());
}

void ReplicationWriter::begin_snapshot(Time now, Tick tick, Epoch epoch, Entries live) {
  const SessionParameters& params = context_.params;
  now_ = now;
  tick_ = tick;
  epoch_ = epoch;
  snapshot_number_ = params.snapshots_until(tick);
  role_ = BaselineSchedule(params).role_of(tick);
  is_ack_due_ = role_.is_any() || snapshot_number_ % std::max(1, params.snapshot_rate / acks_per_second) == 0;
  grid_.update(tick, context_.snapshots.find(tick), live);
  deltas_.resize(live.size());
  delta_cache_.begin(tick);
  shared_snapshots_.begin(tick);
}

void ReplicationWriter::replicate_to(Server& server, const Recipient& to) {
  select(server, to);

  if (is_ack_due_) {
    send_events(now_, epoch_, to.client, to.replication, to.connection);
    to.replication.relevancy.forget_dropped_clients();
  }
  if (to.is_disconnecting || !plan_snapshot(to)) return;

  // A shared snapshot is already encoded, and fits whole, so there is nothing to prioritise.
  if (!try_shared_snapshot(to)) {
    const Entries entries = prioritise(to);
    encode(to, entries);
  }
  send(to);
  send_sleepers(server, to);
}

void ReplicationWriter::end_snapshot() {
  if (is_ack_due_) context_.events.clear();
  models_.train(tick_);
}

RelevancySet::World ReplicationWriter::world_of(Server& server) {
  return {context_.game, server, grid_, context_.registry.has_attachments, context_.teams, draft_choice_};
}

void ReplicationWriter::select(Server& server, const Recipient& to) {
  // Clients take turns, so that every snapshot does an equal share of the reviews.
  const bool review_is_due = (snapshot_number_ + to.client.seat) % review_period_ == 0;
  const bool has_jumped = to.replication.relevancy.update(world_of(server), viewer_for(to), review_is_due);
  if (!has_jumped) return;
  to.replication.acks_until = tick_ + context_.params.ticks_in(acks_after_a_jump);
  to.replication.sleepers.restart_review();
}

void ReplicationWriter::send_sleepers(Server& server, const Recipient& to) {
  if (context_.sleepers.newest() == 0) return;
  const SessionParameters& params = context_.params;
  SleeperSender& sender = to.replication.sleepers;
  to.replication.baselines.sent().show_with(sender.sent());
  if (const auto version = sender.begin_snapshot(tick_, to.connection.sender().acknowledged()))
    to.limits.require_sleepers(tick_ + params.ticks_in(sleeper_grace), *version);
  const RelevancySet::World world = world_of(server);
  const Viewer viewer = viewer_for(to);
  const SleeperSender::Context context{
      context_.sleepers, world, to.replication.relevancy, viewer, to.connection, epoch_, tick_, params.rate};
  // One message goes out even with no credit, so that crowded snapshots cannot hold sleepers up for ever.
  for (bool is_due = role_.is_baseline; is_due || credit_of(to) > 0; is_due = false) {
    const std::size_t bytes = sender.send_next(context);
    if (bytes == 0) break;
    to.replication.budget.spend(bytes + packet_overhead);
    for (ReplayObserver* observer : context_.observers) observer->on_sleepers(to.client, sender.sent());
  }
  sender.sent().forget_before(tick_ - params.ticks_in(context_.observers.empty() ? Sleepers::usual_memory
                                                                                 : sleeper_memory_for_clips));
}

Viewer ReplicationWriter::viewer_for(const Recipient& to) const {
  const SentPackets& path = to.connection.sent();
  const Duration in_use = (review_period_ + snapshots_outlasted) * snapshot_interval_ + lead_margin;
  const Duration lag = std::max(to.view_age, path.round_trip() + 2 * path.jitter() + snapshot_interval_);
  const Duration longest_lag = context_.config.max_rewind + context_.params.rewind_extra();
  return {to.client, context_.teams[to.client.seat], std::min(lag, longest_lag) + in_use,
          to.view_ahead + in_use};
}

void ReplicationWriter::send_events(Time now, Epoch epoch, ClientId client, ClientReplication& replication,
                                    Connection& connection) {
  const RelevancySet& relevancy = replication.relevancy;
  const auto member = [&](ClientId one) {
    return TeamMember{one, one.seat < context_.teams.size() ? context_.teams[one.seat] : Team::none};
  };
  const auto may_know = [&](Audience audience, ClientId about) {
    return is_in_audience(audience, member(client), member(about), relevancy.includes_client(about));
  };
  replication.events_skipped += context_.events.send(now, epoch, client, may_know, connection, meter());
}

bool ReplicationWriter::plan_snapshot(const Recipient& to) {
  OutgoingSnapshot::Plan& plan = outgoing_.reset();
  plan.ack.reset();
  if (is_ack_due_ || tick_ <= to.replication.acks_until) plan.ack = command_ack_for(to);

  const double most = context_.config.bytes_per_second;
  to.replication.budget.refill(most, Duration{1s} / context_.params.snapshot_rate, most / 8);
  // A client that is over its bandwidth still gets the baselines, or its later deltas would only grow.
  if (credit_of(to) < 0 && !role_.is_any()) return false;

  const SentPackets& path = to.connection.sent();
  ClientBaselines& baselines = to.replication.baselines;
  plan.tick = tick_;
  plan.epoch = epoch_;
  plan.model_version = to.model_version;
  baselines.numbering().begin_snapshot(path.next(), baselines.sent().newest());
  plan.first_packet = baselines.numbering().id_of(path.next());
  plan.baselines = &baselines;
  plan.baseline = baselines.choose(tick_);
  plan.predicted_state = to.predicted_state;
  plan.server_fields = to.server_fields;
  plan.is_baseline = role_.is_baseline;
  if (plan.ack) baselines.keep_predicted_state(tick_, role_, to.predicted_state, to.predicted_size_in_use);
  return true;
}

CommandAck ReplicationWriter::command_ack_for(const Recipient& to) {
  CommandAck ack;
  to.commands.fill_in(ack);
  ack.allowance = to.limits.allowance();
  ack.messages_sent = to.connection.sender().pushed();
  ack.effects_run = static_cast<std::uint32_t>(to.effects_run);
  ack.starved = static_cast<std::uint32_t>(to.counts.starved);
  ack.clamped = static_cast<std::uint32_t>(to.counts.clamped);
  return ack;
}

double ReplicationWriter::credit_of(const Recipient& to) const {
  return std::min(to.replication.budget.credit(), to.connection.pacer(now_).payload_credit());
}

std::int64_t ReplicationWriter::bits_for_deltas(const Recipient& to) const {
  // A baseline may borrow the bandwidth of the snapshots up to the next baseline.
  const double rate = std::min<double>(context_.config.bytes_per_second, to.connection.send_rate());
  const double loan = role_.is_baseline ? rate / baselines_per_second : 0;
  const double in_packets = static_cast<double>(outgoing_.most_packets()) * to.replication.usable_share *
                            Connection::max_payload_size;
  const double bytes = std::min(credit_of(to) + loan, in_packets) - snapshot_overhead;
  return static_cast<std::int64_t>((role_.is_baseline ? std::max(bytes, least_in_a_baseline) : bytes) * 8);
}

bool ReplicationWriter::try_shared_snapshot(const Recipient& to) {
  if (!to.replication.relevancy.takes_everything() || !to.replication.baselines.had_everything())
    return false;
  const auto& shared = shared_snapshots_.find_or_encode(to.model_version, outgoing_.plan().baseline);
  if (std::cmp_greater(shared.bits, bits_for_deltas(to)) || !encode_shared(shared, grid_.live(), outgoing_))
    return false;
  if (meter_)
    meter_->add_records(models_, to.model_version, tick_, grid_.live(), shared_snapshots_.deltas_of(shared));
  return true;
}

Entries ReplicationWriter::prioritise(const Recipient& to) {
  const RelevancySet& relevancy = to.replication.relevancy;
  const Entries selected = relevancy.takes_everything() ? grid_.live() : relevancy.entries();
  ClientBaselines& baselines = to.replication.baselines;
  baselines.expand_shared_acks();
  const std::int64_t bits_wanted = delta_cache_.gather(
      selected, to.model_version, deltas_, [&](Entry entry) { return baselines.key_of(entry); },
      [&](ClientBaselines::Key key) { return baselines.baseline_of(key, tick_); });
  const std::int64_t bits = bits_for_deltas(to);
  if (bits_wanted <= bits) return selected;

  entries_.assign(selected.begin(), selected.end());
  to.replication.priorities.defer(entries_, deltas_, relevancy.weights(), role_.is_baseline, bits);
  return entries_;
}

void ReplicationWriter::encode(const Recipient& to, Entries entries) {
  const bool all_fitted = encode_per_entity(entries, deltas_, delta_cache_.bytes(), outgoing_);
  double& share = to.replication.usable_share;
  share = all_fitted ? std::min(1.0, share + 0.001) : share * 0.9;
  if (meter_) meter_->add_records(models_, to.model_version, tick_, entries, deltas_);
}

void ReplicationWriter::send(const Recipient& to) {
  SnapshotLog& sent = to.replication.baselines.sent();
  bool has_ack = outgoing_.plan().ack.has_value();
  for (const OutgoingSnapshot::Packet& encoded : outgoing_.packets()) {
    SnapshotPacket packet{.id = to.replication.baselines.numbering().id_of(send_packet(to, encoded)),
                          .tick = tick_,
                          .has_command_ack = std::exchange(has_ack, false),
                          .is_fragmented = encoded.is_fragmented};
    packet.cover(encoded.range);
    if (packet.has_command_ack) {
      const std::int64_t behind = tick_ - outgoing_.plan().ack->last_run.value_or(Tick{});
      packet.commands_behind = static_cast<std::uint16_t>(std::min<std::int64_t>(behind, UINT16_MAX));
    }
    to.replication.budget.spend(encoded.size + packet_overhead);

    const bool lists_everything =
        encoded.range.size() == slots_.count() && are_same(encoded.entries, grid_.live());
    const SnapshotPacket& logged =
        lists_everything ? sent.add_shared(packet, context_.ticks) : sent.add(packet, encoded.entries);
    for (ReplayObserver* observer : context_.observers)
      observer->on_packet(to.client, logged, encoded.entries);
  }
}

Sequence ReplicationWriter::send_packet(const Recipient& to, const OutgoingSnapshot::Packet& encoded) {
  const Bytes bytes = Bytes(encoded.payload).first(encoded.size);
  if (!encoded.is_fragmented) return to.connection.send(now_, bytes, context_.send_queue);
  const Sequence first = to.connection.sent().next();
  const std::uint32_t count = Fragment::count_for(bytes.size());
  to.replication.baselines.expect_fragments(first, count);
  for (std::uint32_t index = 0; index < count; ++index) {
    std::array<std::uint8_t, Connection::max_payload_size> payload;
    BitWriter out(payload);
    PayloadHeader{PayloadKind::snapshot_fragment, epoch_}.write(out);
    Fragment::of(bytes, index).write(out);
    to.connection.send(now_, out.bytes(), context_.send_queue);
  }
  return first;
}

void ReplicationWriter::prefetch(const ClientReplication& replication) const {
  replication.baselines.prefetch_for_sending(replication.relevancy.entries(), is_ack_due_);
  context_.send_queue.prefetch_room();
}

bool ReplicationWriter::is_sent(Slot slot, const ClientReplication& replication) const {
  const RelevancySet& relevancy = replication.relevancy;
  if (relevancy.takes_everything() ? grid_.is_alive(slot) : find_entry(relevancy.entries(), slot) != nullptr)
    return true;
  return !context_.sleepers.find(slot).empty() && !replication.sleepers.sent().find(slot).empty();
}

bool ReplicationWriter::may_predict(Slot slot, const ClientReplication& replication) const {
  if (!replication.relevancy.focus()) return true;
  // Whether an entity is withheld after a jump is only known with the next snapshot.
  const Layout& layout = slots_.type_of(slot).for_others;
  const Code life = context_.entities.life(slot);
  const std::uint32_t teleports = layout.teleports_of(context_.entities.object(slot));
  if (grid_.is_alive(slot))
    return find_entry(replication.relevancy.entries(), slot) != nullptr && grid_.has(slot, life, teleports);
  const Codes asleep = replication.sleepers.sent().find(slot);
  return !asleep.empty() && asleep[0] == life && layout.teleports_in(scalars_of(asleep)) == teleports;
}

std::vector<FieldCost> ReplicationWriter::field_costs() const {
  return meter_ ? meter_->costs() : std::vector<FieldCost>{};
}

}  // namespace tb
