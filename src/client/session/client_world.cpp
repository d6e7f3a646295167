#include "client/session/client_world.hpp"

namespace tb {
namespace {

/// Snapshots are kept for this long before the oldest that a view names, for packets that arrive out of
/// order.
constexpr Duration spare_snapshots = 50ms;

}  // namespace

ClientWorld::ClientWorld(const Context& context, Slots& slots, const Welcome& welcome,
                         const LevelOffer& level, Time offered_at, Time now)
    : context_(context),
      params_(welcome.params),
      self_(welcome.client),
      epoch_(level.epoch),
      reader_(slots, params_, context.models),
      fragments_(slots.memory()),
      stepped_(slots),
      predictor_(context.game, context.registry, stepped_, params_, self_, reader_, context.tunings,
                 context.switches, context.events, context.config.fade, context.tracer),
      effect_codec_(context.registry.effects, slots.memory()),
      command_sender_(now, params_, context.config.packet_rate),
      own_pose_(slots.predicted_size(), slots.memory()),
      interpolator_(slots, reader_.snapshots(), params_.rate),
      stamper_(slots, reader_.snapshots(), params_.rate),
      newest_tick_(level.tick),
      newest_tick_at_(offered_at) {
  context.events.begin_level(self_, params_.rate);
}

Tick ClientWorld::rough_tick(Time now) const {
  const Duration elapsed = now - newest_tick_at_;
  const std::optional<Duration> ran_at = context_.game_clock.real_time(params_.rate.time_of(newest_tick_));
  if (!ran_at) return newest_tick_ + params_.ticks_in(elapsed);
  return {params_.ticks_in(context_.game_clock.game_time(*ran_at + elapsed))};
}

ReceiveResult ClientWorld::receive_snapshot(Time now, Sequence sequence, BitReader& in) {
  const ReceiveResult result =
      reader_.decode(sequence, rough_tick(now), context_.connection.receiver().delivered(), in);
  if (result == ReceiveResult::taken) commit(now);
  return result;
}

ReceiveResult ClientWorld::receive_fragment(Time now, Sequence sequence, BitReader& in) {
  const std::optional<Fragment> fragment = Fragment::read(in);
  if (!fragment) return ReceiveResult::malformed;
  if (!fragments_.add(sequence, *fragment)) return ReceiveResult::stale;
  if (!fragments_.is_complete()) return ReceiveResult::taken;
  BitReader whole(fragments_.packet());
  static_cast<void>(PayloadHeader::read(whole));
  return receive_snapshot(now, fragments_.id(), whole);
}

void ClientWorld::commit(Time now) {
  const SnapshotPacket& packet = reader_.commit();
  if (packet.tick > newest_tick_) {
    newest_tick_ = packet.tick;
    newest_tick_at_ = now;
  }
  // One packet stands for a split snapshot, so that the buffer allows for each packet's chance of being lost.
  if (clocks_ && packet.first == 0) clocks_->on_snapshot(now, packet.tick);
  if (clocks_ && packet.defers_some) clocks_->on_deferral(now);
  if (!packet.has_command_ack) return;

  const CommandAck& ack = reader_.decoded_ack();
  if (const Predictor::Origin* origin =
          ack.least_early ? predictor_.origin(ack.least_early->command) : nullptr) {
    clocks_->on_command_arrived(now, ack.least_early->command, origin->last_frame_at, ack.least_early->spare);
  }
  if (packet.tick <= ack_tick_) return;
  ack_ = ack;
  ack_tick_ = packet.tick;
  ack_packet_ = packet.id;
  ack_is_new_ = true;
  if (ack.last_run) command_sender_.on_received(ack.received, ack.missing);
}

bool ClientWorld::receive_effect(Time now, BitReader& in) {
  const Tick applied_at{in.read_near(rough_tick(now).number, tick_bits)};
  const std::optional<Item> effect = effect_codec_.read(in);
  if (!effect || !in.finished()) return false;
  predictor_.effects().add(applied_at, *effect);
  return true;
}

bool ClientWorld::receive_sleepers(Time now, BitReader& in) {
  const Tick near = rough_tick(now);
  // A tick far ahead would keep every later version in memory.
  return reader_.receive_sleepers(
      {std::min(in.read_near(near.number, tick_bits), near.number + params_.rate.hz)}, in);
}

void ClientWorld::advance_clocks(Time now) {
  if (!clocks_) begin(now, ack_tick_);
  clocks_->advance(now, context_.connection.stats(), ack_.allowance, context_.policy.max_rewind);
  // Events are confirmed before any replay, so that it knows which are settled.
  context_.events.deliver(View(interpolator_).time());
}

bool ClientWorld::make_commands(Vector<Correction>& corrections) {
  // After a pause the server has run past this client, and new commands must follow on from where it is.
  if (is_overtaken() || predictor_.is_full()) reconcile(corrections);
  const std::int64_t made = predictor_.make_commands(clocks_->command_time().tick(), context_.input,
                                                     clocks_->last_frame_at(), context_.tampering);
  commands_sent_ += static_cast<std::uint64_t>(made);
  return made > 0;
}

void ClientWorld::reconcile(Vector<Correction>& corrections) {
  if (!std::exchange(ack_is_new_, false)) return;
  state_packet_ = ack_packet_;
  const std::size_t before = corrections.size();
  predictor_.reconcile(ack_.last_run.value_or(first_command_ - 1), reader_.predicted_state(ack_tick_),
                       ack_.effects_run, corrections);
  if (corrections.size() > before) ++corrections_;
}

void ClientWorld::build_view(std::uint64_t frame) {
  draw(frame);
  settle_events();
  release_old_snapshots();
}

void ClientWorld::release_old_snapshots() {
  const CommandLog& commands = predictor_.commands();
  if (!commands.has(predictor_.base())) return;
  Tick oldest = ack_tick_;
  for (const ViewStamp* stamp : {&commands.stamp(predictor_.base()), &stamper_.last()}) {
    oldest = std::min(oldest, stamp->others.tick());
    stamp->for_each_packet([&](PacketId id) {
      if (const SnapshotPacket* packet = reader_.packets().find(id)) oldest = std::min(oldest, packet->tick);
    });
  }
  reader_.release_before(oldest - params_.ticks_in(spare_snapshots), newest_tick_);
}

void ClientWorld::send_commands(Time now) {
  const Tick unconfirmed = predictor_.base() + 1;
  command_sender_.send(now, epoch_, predictor_.commands(),
                       {unconfirmed, predictor_.newest(), unconfirmed == first_command_}, context_.connection,
                       context_.send_queue);
}

void ClientWorld::begin(Time now, Tick tick) {
  clocks_.emplace(params_, context_.game_clock, now, tick, context_.connection.stats());
  predictor_.start(clocks_->command_time().tick(), reader_.predicted_state(tick), ack_.effects_run);
  state_packet_ = ack_packet_;
  ack_is_new_ = false;
  first_command_ = predictor_.newest() + 1;
  stamper_.begin(tick, predictor_.newest(), context_.switches.dead_reckon);
  context_.input.reset();
}

void ClientWorld::draw(std::uint64_t frame) {
  // The player is drawn a tick behind the newest command, so that there are two states to blend.
  const Moment own{clocks_->command_time().units - Moment::per_tick};
  const ViewStamp& stamp =
      stamper_.next({clocks_->view_time(), clocks_->present_time(), own}, context_.switches.dead_reckon,
                    predictor_.newest(), state_packet_, reader_.packets());
  interpolator_.pose(reader_.packets(), stamp);
  if (context_.switches.predict) {
    predictor_.pose_at(stamp.own, own_pose_);
  } else {
    predictor_.pose_of(reader_.predicted_state(ack_tick_), own_pose_);
  }
  interpolator_.pose_own(self_, own_pose_, stamp.own);
  interpolator_.finish();
  context_.input.frame_drawn(stamp, frame);
}

View ClientWorld::received_view() { return pose_newest(Moment::at(newest_tick_), received_); }

View ClientWorld::predicted_view() { return pose_newest(View(interpolator_).latest_time(), predicted_); }

View ClientWorld::pose_newest(Moment time, Owned<Interpolator>& interpolator) {
  if (!has_begun()) return View(interpolator_);
  if (!interpolator)
    interpolator = make_owned<Interpolator>(context_.registry.memory, stepped_.slots(), reader_.snapshots(),
                                            params_.rate);
  interpolator->pose(reader_.packets(), stamper_.plain(time, reader_.packets()));
  interpolator->pose_own(self_, own_pose_, stamper_.last().own);
  interpolator->finish();
  return View(*interpolator);
}

void ClientWorld::settle_events() {
  context_.events.deliver(View(interpolator_).time());
  if (!watermark_ && ack_.last_run) watermark_ = {ack_.messages_sent, *ack_.last_run};
  if (!watermark_ || context_.connection.receiver().delivered() < watermark_->messages) return;
  context_.events.settle(watermark_->command);
  watermark_.reset();
}

std::uint64_t ClientWorld::frame_of(Tick command) const {
  const Predictor::Origin* origin = predictor_.origin(command);
  return origin != nullptr ? origin->frame : 0;
}

std::optional<Duration> ClientWorld::update_age(Slot slot) const {
  const bool own = interpolator_.entities().owner_of(slot) == self_;
  const SnapshotPacket* packet = reader_.packets().find_newest([&](const SnapshotPacket& one) {
    const Entry* entry = find_entry(reader_.packets().entries(one), slot);
    return own ? one.has_command_ack : entry != nullptr && !entry->is_deferred();
  });
  if (packet == nullptr || !clocks_) return std::nullopt;
  return clocks_->age_of(packet->tick, context_.connection.stats());
}

void ClientWorld::add_counts_to(ClientStats& stats) const {
  stats.commands_sent += commands_sent_;
  stats.commands_starved += ack_.starved;
  stats.commands_clamped += ack_.clamped;
  stats.corrections += corrections_;
  predictor_.add_counts_to(stats);
  if (!ack_.last_run) return;
  const std::int64_t stepped = std::min(*ack_.last_run, predictor_.newest()) - first_command_ + 1;
  stats.commands_run += static_cast<std::uint64_t>(std::max<std::int64_t>(0, stepped - ack_.starved));
}

void ClientWorld::add_timing_to(ClientStats& stats) const {
  if (!clocks_) return;
  stats.update_age = clocks_->age_of(newest_tick_, stats.link);
  stats.interpolation_delay = clocks_->interpolation_delay();
  stats.command_delay = clocks_->command_delay(stats.link);
  stats.command_buffer = clocks_->command_buffer(stats.link);
  stats.view_buffer = clocks_->view_buffer();
}

}  // namespace tb
