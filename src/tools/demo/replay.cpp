#include "sim/step/stepper.hpp"
#include "tools/demo/archive.hpp"
#include "tools/demo/replay_history.hpp"

namespace tb {
namespace demo {

/// What the stepper refers to, and so must be made first.
struct ReplayState {
  ReplayState(std::shared_ptr<const demo::Archive> from, std::unique_ptr<demo::Adapter> with)
      : archive(std::move(from)),
        adapter(std::move(with)),
        history(*adapter, archive->is_clip()),
        entities(adapter->slots()) {}

  std::shared_ptr<const demo::Archive> archive;
  std::unique_ptr<demo::Adapter> adapter;
  demo::ReplayHistory history;
  Entities entities;
};

}  // namespace demo

class Replay::Impl final : public Stepper {
 public:
  Impl(std::unique_ptr<demo::ReplayState> state, Game& game)
      : Stepper(game, state->adapter->registry(), state->entities, state->history.snapshots(),
                state->history.tunings(), state->adapter->params().rate),
        state_(std::move(state)),
        game_(game),
        cursor_(*state_->archive),
        last_commands_(static_cast<std::size_t>(state_->adapter->params().max_clients)),
        effects_(state_->adapter->registry().effects, default_memory()),
        events_(state_->adapter->registry().events, 0),
        inbox_(*state_->adapter) {
    make_authoritative();
  }

  Result<bool> next() {
    events_.clear();
    inbox_.clear();
    while (const demo::Record* record = cursor_.peek()) {
      state_->history.apply(*record);
      if (const auto* command = std::get_if<demo::CommandRecord>(record);
          command != nullptr && state_->history.can_run(*command)) {
        run(*command);
        cursor_.pop();
        compare_events();
        return true;
      }
      if (Result<> taken = take(*record); !taken) return fail(taken.error());
      cursor_.pop();
    }
    return cursor_.status().map([] { return false; });
  }

 private:
  friend Replay;

  Result<> take(const demo::Record& record) {
    if (const auto* message = std::get_if<demo::MessageRecord>(&record)) inbox_.add(*message);
    if (const auto* effect = std::get_if<demo::EffectRecord>(&record))
      effects_.add(effect->applied_at, state_->adapter->effect(effect->effect));
    // The effects of a command that cannot be run again must not go to the next.
    if (std::holds_alternative<demo::CommandRecord>(record)) effects_run_ = effects_.count();
    if (const auto* seat = std::get_if<demo::SeatRecord>(&record); seat != nullptr && !seat->plays)
      last_commands_[seat->player.client.seat].reset();
    const auto* level = std::get_if<demo::LevelRecord>(&record);
    if (level == nullptr) return {};
    std::ranges::fill(last_commands_, std::nullopt);
    const Result<> loaded = game_.load(level->level);
    if (!loaded) return state_->archive->failure("its level: " + loaded.error().message, loaded.error().kind);
    return {};
  }

  void run(const demo::CommandRecord& record) {
    const demo::ReplayHistory& history = state_->history;
    running_ = record;
    previous_ = std::exchange(last_commands_[record.client.seat], record).value_or(record);
    command_ = {*history.roster().find(record.client), record.due, record.clamped, false,
                history.is_whole(record)};
    emitted_.clear();
    const EffectRange to_run{std::exchange(effects_run_, effects_.count()), effects_.count()};
    state_->entities.blend_own(record.client, history.start_of(record), {}, 0);
    game_.step(
        *begin_step(record.client, record.due, state_->adapter->input(record.input), effects_, to_run).step);
    leave_step();
  }

  /// What a step emitted follows its command at once.
  void compare_events() {
    std::size_t compared = 0;
    command_.agrees = true;
    for (const demo::Record* record = cursor_.peek(); record != nullptr; record = cursor_.peek()) {
      const auto* event = std::get_if<demo::EventRecord>(record);
      if (event == nullptr || event->header.source != running_.client) break;
      const Item recorded = state_->adapter->event(event->event);
      command_.agrees = command_.agrees && compared < emitted_.size() &&
                        emitted_[compared].first == recorded.type &&
                        std::ranges::equal(emitted_[compared].second, recorded.codes);
      ++compared;
      cursor_.pop();
    }
    command_.agrees = command_.agrees && compared == emitted_.size();
  }

  void pose_view(Frame frame, Interpolator& interpolator) override {
    state_->history.pose_as_tested(running_, frame == Frame::previous ? previous_ : running_, interpolator);
  }
  void pose_history(Tick tick, Interpolator& interpolator) override {
    state_->history.pose_history(running_, tick, interpolator);
  }
  void on_event(const Item& event) override {
    emitted_.emplace_back(event.type, std::vector(event.codes.begin(), event.codes.end()));
    events_.add(event.type,
                {.status = Event::Status::confirmed, .source = running_.client, .tick = running_.due},
                event.codes);
  }

  std::unique_ptr<demo::ReplayState> state_;
  Game& game_;
  demo::Cursor cursor_;
  /// Of these, only the stamps and the rulings last.
  demo::CommandRecord running_, previous_;
  std::vector<std::optional<demo::CommandRecord>> last_commands_;
  Command command_;
  std::vector<std::pair<std::size_t, std::vector<Code>>> emitted_;
  EffectLog effects_;
  std::int64_t effects_run_ = 0;
  Lists<Event> events_;
  demo::Inbox inbox_;
};

Result<Replay> Replay::open(const Demo& demo, Game& game) {
  Result<std::unique_ptr<demo::Adapter>> adapter = demo::Adapter::create(demo.archive_->schemas(), game);
  if (!adapter) return demo.archive_->failure(adapter.error().message);
  return Replay(
      std::make_unique<Impl>(std::make_unique<demo::ReplayState>(demo.archive_, std::move(*adapter)), game));
}

Replay::Replay(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

Replay::Replay(Replay&& other) noexcept = default;

Replay& Replay::operator=(Replay&& other) noexcept = default;

Replay::~Replay() = default;

std::span<const std::string> Replay::changes() const { return impl_->state_->adapter->changes(); }

Result<bool> Replay::next() { return impl_->next(); }

const Replay::Command& Replay::command() const { return impl_->command_; }

View Replay::view() const { return impl_->step().view(); }

RawRows<Event> Replay::events(TypeKey key) const { return impl_->events_.rows(key); }

RawRows<ClientId> Replay::messages(TypeKey key) const { return impl_->inbox_.rows(key); }

}  // namespace tb
