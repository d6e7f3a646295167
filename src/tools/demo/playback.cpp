#include "tools/demo/archive.hpp"
#include "tools/demo/follower.hpp"

namespace tb {
namespace {

constexpr double top_speed = 64;
/// A frame that is not recorded by this long after its time never will be.
constexpr Duration longest_wait = longest_own_pose_lag + lateness_budget + longest_silence;
/// Frames further behind than this are passed over without being posed.
constexpr Duration stale_after = 500ms;
/// An update that moves on by more than this seeks.
constexpr Duration longest_stride = 4s;
constexpr std::size_t most_event_bytes = std::size_t{16} << 20;

}  // namespace

class Playback::Impl {
 public:
  Impl(std::shared_ptr<const demo::Archive> archive, std::unique_ptr<demo::Adapter> adapter, Game& game)
      : archive_(std::move(archive)),
        adapter_(std::move(adapter)),
        game_(game),
        params_(adapter_->params()),
        cursor_(*archive_),
        history_(*adapter_, archive_->is_clip()),
        follower_(*adapter_, history_),
        events_(adapter_->registry().events, 0),
        inbox_(*adapter_) {}

  Result<> update(Duration elapsed) {
    events_.clear();
    inbox_.clear();
    if (!must_seek_ && !is_paused_ && elapsed > 0s) {
      const Duration stride =
          from_seconds(std::min(to_seconds(elapsed) * speed_ * recorded_speed(), to_seconds(length())));
      position_ = std::min(position_ + stride, length());
      must_seek_ = stride > longest_stride;
    }
    const Moment now = params_.rate.moment_at(params_.rate.time_of(archive_->first()) + position_);
    // From the tick at which a level ends, the next is shown.
    const std::size_t part = part_at(now.tick());
    jumped_ = std::exchange(must_seek_, false) || archive_->parts()[part].level != level_;
    Result<> fine = jumped_ ? rewind_to(now.tick()) : Result<>{};
    if (fine) fine = read_until(now);
    if (!fine) {
      must_seek_ = true;
      history_.restart(followed_);
      follower_.clear();
    }
    follower_.show(now);
    release_events(now);
    now_ = now;
    return fine;
  }

  /// Nobody, if nobody ever plays.
  [[nodiscard]] Result<ClientId> first_player() {
    ClientId first;
    cursor_.go_to(0);
    const Result<> read = cursor_.for_each([&](const demo::Record& record) {
      const auto* seat = std::get_if<demo::SeatRecord>(&record);
      if (seat != nullptr && seat->plays) first = seat->player.client;
      return !first;
    });
    return read.map([&] { return first; });
  }

  [[nodiscard]] Duration length() const {
    return params_.rate.time_of(archive_->last()) - params_.rate.time_of(archive_->first());
  }

 private:
  friend Playback;

  struct Waiting {
    EventHeader header;
    std::size_t type;
    std::vector<Code> codes;
  };

  /// The match's own slow motion.
  [[nodiscard]] double recorded_speed() const {
    return (now_.tick() >= time_scale_.from ? time_scale_ : earlier_time_scale_).per_mille /
           double{GameClock::full_speed};
  }

  /// The last that begins by then.
  [[nodiscard]] std::size_t part_at(Tick tick) const {
    const auto parts = archive_->parts();
    const auto after =
        std::ranges::upper_bound(parts, tick, {}, [](const auto& part) { return part.header.first; });
    return after == parts.begin() ? 0 : static_cast<std::size_t>(after - parts.begin()) - 1;
  }

  /// To far enough before the tick that every view from then on finds all that it draws from.
  Result<> rewind_to(Tick tick) {
    const std::optional<std::size_t> level = archive_->parts()[part_at(tick)].level;
    if (level && level != level_) {
      const Result<demo::Buffer> bytes = archive_->load(archive_->parts()[*level]);
      if (!bytes) return fail(bytes.error());
      if (const Result<> loaded = game_.load(*bytes); !loaded)
        return archive_->failure("its level: " + loaded.error().message, loaded.error().kind);
    }
    level_ = level;
    const Tick needed = tick - params_.history_ticks() - params_.ticks_in(stale_after);
    cursor_.go_to(std::max(part_at(needed), level ? *level + 1 : 0));
    history_.restart(followed_);
    follower_.clear();
    event_relevancy_.emplace(archive_->schemas(), followed_);
    withheld_.emplace(archive_->schemas(), followed_);
    time_scale_ = earlier_time_scale_ = {};
    waiting_.clear();
    waiting_bytes_ = 0;
    return {};
  }

  [[nodiscard]] bool has_enough(Moment now) {
    const bool needs_frame = follower_.needs_more(now);
    const std::optional<Tick> recorded = history_.recorded();
    // A clip has only the ticks that its views draw from, so they tell nothing of how far it has been read.
    if (archive_->is_clip()) return !needs_frame;
    if (!recorded) return false;
    if (history_.roster().find(followed_) == nullptr) return *recorded > now.tick();
    return !needs_frame || *recorded > now.tick() + params_.ticks_in(longest_wait);
  }

  Result<> read_until(Moment now) {
    while (!has_enough(now)) {
      const demo::Record* record = cursor_.peek(now.tick());
      if (record == nullptr) break;
      history_.apply(*record);
      std::visit([&](const auto& one) { take(one, now); }, *record);
      cursor_.pop();
    }
    return cursor_.status();
  }

  void take(const demo::SeatRecord& seat, Moment /*now*/) {
    if (seat.player.client == followed_ && !seat.plays) follower_.clear();
  }
  void take(const demo::CommandRecord& command, Moment now) {
    const bool is_stale = command.due < now.tick() - params_.ticks_in(stale_after) && !archive_->is_clip();
    if (command.client == followed_ && !is_stale && follower_.needs_more(now) && history_.can_run(command))
      follower_.add(command);
  }
  void take(const demo::PacketRecord& packet, Moment /*now*/) {
    if (packet.client != followed_ || !event_relevancy_ || !withheld_) return;
    event_relevancy_->note(packet);
    withheld_->note(packet);
  }
  void take(const demo::SnapshotStateRecord& state, Moment /*now*/) {
    if (withheld_) withheld_->note(state);
  }
  void take(const demo::TimeScaleRecord& scale, Moment /*now*/) {
    if (scale.from != time_scale_.from) earlier_time_scale_ = time_scale_;
    time_scale_ = scale;
  }

  void take(const demo::MessageRecord& message, Moment /*now*/) { inbox_.add(message); }
  void take(const demo::EventRecord& record, Moment /*now*/) {
    const bool has_viewer = history_.roster().find(followed_) != nullptr;
    const bool is_sent_everything = withheld_ && withheld_->are_none();
    if (has_viewer && event_relevancy_ &&
        !event_relevancy_->hears(record, history_.roster(), is_sent_everything))
      return;
    if (waiting_bytes_ > most_event_bytes) return;
    const Item event = adapter_->event(record.event);
    waiting_.push_back({record.header, event.type, {event.codes.begin(), event.codes.end()}});
    waiting_bytes_ += weight_of(waiting_.back());
  }
  template <class Other>
  void take(const Other& /*record*/, Moment /*now*/) {}

  [[nodiscard]] std::size_t weight_of(const Waiting& event) const {
    return sizeof event + event.codes.size() * sizeof(Code) +
           adapter_->registry().events[event.type].prototype.size();
  }

  /// As on a client: the viewer's own come as it predicted them, and the rest when its view reaches them.
  void release_events(Moment now) {
    const View view = follower_.view();
    const bool is_last = position_ >= length();
    std::erase_if(waiting_, [&](const Waiting& event) {
      const EventHeader& header = event.header;
      const bool is_own = header.source && header.source == view.viewer();
      if (!is_last && (is_own ? Moment::at(header.due - 1) > now : Moment::at(header.ran) > view.time()))
        return false;
      waiting_bytes_ -= weight_of(event);
      if (jumped_) return true;
      const auto id = static_cast<EventId>(++events_released_);
      for (const Event::Status status : {Event::Status::started, Event::Status::confirmed})
        events_.add(event.type, {.id = id, .status = status, .source = header.source, .tick = header.due},
                    event.codes);
      return true;
    });
  }

  std::shared_ptr<const demo::Archive> archive_;
  std::unique_ptr<demo::Adapter> adapter_;
  Game& game_;
  SessionParameters params_;
  demo::Cursor cursor_;
  demo::ReplayHistory history_;
  demo::Follower follower_;
  std::optional<demo::EventRelevancy> event_relevancy_;
  std::optional<demo::WithheldEntities> withheld_;
  std::optional<std::size_t> level_;  ///< The part that the game has loaded.

  Duration position_{};
  Moment now_;
  ClientId followed_;
  double speed_ = 1;
  demo::TimeScaleRecord time_scale_, earlier_time_scale_;  ///< Records are read a little ahead of the frame.
  bool is_paused_ = false, must_seek_ = true, jumped_ = false;

  std::vector<Waiting> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::uint64_t events_released_ = 0;
  Lists<Event> events_;
  demo::Inbox inbox_;
};

Result<Playback> Playback::open(const Demo& demo, Game& game) {
  Result<std::unique_ptr<demo::Adapter>> adapter = demo::Adapter::create(demo.archive_->schemas(), game);
  if (!adapter) return demo.archive_->failure(adapter.error().message);
  Playback playback(std::make_unique<Impl>(demo.archive_, std::move(*adapter), game));
  const Result<ClientId> first = playback.impl_->first_player();
  if (!first) return fail(first.error());
  playback.follow(*first);
  if (Result<> shown = playback.update({}); !shown) return fail(shown.error());
  // So that the caller's first update lists the messages that stand.
  playback.seek({});
  return playback;
}

Playback::Playback(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}

Playback::Playback(Playback&& other) noexcept = default;

Playback& Playback::operator=(Playback&& other) noexcept = default;

Playback::~Playback() = default;

Result<> Playback::update(Duration elapsed) { return impl_->update(elapsed); }

void Playback::seek(Duration position) {
  impl_->position_ = std::clamp(position, Duration{}, length());
  impl_->must_seek_ = true;
}

void Playback::follow(ClientId client) {
  impl_->followed_ = client;
  impl_->must_seek_ = true;
}

void Playback::set_speed(double speed) { impl_->speed_ = speed > 0 ? std::min(speed, top_speed) : 0; }

void Playback::set_paused(bool paused) { impl_->is_paused_ = paused; }

Duration Playback::position() const { return impl_->position_; }

Duration Playback::length() const { return impl_->length(); }

ClientId Playback::followed() const { return impl_->followed_; }

double Playback::speed() const { return impl_->speed_; }

bool Playback::is_paused() const { return impl_->is_paused_; }

bool Playback::jumped() const { return impl_->jumped_; }

View Playback::view() const { return impl_->follower_.view(); }

std::span<const DemoPlayer> Playback::players() const { return impl_->history_.roster().players(); }

const void* Playback::look(TypeKey key) const {
  expect_type(impl_->adapter_->registry().commands, key);
  return impl_->follower_.look();
}

const void* Playback::tuning(TypeKey key) const {
  return impl_->history_.tunings().at(impl_->now_.tick(), key);
}

RawRows<Event> Playback::events(TypeKey key) const { return impl_->events_.rows(key); }

RawRows<ClientId> Playback::messages(TypeKey key) const { return impl_->inbox_.rows(key); }

}  // namespace tb
