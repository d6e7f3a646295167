#include "server/input/client_prediction.hpp"

namespace tb {
namespace {

/// Room is reserved for a change to take this long to reach the client and be named in its view stamp.
constexpr Duration usual_longest_delay = 1s;

template <class T>
void erase_front(Vector<T>& items, std::size_t count) {
  items.erase(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(count));
}

}  // namespace

ClientPrediction::ClientPrediction(const Slots& slots, const Layout& input, const SessionParameters& params,
                                   const History& truth, Duration smoothing)
    : truth_(&truth),
      state_size_(slots.predicted_size()),
      input_size_(input.size()),
      smoothing_(slots, params.rate.moment_at(smoothing).units),
      changes_(slots.memory()),
      states_before_(slots.memory()),
      replayed_(params.predicted_history_ticks() + 2, state_size_, slots.memory()),
      stamps_(slots.memory()),
      inputs_and_poses_(slots.memory()) {
  const auto ticks = static_cast<std::size_t>(params.ticks_in(usual_longest_delay));
  replayed_.reserve();
  changes_.reserve(ticks);
  states_before_.reserve(ticks * state_size_);
  stamps_.reserve(ticks);
  inputs_and_poses_.reserve(ticks * command_size());
}

void ClientPrediction::note_change(Tick tick, Codes before, std::int64_t effects_run) {
  // A replay of the next command may ask for its previous view.
  if (due_ && !find(*due_)) keep(*due_, {}, stamp_);
  add_change({tick, due_.value_or(Tick{}), effects_run}, before);
}

void ClientPrediction::note_unpredictable_step(Tick tick, Codes before, std::int64_t effects_run,
                                               Codes input) {
  if (!find(*due_)) {
    if (!find(*due_ - 1)) keep(*due_ - 1, {}, previous_stamp_);
    keep(*due_, input, stamp_);
  }
  add_change({tick, *due_ - 1, effects_run}, before);
}

void ClientPrediction::add_change(Change change, Codes before) {
  changes_.push_back(change);
  append(states_before_, before);
  if (changes_.size() == 1 && due_) replay_from_first_change();
}

void ClientPrediction::begin_command(Tick due, const LagCompensationLimits::AllowedView& view) {
  const bool is_first = !due_;
  due_ = due;
  has_stepped_ = false;
  previous_stamp_ = std::exchange(stamp_, view.stamp);
  if (is_first) {
    previous_stamp_ = stamp_;
    for (Change& change : changes_) change.after_command = due - 1;
  }

  has_rolled_back_ = !changes_.empty() && changes_.front().tick <= view.state_tick;
  if (has_rolled_back_) roll_back(view);
  if (is_first) {
    // The client began from the state that it names, so it had nothing to smooth.
    has_rolled_back_ = false;
    if (!changes_.empty()) replay_from_first_change();
  }
  if (skipped_at_ && *skipped_at_ <= view.state_tick) {
    skipped_at_.reset();
    inexact_until_ = {previous_stamp_.own.units + smoothing_.length()};
  }
}

void ClientPrediction::roll_back(const LagCompensationLimits::AllowedView& view) {
  smoothing_.before_rollback(states_at(previous_stamp_.own));
  const auto known = static_cast<std::size_t>(
      std::ranges::upper_bound(changes_, view.state_tick, {}, &Change::tick) - changes_.begin());
  erase_front(changes_, known);
  erase_front(states_before_, known * state_size_);

  // From the state that it has received up to the next change, the client predicts what the server did.
  replayed_.erase(view.state_command, changes_.empty() ? *due_ : changes_.front().after_command);
  if (!changes_.empty()) replay_from_first_change();
}

void ClientPrediction::replay_from_first_change() {
  const Tick command = changes_.front().after_command;
  const Codes before = Codes(states_before_).first(state_size_);
  // If the last replay passed through that very state, what it made of the later commands still holds.
  const std::int64_t effects_run = changes_.front().effects_run;
  if (command <= replayed_until_ && effects_after(command) == effects_run &&
      std::ranges::equal(replayed_.find(command), before))
    return;
  effects_before_replay_ = effects_run;
  replayed_.put(command, before);
  replayed_until_ = command;
}

std::optional<Tick> ClientPrediction::next_replay() const {
  if (changes_.empty() || replayed_until_ + 1 >= *due_) return std::nullopt;
  return replayed_until_ + 1;
}

void ClientPrediction::finish_command(Codes input) {
  if (has_rolled_back_ && smoothing_.after_rollback(states_at(previous_stamp_.own)) &&
      previous_stamp_.own < inexact_until_) {
    inexact_until_ = smoothing_.ends_at();
  }
  forget_commands_before(changes_.empty() ? *due_ - 1 : changes_.front().after_command);
  // A pose can lie just before the state that the client rolled back to, and so still be a mispredicted one.
  if (!changes_.empty() || stamp_.own < smoothing_.ends_at() ||
      (stamp_.own.tick() <= replayed_until_ && replayed_.has(stamp_.own.tick())))
    keep(*due_, input, stamp_);
}

void ClientPrediction::skip_command(Tick tick, Tick due, const ViewStamp& stamp) {
  due_ = due;
  has_stepped_ = false;
  previous_stamp_ = std::exchange(stamp_, stamp);
  skipped_at_ = tick;
  changes_.clear();
  states_before_.clear();
  replayed_.clear();
  smoothing_.reset();
  forget_commands_before(due + 1);
}

void ClientPrediction::keep(Tick due, Codes input, const ViewStamp& stamp) {
  if (due != first_kept_ + std::ssize(stamps_)) forget_commands_before(due);
  if (stamps_.empty()) first_kept_ = due;
  stamps_.push_back(stamp);
  inputs_and_poses_.resize(stamps_.size() * command_size());
  const std::span<Code> kept = std::span(inputs_and_poses_).last(command_size());
  copy_all(input, kept.begin());
  smoothing_.pose(states_at(stamp.own), kept.last(state_size_));
}

void ClientPrediction::forget_commands_before(Tick due) {
  const std::int64_t count = std::clamp<std::int64_t>(due - first_kept_, 0, std::ssize(stamps_));
  if (count == 0) return;
  erase_front(stamps_, static_cast<std::size_t>(count));
  erase_front(inputs_and_poses_, static_cast<std::size_t>(count) * command_size());
  first_kept_ = first_kept_ + count;
}

std::optional<ClientPrediction::Command> ClientPrediction::find(Tick due) const {
  if (due < first_kept_ || due - first_kept_ >= std::ssize(stamps_)) return std::nullopt;
  const auto index = static_cast<std::size_t>(due - first_kept_);
  const Codes kept = Codes(inputs_and_poses_).subspan(index * command_size(), command_size());
  return Command{kept.first(input_size_), &stamps_[index], kept.last(state_size_)};
}

std::int64_t ClientPrediction::effects_after(Tick due) const {
  const std::optional<Command> command = find(due);
  return std::max(effects_before_replay_, command ? command->stamp->effects_run : 0);
}

StatePair ClientPrediction::states_at(Moment time) const {
  const auto state_after = [&](Tick command) {
    return replayed_.has(command) ? replayed_.find(command) : truth_->find(command);
  };
  while (state_after(time.tick()).empty() && time.tick() + 1 < *due_) time = Moment::at(time.tick() + 1);
  return {time, state_after(time.tick()), state_after(time.tick() + 1)};
}

}  // namespace tb
