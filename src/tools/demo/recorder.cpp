#include <deque>
#include <map>
#include <tickback/recorder.hpp>

#include "tools/demo/clip.hpp"
#include "tools/demo/encoder.hpp"
#include "tools/demo/file_sink.hpp"
#include "tools/demo/roster.hpp"
#include "tools/demo/trace_writer.hpp"

namespace tb {
namespace {

constexpr Duration chunk_length = 1s, longest_kept = 30s;
/// A chunk of a crowded match ends early, so that it stays well within its limit.
constexpr std::size_t usual_largest_chunk = std::size_t{8} << 20;
constexpr std::size_t tunings_repeated = 16;

}  // namespace

class Recorder::Impl final : public ReplayObserver {
 public:
  void begin(const TypeRegistry& registry, const Slots& slots, const SessionParameters& params) override {
    if (is_file_begun_) {
      static_cast<void>(stop_file());
      error_ = Error{"the recording has stopped: its recorder was given to another server"};
    }
    Result<std::shared_ptr<const demo::Schemas>> schemas =
        demo::Schemas::read(demo::write_schemas(registry, params));
    if (!schemas) return abandon({"this game cannot be recorded: " + schemas.error().message});
    schemas_ = std::move(*schemas);
    slots_ = &slots;
    encoder_.emplace(*schemas_);
    sleeper_encoder_.emplace(*schemas_);
    messages_.emplace(registry.messages);
    privacy_ = std::make_shared<const demo::Privacy>(registry);
  }

  void end() override {
    close_chunk();
    trace_.reset();
    encoder_.reset();
    sleeper_encoder_.reset();
    sleepers_.clear();
    messages_.reset();
    level_.reset();
    tunings_.clear();
    kept_.clear();
  }

  void on_level(Tick tick, Bytes level) override {
    if (!encoder_) return;
    if (level_ != nullptr) close_chunk();
    level_ = std::make_shared<demo::Chunk>(
        demo::Chunk{demo::ChunkKind::level, tick, tick, {level.begin(), level.end()}});
    first_ = last_ = tick;
    kept_.clear();
    roster_.clear();
    std::erase_if(sleepers_, [](const auto& one) { return static_cast<bool>(one.first); });
    for (auto& [client, set] : sleepers_) set.written.reset();
    static_cast<void>(encoder_->take());
    repeat_standing_state();
    if (is_file_begun_) write(level_);
    if (trace_) trace_->add_level(tick);
  }

  Tracer* tracer() override { return trace_ ? &*trace_ : nullptr; }

  void on_tuning(const Tunings::Entry& entry) override {
    std::erase_if(tunings_, [&](const Tunings::Entry& other) { return other.from >= entry.from; });
    if (tunings_.size() == tunings_repeated) tunings_.erase(tunings_.begin());
    tunings_.push_back(entry);
    add(demo::TuningRecord{entry.from, entry.codes});
  }

  void on_client(ClientId client, bool plays, const PlayerName& name, Team team) override {
    if (const demo::SeatRecord seat{{client, name, team}, plays}; roster_.apply(seat)) add(seat);
    if (trace_ && plays) trace_->add_player({last_, client, name});
    const auto set = sleepers_.find(client);
    if (plays || set == sleepers_.end()) return;
    // Sleepers are read ahead of their chunk's play, so those of the seat's next player must be in a later
    // chunk.
    if (set->second.written) close_chunk();
    sleepers_.erase(set);
  }

  void on_effect(ClientId client, Tick applied_at, const Item& effect) override {
    add(demo::EffectRecord{client, applied_at, effect});
  }

  void on_command(const Command& command) override {
    add(demo::PredictedStateRecord{command.client, command.due - 1, command.predicted_state});
    add(command);
  }

  void on_event(const EventHeader& header, ClientId about, const Item& event) override {
    add(demo::EventRecord{header, about, event});
  }

  void on_message(const Item& message) override {
    if (file_ != nullptr) add(demo::MessageRecord{message});
  }

  void on_tick(Tick tick, Codes state, Entries live) override {
    if (!encoder_) return;
    encoder_->add(demo::SnapshotStateRecord{tick, state, live}, slots_);
    if (file_ != nullptr && !is_file_begun_) begin_file();
    last_ = tick;
    if (trace_ && tick.number % schemas_->params.rate.hz == 0) trace_->sample();
    if (last_ - first_ >= schemas_->params.ticks_in(chunk_length) || encoder_->size() > usual_largest_chunk ||
        (trace_ && trace_->size() > usual_largest_chunk))
      close_chunk();
  }

  void on_sleepers(ClientId client, const Sleepers& sleepers) override {
    if (!encoder_) return;
    SleeperSet& set = sleepers_[client];
    set.sleepers = &sleepers;
    write_sleepers(client, set);
  }

  void on_time_scale(Tick tick, int per_mille) override {
    if (per_mille != time_scale_.per_mille) add(time_scale_ = {tick, per_mille});
  }

  void on_packet(ClientId client, const SnapshotPacket& packet, Entries entries) override {
    add(demo::PacketRecord{client, packet, entries});
  }

  [[nodiscard]] bool is_needed() const { return file_ != nullptr || span_ > 0s; }

  Result<> start(const std::string& path, std::size_t backlog) {
    if (file_ != nullptr) return fail("a recording is under way already");
    Result<std::unique_ptr<demo::FileSink>> file = demo::FileSink::create(path, backlog);
    if (!file) return fail(file.error());
    start(std::move(*file), path);
    return {};
  }

  Result<> start_in_memory() {
    if (file_ != nullptr) return fail("a recording is under way already");
    in_memory_.clear();
    start(std::make_unique<demo::MemorySink>(in_memory_), "the demo in memory");
    return {};
  }

  demo::Buffer take_bytes() { return std::exchange(in_memory_, {}); }

  Result<> stop() {
    if (trace_) trace_->sample();
    if (file_ != nullptr) close_chunk();
    Result<> stopped = file_ != nullptr ? stop_file() : Result<>{};
    if (std::optional<Error> error = take_error()) stopped = fail(std::move(*error));
    if (!is_needed()) detach();
    return stopped;
  }

  std::optional<Error> take_error() { return std::exchange(error_, std::nullopt); }
  [[nodiscard]] bool is_recording() const { return file_ != nullptr; }
  void keep(Duration span) { span_ = std::clamp(span, Duration{}, longest_kept); }

  void note(TypeKey key, const void* message) {
    if (file_ != nullptr && messages_) on_message(messages_->pack(key, message));
  }

  std::future<demo::Buffer> cut(ClientId viewer, Duration length, ClientId recipient) {
    if (!encoder_) return std::async(std::launch::deferred, [] { return demo::Buffer(); });
    close_chunk();
    const Tick from = last_ - schemas_->params.ticks_in(std::clamp(length, Duration{}, longest_kept));
    return std::async(std::launch::async, [schemas = schemas_, privacy = privacy_,
                                           chunks = std::vector(kept_.begin(), kept_.end()),
                                           sleepers = sleepers_for_clip(viewer, recipient),
                                           request = demo::ClipRequest{viewer, recipient, from}] {
      return demo::cut_clip(*schemas, *privacy, chunks, sleepers, request);
    });
  }

 private:
  struct SleeperSet {
    const Sleepers* sleepers = nullptr;
    std::optional<Sleepers::Version> written;  ///< The last version that is in the file.
  };

  void write_sleepers(ClientId client, SleeperSet& set) {
    if (!is_file_begun_ || set.sleepers->newest() == 0) return;
    sleeper_encoder_->add_sleepers(client, *set.sleepers, std::exchange(set.written, set.sleepers->newest()));
  }

  /// The records of the viewer's sleepers, as far as every recipient has been sent the same.
  [[nodiscard]] demo::Buffer sleepers_for_clip(ClientId viewer, ClientId recipient) const {
    const auto viewers = sleepers_.find(viewer);
    if (viewers == sleepers_.end() || viewers->second.sleepers->newest() == 0) return {};
    const auto was_sent_to = [&](ClientId client, Slot slot, Codes record) {
      const auto set = sleepers_.find(client);
      return set != sleepers_.end() && set->second.sleepers->has_had(slot, record);
    };
    demo::Encoder encoder(*schemas_);
    encoder.add_sleepers(viewer, *viewers->second.sleepers, std::nullopt, [&](Slot slot, Codes record) {
      if (recipient) return was_sent_to(recipient, slot, record);
      return std::ranges::all_of(
          roster_.players(), [&](const DemoPlayer& one) { return was_sent_to(one.client, slot, record); });
    });
    return encoder.take();
  }

  template <class Record>
  void add(const Record& record) {
    if (encoder_) encoder_->add(record);
  }

  /// Each chunk repeats the current tunings and players, so that it can be read without those before it.
  void repeat_standing_state() {
    for (const Tunings::Entry& tuning : tunings_) add(demo::TuningRecord{tuning.from, tuning.codes});
    if (time_scale_.per_mille != GameClock::full_speed) add(time_scale_);
    for (const DemoPlayer& player : roster_.players()) add(demo::SeatRecord{player, true});
  }

  void close_chunk() {
    if (!encoder_) return;
    auto chunk = std::make_shared<const demo::Chunk>(
        demo::Chunk{demo::ChunkKind::play, std::exchange(first_, last_), last_, encoder_->take()});
    repeat_standing_state();
    if (sleeper_encoder_->size() > 0)
      write(std::make_shared<demo::Chunk>(
          demo::Chunk{demo::ChunkKind::sleepers, chunk->first, chunk->first, sleeper_encoder_->take()}));
    write(chunk);
    if (trace_ && trace_->size() > 0)
      write(std::make_shared<demo::Chunk>(
          demo::Chunk{demo::ChunkKind::trace, chunk->first, chunk->last, trace_->take()}));
    kept_.push_back(std::move(chunk));
    // A view draws from further back than it is itself.
    const std::int64_t reach = span_ > 0s ? schemas_->params.ticks_in(span_ + longest_rewind) : -1;
    while (!kept_.empty() && last_ - kept_.front()->last > reach) kept_.pop_front();
  }

  /// At the first tick, since until then the recorder may still be moved to another server.
  void begin_file() {
    is_file_begun_ = true;
    write(std::make_shared<demo::Chunk>(demo::Chunk{demo::ChunkKind::schemas, {}, {}, schemas_->bytes}));
    if (level_->first != first_)
      level_ =
          std::make_shared<demo::Chunk>(demo::Chunk{demo::ChunkKind::level, first_, first_, level_->bytes});
    write(level_);
    for (auto& [client, set] : sleepers_) write_sleepers(client, set);
    if (!is_file_begun_) return;
    trace_.emplace(*trace_source());
    trace_->add_level(first_);
    for (const DemoPlayer& player : roster_.players())
      trace_->add_player({first_, player.client, player.name});
  }

  void start(std::unique_ptr<demo::ChunkSink> file, const std::string& name) {
    close_chunk();
    file_ = std::move(file);
    path_ = name;
    for (auto& [client, set] : sleepers_) set.written.reset();
    error_.reset();
  }

  Result<> stop_file() {
    const std::unique_ptr<demo::ChunkSink> file = std::move(file_);
    trace_.reset();
    if (std::exchange(is_file_begun_, false)) return file->close();
    file->discard();
    return fail(path_ +
                ": nothing was recorded, since the recorder was attached to no server that ran a tick");
  }

  void write(std::shared_ptr<const demo::Chunk> chunk) {
    if (!is_file_begun_) return;
    file_->push(std::move(chunk));
    if (std::optional<Error> error = file_->error()) abandon(std::move(*error));
  }

  void abandon(Error why) {
    error_ = std::move(why);
    file_.reset();
    trace_.reset();
    is_file_begun_ = false;
  }

  std::shared_ptr<const demo::Schemas> schemas_;
  std::shared_ptr<const demo::Privacy> privacy_;
  std::optional<demo::Encoder> encoder_;  ///< While attached.
  std::optional<demo::Encoder> sleeper_encoder_;
  const Slots* slots_ = nullptr;             ///< The server's, while attached.
  std::map<ClientId, SleeperSet> sleepers_;  ///< The empty id has the server's own.
  demo::TimeScaleRecord time_scale_;
  std::optional<ItemCodec> messages_;
  std::shared_ptr<const demo::Chunk> level_;
  std::vector<Tunings::Entry> tunings_;
  demo::Roster roster_;
  Tick first_, last_;  ///< Of the open chunk.

  demo::Buffer in_memory_;
  std::unique_ptr<demo::ChunkSink> file_;
  std::string path_;
  bool is_file_begun_ = false;
  std::optional<demo::TraceWriter> trace_;  ///< While it is attached and the file has begun.
  std::optional<Error> error_;

  Duration span_{};
  std::deque<std::shared_ptr<const demo::Chunk>> kept_;
};

Recorder::Recorder() : impl_(std::make_unique<Impl>()) {}

Recorder::Recorder(Recorder&& other) noexcept = default;

Recorder& Recorder::operator=(Recorder&& other) noexcept {
  std::swap(impl_, other.impl_);
  return *this;
}

Recorder::~Recorder() {
  if (impl_ != nullptr) static_cast<void>(impl_->stop());
}

ReplayObserver* Recorder::observer_if_needed() {
  if (impl_->is_needed()) return impl_.get();
  impl_->detach();
  return nullptr;
}

Result<> Recorder::start(const std::string& path, std::size_t backlog) { return impl_->start(path, backlog); }

Result<> Recorder::start_in_memory() { return impl_->start_in_memory(); }

std::vector<std::uint8_t> Recorder::take_bytes() { return impl_->take_bytes(); }

Result<> Recorder::stop() { return impl_->stop(); }

bool Recorder::is_recording() const { return impl_->is_recording(); }

std::optional<Error> Recorder::take_error() { return impl_->take_error(); }

void Recorder::note(TypeKey key, const void* message) { impl_->note(key, message); }

void Recorder::keep(Duration span) { impl_->keep(span); }

std::future<std::vector<std::uint8_t>> Recorder::cut(ClientId viewer, Duration length, ClientId recipient) {
  return impl_->cut(viewer, length, recipient);
}

}  // namespace tb
