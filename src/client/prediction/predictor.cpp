#include "client/prediction/predictor.hpp"

namespace tb {

Predictor::Predictor(const GameOnBothEnds& game, const TypeRegistry& registry, Entities& entities,
                     const SessionParameters& params, ClientId self, const ReplicationReader& reader,
                     const Tunings& tunings, const Switches& switches, PredictedEvents& events,
                     Duration smoothing, Tracer& tracer)
    : Stepper(game, registry, entities, reader.snapshots(), tunings, params.rate),
      entities_(entities),
      params_(params),
      self_(self),
      reader_(reader),
      switches_(switches),
      events_(events),
      tracer_(tracer),
      window_(std::max<std::int64_t>(64, params.ticks_in(2s))),
      commands_(registry.command().exact, window_ + 1, registry.memory),
      origins_(commands_.size(), registry.memory),
      states_(window_ + params.predicted_history_ticks() + 2, entities.slots().predicted_size(),
              registry.memory),
      own_poses_(window_ + 2, entities.slots().predicted_size(), registry.memory),
      server_fields_(window_ + 2, entities.slots().server_fields_size(), registry.memory),
      smoothing_(entities.slots(), params.rate.moment_at(smoothing).units),
      effects_(registry.effects, registry.memory),
      input_(registry.command().exact.size(), registry.memory),
      state_(entities.slots().predicted_size(), unknown_life, registry.memory) {
  use_coarse_positions(reader.coarse_positions());
}

void Predictor::start(Tick tick, Codes state, std::int64_t effects_run) {
  effects_at_rollback_ = effects_run;
  released_until_ = rolled_back_to_ = started_ = base_ = newest_ = running_ = tick;
  states_.put(tick, state);
  entities_.blend_own(self_, state, {}, 0);
}

void Predictor::reconcile(Tick command, Codes state, std::int64_t effects_run,
                          Vector<Correction>& corrections) {
  finish_step();
  if (command < base_) return;
  const Tick compared = std::min(command, running_);
  const bool same = std::ranges::equal(states_.find(compared), state);
  if (!same) list_differences(compared, state, corrections);
  // The server may have stepped neutral commands past the last that this client predicted.
  if (command > running_) return start(command, state, effects_run);
  base_ = command;
  release_confirmed();
  if (same && effects_run == effects_after(command)) return;

  // Smoothing starts from the last command's frame, because that is the last frame that the server knows of.
  if (commands_.has(newest_)) {
    smooth_from_ = commands_.stamp(newest_).own;
    smoothing_.before_rollback(states_at(*smooth_from_));
  }
  states_.put(command, state);
  entities_.blend_own(self_, state, {}, 0);
  effects_at_rollback_ = effects_run;
  events_.begin_replay(command);
  rolled_back_to_ = running_ = command;
}

std::int64_t Predictor::effects_after(Tick command) const {
  if (command <= rolled_back_to_) return effects_at_rollback_;
  return std::max(effects_at_rollback_, commands_.stamp(command).effects_run);
}

void Predictor::add_counts_to(ClientStats& stats) const {
  stats.corrections_moved += corrections_moved_;
  stats.server_updates += server_updates_;
}

StatePair Predictor::states_at(Moment time) const {
  time = std::min(time, Moment::at(running_));
  while (!states_.has(time.tick())) time = Moment::at(std::max(time.tick() + 1, started_));
  return {time, states_.find(time.tick()), states_.find(time.tick() + 1)};
}

void Predictor::list_differences(Tick command, Codes actual, Vector<Correction>& corrections) {
  const Slots& slots = entities_.slots();
  for (const Slots::OwnSlot& own : slots.own()) {
    const Codes ours = own.in(states_.find(command));
    const Codes theirs = own.in(actual);
    if (ours[0] != theirs[0]) continue;
    const Layout& layout = slots.layout_of(own);
    EntityId id = entity_id(slots.slot_for(self_, own), generation_of(ours));
    // The game's own fields come before those that make a proxy.
    const FieldLayout* end = layout.fields.data() + layout.fields.size();
    if (const Type& type = slots.types()[own.type]; type.has_proxies()) {
      end = type.ownership_field(layout, "#entity");
      id = {scalars_of(ours)[end->first]};
      if (id.value != scalars_of(theirs)[end->first]) continue;
    }
    for (const FieldLayout& field : std::span(layout.fields.data(), end)) {
      if (!field.differs(scalars_of(ours), scalars_of(theirs))) continue;
      corrections.push_back({command, id, field.name, layout.format(field, scalars_of(ours)),
                             layout.format(field, scalars_of(theirs))});
      tracer_.on_correction({self_, base_, command, id, layout, field, scalars_of(ours), scalars_of(theirs)});
    }
  }
}

std::int64_t Predictor::make_commands(Tick tick, InputLatch& input, Time last_frame_at,
                                      const Tampering& tampering) {
  finish_step();
  if (tampering.clock) tick = tampering.clock(tick);
  const Tick before = newest_;
  while (newest_ < std::min(tick, base_ + window_)) {
    ++newest_;
    const InputLatch::Aim& aim = input.take(input_);
    ViewStamp stamp = aim.stamp;
    // After a very long frame, the pose that it showed is older than the server keeps.
    stamp.own =
        std::max(stamp.own, Moment::at(std::max(started_, newest_ - params_.predicted_history_ticks())));
    stamp.effects_run = effects_.count();
    if (tampering.stamp) tampering.stamp(newest_, input.has_trigger_down(input_), stamp);
    commands_.put(newest_, input_, stamp);
    pose_at(stamp.own, own_poses_.claim(newest_));
    keep_server_fields(stamp.state_packet);
    origins_[commands_.index(newest_)] = {aim.frame, last_frame_at};
  }
  return newest_ - before;
}

void Predictor::keep_server_fields(PacketId state_packet) {
  const SnapshotPacket* packet = reader_.packets().find(state_packet);
  const Codes fields = packet != nullptr ? reader_.server_fields(packet->tick) : Codes{};
  if (fields.empty()) return;
  // A change of life alone is no news.
  const Codes before = server_fields_.find(newest_ - 1);
  if (!before.empty() &&
      std::ranges::any_of(entities_.slots().with_server_fields(), [&](const Slots::OwnSlot& own) {
        const std::size_t size = 1 + entities_.slots().layout_of(own).server_scalars.size();
        const std::size_t at = own.server_fields_offset;
        return before[at] == fields[at] &&
               !std::ranges::equal(before.subspan(at, size), fields.subspan(at, size));
      })) {
    ++server_updates_;
  }
  server_fields_.put(newest_, fields);
}

void Predictor::release_confirmed() {
  for (; released_until_ < base_ - 1; ++released_until_) {
    own_poses_.release(released_until_);
    states_.release(released_until_ - params_.predicted_history_ticks());
  }
}

const Predictor::Origin* Predictor::origin(Tick command) const {
  return commands_.has(command) ? &origins_[commands_.index(command)] : nullptr;
}

void Predictor::finish_step() {
  if (!std::exchange(is_running_, false)) return;
  end_step(commands_.stamp(running_).others, server_fields_.find(running_));
  entities_.quantize_own(self_, state_);
  states_.put(running_, state_);
}

GameCallback Predictor::next_step() {
  finish_step();
  is_running_ = running_ < newest_;
  if (!is_running_) {
    const std::optional<Moment> time = std::exchange(smooth_from_, std::nullopt);
    if (time && smoothing_.after_rollback(states_at(*time)) && smoothing_.has_offsets()) ++corrections_moved_;
    return {};
  }
  ++running_;
  return begin_step(self_, running_, commands_.input(running_), effects_,
                    {effects_after(running_ - 1), effects_after(running_)});
}

void Predictor::pose_view(Frame frame, Interpolator& interpolator) {
  const Tick command = frame == Frame::previous && commands_.has(running_ - 1) ? running_ - 1 : running_;
  const ViewStamp& stamp = commands_.stamp(command);
  interpolator.pose(reader_.packets(), stamp);
  interpolator.pose_own(self_, own_poses_.find(command), stamp.own);
}

void Predictor::pose_history(Tick tick, Interpolator& interpolator) {
  interpolator.pose_viewer_alone(reader_.packets(), tick, self_, states_, running_ - 1);
}

void Predictor::on_event(const Item& event) {
  if (switches_.predict) events_.predict(event, running_, origin(running_)->frame);
}

bool Predictor::take_if_new(ShotKind kind, std::uint32_t nth) {
  Origin& of_command = origins_[commands_.index(running_)];
  std::uint32_t& captured = kind == ShotKind::ray ? of_command.rays_captured : of_command.impacts_captured;
  if (nth < captured) return false;
  captured = nth + 1;
  return true;
}

}  // namespace tb
