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

}  // namespace

ReplicationWriter::ReplicationWriter(const Context& context)
    : context_(context),
      slots_(context.entities.slots()),
      snapshot_interval_(context.params.snapshot_interval()),
      review_period_(std::max(1, context.params.snapshot_rate / RelevancySet::reviews_per_second)),
      grid_(context.entities),
      models_(context.registry.entities, context.params.rate, slots_.memory()),
      tasks_(slots_.memory()) {
  const SnapshotSender::Context shared{context.config,    context.params, slots_,
                                       context.snapshots, context.ticks,  grid_,
                                       models_,           context.curves, snapshot_};
  for (int task = 0; task < (context.config.measure_fields ? 1 : context.config.tasks.count); ++task)
    tasks_.push_back(make_owned<Task>(slots_.memory(), shared));
  if (context.config.measure_fields) tasks_[0]->meter.emplace(context.registry);
}

void ReplicationWriter::begin_snapshot(Time now, Tick tick, Epoch epoch, Entries live, ClientId sampled) {
  const SessionParameters& params = context_.params;
  snapshot_ = {now, tick, epoch, params.snapshots_until(tick), BaselineSchedule(params).role_of(tick)};
  snapshot_.is_ack_due =
      snapshot_.role.is_any() || snapshot_.number % std::max(1, params.snapshot_rate / acks_per_second) == 0;
  sampled_ = sampled;
  grid_.update(tick, context_.snapshots.find(tick), live);
  selects_in_parallel_ = tasks_.size() > 1 && context_.game.has_parallel_relevancy();
  if (selects_in_parallel_) grid_.build_grid();
  for (const Owned<Task>& task : tasks_) task->sender.begin();
}

void ReplicationWriter::send(std::size_t task, const Recipient& to, SendQueue& send_queue) {
  if (snapshot_.is_ack_due) {
    send_events(snapshot_.now, snapshot_.epoch, to.client, to.replication, to.connection, task);
    to.replication.relevancy.forget_dropped_clients();
  }
  if (to.is_disconnecting) return;
  // Measuring fields codes them again, so unless it was asked for, it is done for one client in each
  // snapshot.
  const bool is_sampled = to.client == sampled_;
  FieldMeter* own_meter = meter(task);
  FieldMeter* field_meter = is_sampled || context_.config.measure_fields ? own_meter : nullptr;
  const std::size_t bytes =
      tasks_[task]->sender.send_to(to, send_queue, is_sampled ? &models_ : nullptr, field_meter);
  if (own_meter != nullptr) own_meter->add(FieldMeter::snapshots, bytes);
  if (field_meter != nullptr) field_meter->add(FieldMeter::sampled_snapshots, bytes);
}

void ReplicationWriter::finish(Server& server, const Recipient& to) {
  const std::optional<ClientReplication::Sent> sent = std::exchange(to.replication.just_sent, std::nullopt);
  if (!sent) return;
  if (to.client == sampled_ && sent->baseline.age != 0) context_.curves.note_baseline_age(sent->baseline.age);
  const SnapshotLog& log = to.replication.baselines.sent();
  for (ReplayObserver* observer : context_.observers) {
    for (PacketId id = sent->first_packet; id <= log.newest(); ++id) {
      if (const SnapshotPacket* packet = log.find(id))
        observer->on_packet(to.client, *packet, log.entries(*packet));
    }
  }
  send_sleepers(server, to);
}

void ReplicationWriter::end_snapshot() {
  if (snapshot_.is_ack_due) context_.events.clear();
  models_.train(snapshot_.tick);
}

RelevancySet::World ReplicationWriter::world_of(std::size_t task, Server& server) {
  return {context_.game,          server, grid_, context_.registry.has_attachments, context_.teams,
          tasks_[task]->relevancy};
}

void ReplicationWriter::select(std::size_t task, Server& server, const Recipient& to) {
  // Clients take turns, so that every snapshot does an equal share of the reviews.
  const bool review_is_due = (snapshot_.number + to.client.seat) % review_period_ == 0;
  const bool has_jumped =
      to.replication.relevancy.update(world_of(task, server), viewer_for(task, to), review_is_due);
  if (!has_jumped) return;
  to.replication.acks_until = snapshot_.tick + context_.params.ticks_in(acks_after_a_jump);
  to.replication.sleepers.restart_review();
}

void ReplicationWriter::send_sleepers(Server& server, const Recipient& to) {
  if (context_.sleepers.newest() == 0) return;
  const SessionParameters& params = context_.params;
  SleeperSender& sender = to.replication.sleepers;
  to.replication.baselines.sent().show_with(sender.sent());
  if (const auto version = sender.begin_snapshot(snapshot_.tick, to.connection.sender().acknowledged()))
    to.limits.require_sleepers(snapshot_.tick + params.ticks_in(sleeper_grace), *version);
  const RelevancySet::World world = world_of(0, server);
  const Viewer viewer = viewer_for(0, to);
  const SleeperSender::Context context{
      context_.sleepers, world,           to.replication.relevancy, viewer,
      to.connection,     snapshot_.epoch, snapshot_.tick,           params.rate};
  // One message goes out even with no credit, so that crowded snapshots cannot hold sleepers up for ever.
  for (bool is_due = snapshot_.role.is_baseline; is_due || to.credit(snapshot_.now) > 0; is_due = false) {
    const std::size_t bytes = sender.send_next(context);
    if (bytes == 0) break;
    to.replication.budget.spend(bytes + packet_overhead);
    if (meter() != nullptr) meter()->add(FieldMeter::sleepers, bytes);
    for (ReplayObserver* observer : context_.observers) observer->on_sleepers(to.client, sender.sent());
  }
  sender.sent().forget_before(snapshot_.tick - params.ticks_in(context_.observers.empty()
                                                                   ? Sleepers::usual_memory
                                                                   : sleeper_memory_for_clips));
}

Viewer ReplicationWriter::viewer_for(std::size_t task, const Recipient& to) const {
  const SentPackets& path = to.connection.sent();
  const Duration in_use = (review_period_ + snapshots_outlasted) * snapshot_interval_ + lead_margin;
  const Duration lag = std::max(to.view_age, path.round_trip() + 2 * path.jitter() + snapshot_interval_);
  const Duration longest_lag = context_.config.max_rewind + context_.params.rewind_extra();
  return {to.client, context_.teams[to.client.seat], std::min(lag, longest_lag) + in_use,
          to.view_ahead + in_use, task};
}

void ReplicationWriter::send_events(Time now, Epoch epoch, ClientId client, ClientReplication& replication,
                                    Connection& connection, std::size_t task) {
  const RelevancySet& relevancy = replication.relevancy;
  const auto member = [&](ClientId one) {
    return TeamMember{one, one.seat < context_.teams.size() ? context_.teams[one.seat] : Team::none};
  };
  const auto may_know = [&](Audience audience, ClientId about) {
    return is_in_audience(audience, member(client), member(about), relevancy.includes_client(about));
  };
  replication.events_skipped += context_.events.send(now, epoch, client, may_know, connection, meter(task));
}

void ReplicationWriter::prefetch(const ClientReplication& replication) const {
  replication.baselines.prefetch_for_sending(replication.relevancy.entries(), snapshot_.is_ack_due);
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
  const std::optional<FieldMeter>& only = tasks_[0]->meter;
  return only && context_.config.measure_fields ? only->costs() : std::vector<FieldCost>{};
}

std::vector<std::uint64_t> ReplicationWriter::count_traffic() {
  std::vector<std::uint64_t> sum;
  for (const Owned<Task>& task : tasks_) {
    if (!task->meter) task->meter.emplace(context_.registry);
    sum.resize(task->meter->counts().size());
    std::ranges::transform(sum, task->meter->counts(), sum.begin(), std::plus<>());
  }
  return sum;
}

}  // namespace tb
