#include <deque>
#include <tickback/recorder.hpp>

#include "demo/clip.hpp"
#include "demo/encoder.hpp"
#include "demo/file_sink.hpp"
#include "demo/roster.hpp"

namespace tb {
namespace {

constexpr Duration chunk_length = 1s, longest_kept = 30s;
/// A chunk of a crowded match ends early, so that it stays well within its limit.
constexpr std::size_t usual_largest_chunk = std::size_t{8} << 20;
constexpr std::size_t tunings_repeated = 16;

}  // namespace

class Recorder::Impl final : public Tap {
 public:
  void begin(const Catalog& catalog, const Slots& /*slots*/, const Terms& terms) override {
    if (is_file_begun_) abandon({"the recording has stopped: its recorder was given to another server"});
    end_stream();
    Result<std::shared_ptr<const demo::Schemas>> schemas =
        demo::Schemas::read(demo::write_schemas(catalog, terms));
    if (!schemas) return abandon({"this game cannot be recorded: " + schemas.error().message});
    schemas_ = std::move(*schemas);
    encoder_.emplace(*schemas_);
    messages_.emplace(catalog.messages);
  }

  void on_level(Tick tick, Bytes level) override {
    if (!encoder_) return;
    if (level_ != nullptr) seal();
    level_ = std::make_shared<demo::Chunk>(
        demo::Chunk{demo::ChunkKind::level, tick, tick, {level.begin(), level.end()}});
    first_ = last_ = tick;
    kept_.clear();
    roster_.clear();
    static_cast<void>(encoder_->take());
    restate();
    begin_level_in_file();
  }

  void on_tuning(const Tunings::Entry& entry) override {
    std::erase_if(tunings_, [&](const Tunings::Entry& other) { return other.from >= entry.from; });
    if (tunings_.size() == tunings_repeated) tunings_.erase(tunings_.begin());
    tunings_.push_back(entry);
    add(demo::TuningRecord{entry.from, entry.codes});
  }

  void on_client(ClientId client, bool plays, const PlayerName& name, Team team) override {
    if (const demo::SeatRecord seat{{client, name, team}, plays}; roster_.apply(seat)) add(seat);
  }

  void on_command(const Command& command) override {
    add(demo::OwnRecord{command.client, command.due - 1, command.own_frame});
    add(command);
  }

  void on_event(const EventHeading& heading, ClientId about, const Item& event) override {
    add(demo::EventRecord{heading, about, event});
  }

  void on_message(const Item& message) override {
    if (file_ != nullptr) add(demo::MessageRecord{message});
  }

  void on_tick(Tick tick, Codes frame, Entries live) override {
    if (!encoder_) return;
    add(demo::FrameRecord{tick, frame, live});
    last_ = tick;
    if (last_ - first_ >= schemas_->terms.ticks_in(chunk_length) || encoder_->size() > usual_largest_chunk)
      seal();
  }

  void on_layer(ClientId client, const Layer& layer, Entries entries) override {
    add(demo::LayerRecord{client, layer, entries});
  }

  std::optional<Tap*> next_tap() {
    const bool is_needed = file_ != nullptr || span_ > 0s;
    if (std::exchange(is_attached_, is_needed) == is_needed) return std::nullopt;
    if (is_needed) return this;
    end_stream();
    return nullptr;
  }

  Result<> start(const std::string& path, std::size_t backlog) {
    if (file_ != nullptr) return fail("a recording is under way already");
    Result<std::unique_ptr<demo::FileSink>> file = demo::FileSink::create(path, backlog);
    if (!file) return fail(file.error());
    if (encoder_) seal();
    file_ = std::move(*file);
    error_.reset();
    if (encoder_) begin_level_in_file();
    return {};
  }

  Result<> stop() {
    if (file_ != nullptr && encoder_) seal();
    is_file_begun_ = false;
    if (file_ != nullptr) return std::exchange(file_, nullptr)->close();
    if (std::optional<Error> error = take_error()) return fail(std::move(*error));
    return {};
  }

  std::optional<Error> take_error() { return std::exchange(error_, std::nullopt); }
  [[nodiscard]] bool is_recording() const { return file_ != nullptr; }
  void keep(Duration span) { span_ = std::clamp(span, Duration{}, longest_kept); }

  void note(TypeKey key, const void* message) {
    if (file_ != nullptr && messages_) on_message(messages_->pack(key, message));
  }

  std::future<demo::Buffer> cut(ClientId viewer, Duration length) {
    if (!encoder_) return std::async(std::launch::deferred, [] { return demo::Buffer(); });
    seal();
    const Tick from = last_ - schemas_->terms.ticks_in(std::clamp(length, Duration{}, longest_kept));
    return std::async(std::launch::async,
                      [schemas = schemas_, chunks = std::vector(kept_.begin(), kept_.end()), viewer, from] {
                        return demo::cut_clip(*schemas, chunks, viewer, from);
                      });
  }

 private:
  template <class Record>
  void add(const Record& record) {
    if (encoder_) encoder_->add(record);
  }

  /// Each chunk says again what stands, so that it can be read without those before it.
  void restate() {
    for (const Tunings::Entry& tuning : tunings_) add(demo::TuningRecord{tuning.from, tuning.codes});
    for (const DemoPlayer& player : roster_.players()) add(demo::SeatRecord{player, true});
  }

  void seal() {
    if (!encoder_) return;
    auto chunk = std::make_shared<const demo::Chunk>(
        demo::Chunk{demo::ChunkKind::play, std::exchange(first_, last_), last_, encoder_->take()});
    restate();
    write(chunk);
    kept_.push_back(std::move(chunk));
    // A view draws from further back than it is itself.
    const std::int64_t reach = span_ > 0s ? schemas_->terms.ticks_in(span_ + longest_rewind) : -1;
    while (!kept_.empty() && last_ - kept_.front()->last > reach) kept_.pop_front();
  }

  void begin_level_in_file() {
    if (file_ == nullptr) return;
    if (!std::exchange(is_file_begun_, true))
      write(std::make_shared<demo::Chunk>(demo::Chunk{demo::ChunkKind::schemas, {}, {}, schemas_->bytes}));
    if (level_->first != last_)
      level_ =
          std::make_shared<demo::Chunk>(demo::Chunk{demo::ChunkKind::level, last_, last_, level_->bytes});
    write(level_);
  }

  void write(std::shared_ptr<const demo::Chunk> chunk) {
    if (file_ == nullptr) return;
    file_->push(std::move(chunk));
    if (std::optional<Error> error = file_->error()) abandon(std::move(*error));
  }

  void abandon(Error why) {
    error_ = std::move(why);
    file_.reset();
    is_file_begun_ = false;
  }

  void end_stream() {
    encoder_.reset();
    messages_.reset();
    level_.reset();
    tunings_.clear();
    kept_.clear();
  }

  bool is_attached_ = false;
  std::shared_ptr<const demo::Schemas> schemas_;
  std::optional<demo::Encoder> encoder_;  ///< While attached.
  std::optional<ItemCodec> messages_;
  std::shared_ptr<const demo::Chunk> level_;
  std::vector<Tunings::Entry> tunings_;
  demo::Roster roster_;
  Tick first_, last_;  ///< Of the open chunk.

  std::unique_ptr<demo::FileSink> file_;
  bool is_file_begun_ = false;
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

std::optional<Tap*> Recorder::next_tap() { return impl_->next_tap(); }

Result<> Recorder::start(const std::string& path, std::size_t backlog) { return impl_->start(path, backlog); }

Result<> Recorder::stop() { return impl_->stop(); }

bool Recorder::is_recording() const { return impl_->is_recording(); }

std::optional<Error> Recorder::take_error() { return impl_->take_error(); }

void Recorder::note(TypeKey key, const void* message) { impl_->note(key, message); }

void Recorder::keep(Duration span) { impl_->keep(span); }

std::future<std::vector<std::uint8_t>> Recorder::cut(ClientId viewer, Duration length) {
  return impl_->cut(viewer, length);
}

}  // namespace tb
