#include <deque>
#include <nlohmann/json.hpp>
#include <set>

#include "tools/demo/archive.hpp"
#include "tools/demo/roster.hpp"

namespace tb {
namespace {

using Json = nlohmann::ordered_json;
using Shape = FieldLayout::Shape;

Json json_of(ClientId client) { return client ? Json(client.seat) : Json(); }

/// One number, or else a list of them.
Json json_of(Shape shape, std::span<const QuantizedScalar> scalars, Codes codes) {
  if (shape == Shape::text) return demo::text_of(scalars, codes);
  Json numbers = Json::array();
  for (std::size_t i = 0; i < scalars.size(); ++i) {
    if (shape == Shape::tick && i + 1 < scalars.size()) {
      numbers.push_back(static_cast<std::int64_t>(std::uint64_t{codes[i + 1]} << 32 | codes[i]));
      ++i;
    } else {
      numbers.push_back(scalars[i].is_float() ? Json(scalars[i].decode(codes[i]))
                                              : Json(scalars[i].min + codes[i]));
    }
  }
  return numbers.size() == 1 ? numbers[0] : numbers;
}

Json json_of(const Layout& layout, const FieldLayout& field, Codes all) {
  const std::span<const QuantizedScalar> scalars = field.of(std::span(layout.scalars));
  const Codes codes = field.of(all);
  if (!demo::is_list(layout, field)) return json_of(field.shape, scalars, codes);
  const std::size_t width = (scalars.size() - 1) / scalars[0].largest;
  Json items = Json::array();
  for (std::size_t item = 0; width > 0 && item < std::min(codes[0], scalars[0].largest); ++item)
    items.push_back(json_of(field.shape, scalars.subspan(1 + item * width, width),
                            codes.subspan(1 + item * width, width)));
  return items;
}

/// With `before`, only the fields that differ from it.
Json fields_of(const Type& type, const Layout& layout, Codes codes, Codes before = {}) {
  Json fields = Json::object();
  for (const FieldLayout& field : layout.fields) {
    if (!before.empty() && !field.differs(codes, before)) continue;
    fields[field.name.substr(std::min(field.name.size(), type.name.size() + 1))] =
        json_of(layout, field, codes);
  }
  return fields;
}

class Exporter {
 public:
  Exporter(const demo::Schemas& schemas, const std::function<bool(std::string_view)>& write)
      : schemas_(schemas), write_(write), snapshots_(schemas.empty_snapshot) {}

  [[nodiscard]] bool goes_on() const { return goes_on_; }
  void put(const Json& line) {
    goes_on_ = goes_on_ && write_(line.dump(-1, ' ', true, Json::error_handler_t::replace));
  }

  void operator()(const demo::LevelRecord& record) {
    tick_ = record.tick;
    roster_.clear();
    snapshots_ = schemas_.empty_snapshot;
    live_.clear();
    asleep_.clear();
    sleeper_changes_.clear();
    put({{"kind", "level"}, {"tick", tick_.number}, {"bytes", record.level.size()}});
  }
  void operator()(const demo::SeatRecord& record) {
    if (!roster_.apply(record)) return;
    put({{"kind", "player"},
         {"tick", tick_.number},
         {"client", json_of(record.player.client)},
         {"plays", record.plays},
         {"name", record.player.name.view()},
         {"team", static_cast<int>(record.player.team)}});
  }
  void operator()(const demo::TuningRecord& record) {
    // Each chunk repeats those that stand.
    std::vector<Code> codes(record.codes.begin(), record.codes.end());
    if (const auto known = tunings_.find(record.from); known != tunings_.end() && known->second == codes)
      return;
    if (tunings_.size() == most_tunings) tunings_.erase(tunings_.begin());
    tunings_[record.from] = std::move(codes);
    put_item({{"kind", "tuning"}, {"tick", record.from.number}}, schemas_.registry.tunings,
             {0, record.codes});
  }
  void operator()(const demo::CommandRecord& record) {
    const auto in_ticks = [](Moment time) { return static_cast<double>(time.units) / Moment::per_tick; };
    const ViewStamp& stamp = record.stamp;
    put_item({{"kind", "command"},
              {"tick", record.due.number},
              {"client", json_of(record.client)},
              {"view_tick", in_ticks(stamp.dead_reckons ? stamp.present() : stamp.others)},
              {"own_tick", in_ticks(stamp.own)},
              {"clamped", record.clamped && !record.is_neutral},
              {"neutral", record.is_neutral}},
             schemas_.registry.commands, {0, record.input});
  }
  void operator()(const demo::EventRecord& record) {
    put_item({{"kind", "event"},
              {"tick", record.header.due.number},
              {"source", json_of(record.header.source)},
              {"about", json_of(record.about)}},
             schemas_.registry.events, record.event);
  }
  void operator()(const demo::EffectRecord& record) {
    put_item({{"kind", "effect"}, {"tick", record.applied_at.number}, {"client", json_of(record.client)}},
             schemas_.registry.effects, record.effect);
  }
  void operator()(const demo::MessageRecord& record) {
    put_item({{"kind", "message"}, {"tick", tick_.number}}, schemas_.registry.messages, record.message);
  }
  void operator()(const demo::SleepersRecord& record) {
    for (const Entry entry : record.client ? Entries{} : record.changed) {
      const Codes codes =
          entry.is_deferred() ? Codes{} : schemas_.slots.record_in(record.codes, entry.slot());
      codes_waiting_ += cost_of_waiting + codes.size();
      if (is_overfull()) return;
      sleeper_changes_.emplace_back(record.tick, entry.slot(), std::vector(codes.begin(), codes.end()));
    }
  }

  void operator()(const demo::TimeScaleRecord& record) {
    if (std::exchange(per_mille_, record.per_mille) != record.per_mille)
      put({{"kind", "time_scale"},
           {"tick", record.from.number},
           {"scale", record.per_mille / double{GameClock::full_speed}}});
  }

  void operator()(const demo::SnapshotStateRecord& record) {
    tick_ = record.tick;
    for (; !sleeper_changes_.empty() && std::get<Tick>(sleeper_changes_.front()) <= tick_;
         sleeper_changes_.pop_front()) {
      const auto& [tick, slot, codes] = sleeper_changes_.front();
      codes_waiting_ -= cost_of_waiting + codes.size();
      if (codes.empty()) {
        asleep_.erase(slot);
        live_.emplace_back(slot);
      } else {
        asleep_.insert(slot);
        if (find_entry(record.live, slot) == nullptr) put_entity(slot, codes);
      }
    }
    for (const Entry entry : live_) {
      if (find_entry(record.live, entry.slot()) == nullptr && !asleep_.contains(entry.slot()))
        put_despawn(entry.slot());
    }
    for (const Entry entry : record.live)
      put_entity(entry.slot(), schemas_.slots.record_in(record.codes, entry.slot()));
    live_.assign(record.live.begin(), record.live.end());
  }

  template <class Other>
  void operator()(const Other& /*record*/) {}

  [[nodiscard]] bool is_overfull() const { return codes_waiting_ > 3 * Slots::max_state_codes; }

 private:
  static constexpr std::size_t most_tunings = 64;
  static constexpr std::size_t cost_of_waiting = 16;  ///< In codes, of one of `sleeper_changes_`.

  void put_item(Json line, const std::vector<Type>& types, const Item& item) {
    line["type"] = types[item.type].name;
    line["fields"] = fields_of(types[item.type], types[item.type].exact, item.codes);
    put(line);
  }

  void put_despawn(Slot slot) {
    const std::span<Code> before = schemas_.slots.record_in(std::span(snapshots_), slot);
    if (!is_live(before)) return;
    put({{"kind", "despawn"}, {"tick", tick_.number}, {"id", entity_id(slot, generation_of(before)).value}});
    before[0] = life_code(0, false);
  }

  void put_entity(Slot slot, Codes record) {
    const std::span<Code> before = schemas_.slots.record_in(std::span(snapshots_), slot);
    if (std::ranges::equal(before, record)) return;
    const Type& type = schemas_.slots.type_of(slot);
    const bool is_new = before[0] != record[0];
    if (is_new) put_despawn(slot);
    put({{"kind", is_new ? "spawn" : "change"},
         {"tick", tick_.number},
         {"id", entity_id(slot, generation_of(record)).value},
         {"type", type.name},
         {"owner", json_of(demo::owner_in(schemas_.slots, slot, record))},
         {"fields",
          fields_of(type, type.for_team, scalars_of(record), is_new ? Codes{} : scalars_of(before))}});
    copy_all(record, before.begin());
  }

  const demo::Schemas& schemas_;
  const std::function<bool(std::string_view)>& write_;
  bool goes_on_ = true;
  Tick tick_;
  int per_mille_ = GameClock::full_speed;
  demo::Roster roster_;
  std::map<Tick, std::vector<Code>> tunings_;
  std::vector<Code> snapshots_;
  std::vector<Entry> live_;
  std::set<Slot> asleep_;
  /// Sleepers are read ahead of their ticks. A change with no record takes the slot out of them.
  std::deque<std::tuple<Tick, Slot, std::vector<Code>>> sleeper_changes_;
  std::size_t codes_waiting_ = 0;
};

}  // namespace

Result<> Demo::export_lines(const std::function<bool(std::string_view)>& write) const {
  Exporter exporter(archive_->schemas(), write);
  exporter.put({{"kind", "demo"},
                {"format", format_version()},
                {"tick_rate", rate().hz},
                {"first_tick", archive_->first().number},
                {"last_tick", archive_->last().number}});
  const Result<> read = demo::Cursor(*archive_).for_each([&](const demo::Record& record) {
    std::visit(exporter, record);
    return exporter.goes_on() && !exporter.is_overfull();
  });
  return exporter.is_overfull() ? fail("the demo has more changes to sleepers in a second than fit in memory")
                                : read;
}

}  // namespace tb
