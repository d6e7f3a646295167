#include "tools/demo/archive.hpp"
#include "tools/demo/trace_format.hpp"

// Opens a demo and summarises it. A stay is one player's unbroken time in a seat, within one level.

namespace tb {
namespace {

constexpr std::size_t most_stays = 100'000;

class Summariser {
 public:
  Summariser(const Demo& demo, const demo::Schemas& schemas)
      : demo_(demo),
        registry_(schemas.registry),
        open_(static_cast<std::size_t>(schemas.params.max_clients)) {}

  void operator()(const demo::LevelRecord& /*level*/) {
    ++summary_.levels;
    for (std::optional<std::size_t>& stay : open_) close(stay);
  }
  void operator()(const demo::SeatRecord& seat) {
    std::optional<std::size_t>& stay = open_[seat.player.client.seat];
    if (!seat.plays) return close(stay);
    if (!stay) {
      stay = summary_.stays.size();
      summary_.stays.push_back({seat.player, now_, now_});
    }
    summary_.stays[*stay].player = seat.player;
  }
  void operator()(const demo::CommandRecord& command) {
    DemoSummary::Stay* stay = stay_of(command.client);
    if (stay == nullptr) return;
    ++(command.is_neutral ? stay->starved : stay->commands);
    if (command.clamped && !command.is_neutral) ++stay->clamped;
  }
  void operator()(const demo::EventRecord& record) {
    const std::string& type = registry_.events[record.event.type].name;
    ++summary_.events[type];
    DemoSummary::Stay* stay = stay_of(record.header.source);
    if (stay != nullptr && stay->events[type]++ == 0) ++rows_;
  }
  void operator()(const demo::MessageRecord& record) {
    ++summary_.messages[registry_.messages[record.message.type].name];
  }
  void operator()(const demo::SnapshotStateRecord& state) { now_ = demo_.time_of(Moment::at(state.tick)); }
  template <class Other>
  void operator()(const Other& /*record*/) {}

  [[nodiscard]] bool is_full() const { return summary_.stays.size() > most_stays || rows_ > 10 * most_stays; }
  [[nodiscard]] DemoSummary finish() {
    for (std::optional<std::size_t>& stay : open_) close(stay);
    return std::move(summary_);
  }

 private:
  DemoSummary::Stay* stay_of(ClientId client) {
    const std::optional<std::size_t> stay = client ? open_[client.seat] : std::nullopt;
    return stay ? &summary_.stays[*stay] : nullptr;
  }
  void close(std::optional<std::size_t>& stay) {
    if (stay) summary_.stays[*stay].until = now_;
    stay.reset();
  }

  const Demo& demo_;
  const TypeRegistry& registry_;
  /// For each seat, the index of its current stay in the summary, if it has one.
  std::vector<std::optional<std::size_t>> open_;
  Duration now_{};
  std::size_t rows_ = 0;  ///< How many event counts all the stays hold, which limits their memory.
  DemoSummary summary_;
};

}  // namespace

Result<Demo> Demo::open(const std::string& path) {
  return demo::Archive::open(path).map([](auto archive) { return Demo(std::move(archive)); });
}

Result<Demo> Demo::from_clip(std::vector<std::uint8_t> clip) {
  return demo::Archive::from_clip(std::move(clip)).map([](auto archive) { return Demo(std::move(archive)); });
}

int Demo::format_version() const { return archive_->format(); }

TickRate Demo::rate() const { return archive_->schemas().params.rate; }

Duration Demo::length() const { return time_of(Moment::at(archive_->last())); }

Duration Demo::time_of(Moment moment) const {
  return rate().time_of(moment) - rate().time_of(archive_->first());
}

const std::optional<std::string>& Demo::damage() const { return archive_->damage(); }

Result<DemoSummary> Demo::summarise() const {
  Summariser summariser(*this, archive_->schemas());
  const Result<> read = demo::Cursor(*archive_).for_each([&](const demo::Record& record) {
    std::visit(summariser, record);
    return !summariser.is_full();
  });
  if (summariser.is_full()) return archive_->failure("too many players come and go to summarise");
  return read.map([&] { return summariser.finish(); });
}

Result<> Demo::read_trace(const TraceVisitor& visitor) const {
  for (const demo::Archive::Part& part : archive_->traces()) {
    const Result<demo::Buffer> chunk = archive_->load(part);
    if (!chunk) return fail(chunk.error());
    if (!demo::read_trace_chunk(*chunk, archive_->schemas().params.max_clients, visitor))
      return archive_->failure("malformed chunk at byte " + std::to_string(part.offset));
  }
  return {};
}

}  // namespace tb
