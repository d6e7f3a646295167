#include "tools/demo/clip.hpp"

#include <set>

#include "tools/demo/decoder.hpp"
#include "tools/demo/disclosure.hpp"
#include "tools/demo/encoder.hpp"

namespace tb::demo {
namespace {

constexpr Duration frame_spacing = 50ms;

using Chunks = std::span<const std::shared_ptr<const Chunk>>;

template <class Visit>
void visit_records(const Schemas& schemas, Chunks chunks, Visit&& visit) {
  Decoder decoder(schemas);
  for (const std::shared_ptr<const Chunk>& chunk : chunks) {
    decoder.begin(chunk->bytes);
    while (const std::optional<Record> record = decoder.next()) std::visit(visit, *record);
  }
}

/// The frames that a clip shows, and what they draw from.
struct Selection {
  std::set<Tick> commands, predicted_ticks;
  std::set<PacketId> packets;
  std::map<Tick, std::map<Slot, bool>> records;  ///< By tick and slot: whether the team's fields were sent.
  Tick first, last;
  std::pair<Sleepers::Version, Sleepers::Version> sleepers;  ///< The first and the last version.
};

/// The two predicted states that a command's frame blends, and the one that its step starts from.
std::array<Tick, 3> states_drawn_from(Tick due, const ViewStamp& stamp) {
  return {stamp.own.tick(), std::min(stamp.own.tick() + 1, due - 1), due - 1};
}

/// The ticks of the predicted states that the viewer's commands started from while it was being sent to the
/// recipients. A command's tick is the client's, and need not be the one in which the server ran it.
std::set<Tick> disclosed_states(const Schemas& schemas, Chunks chunks, ClientId viewer,
                                const Disclosure& disclosure) {
  const Disclosure::Span span = disclosure.viewer_span();
  std::set<Tick> ticks;
  Tick running{-1};
  visit_records(schemas, chunks,
                Overloaded{[&](const SnapshotStateRecord& state) { running = state.tick + 1; },
                           [&](const PredictedStateRecord& own) {
                             if (own.client == viewer && running > span.after && running <= span.last &&
                                 !disclosure.hides_viewer_in(own, running))
                               ticks.insert(own.tick);
                           },
                           [](const auto&) {}});
  return ticks;
}

/// The viewer's packets, and those of its commands that a clip may show.
struct RecordedView {
  struct Packet {
    Tick tick;
    std::vector<Entry> entries;
  };

  std::map<PacketId, Packet> sent;
  std::map<Tick, ViewStamp> stamps;
  std::set<Tick> eventful;  ///< The commands that emitted an event.
};

RecordedView read_view(const Schemas& schemas, Chunks chunks, const ClipRequest& request,
                       const Disclosure& disclosure) {
  const ClientId viewer = request.viewer;
  const std::set<Tick> disclosed = disclosed_states(schemas, chunks, viewer, disclosure);
  const auto is_disclosed = [&](const CommandRecord& command) {
    return request.recipient == viewer ||
           std::ranges::all_of(states_drawn_from(command.due, command.stamp),
                               [&](Tick tick) { return disclosed.contains(tick); });
  };
  RecordedView view;
  visit_records(schemas, chunks,
                Overloaded{[&](const SeatRecord& seat) {
                             // Whoever had the seat before is another player.
                             if (seat.player.client == viewer && !seat.plays)
                               view.sent.clear(), view.stamps.clear();
                           },
                           [&](const PacketRecord& record) {
                             if (record.client == viewer)
                               view.sent[record.packet.id] = {record.packet.tick,
                                                              {record.entries.begin(), record.entries.end()}};
                           },
                           [&](const CommandRecord& command) {
                             bool is_known = command.client == viewer && command.due >= request.from &&
                                             !command.clamped && command.stamp.packets.any() &&
                                             is_disclosed(command);
                             if (is_known)
                               command.stamp.for_each_packet(
                                   [&](PacketId id) { is_known = is_known && view.sent.contains(id); });
                             if (is_known) view.stamps[command.due] = command.stamp;
                           },
                           [&](const EventRecord& record) {
                             if (record.header.source == viewer) view.eventful.insert(record.header.due);
                           },
                           [](const auto&) {}});
  return view;
}

Selection select(const Schemas& schemas, const RecordedView& view) {
  Selection chosen;
  const std::int64_t spacing = schemas.params.ticks_in(frame_spacing);
  for (const auto& [due, stamp] : view.stamps) {
    const bool is_first = chosen.commands.empty();
    if (!is_first && due - *chosen.commands.rbegin() < spacing && !view.eventful.contains(due)) continue;
    chosen.commands.insert(due);
    for (const Tick tick : states_drawn_from(due, stamp)) chosen.predicted_ticks.insert(tick);
    stamp.for_each_packet([&](PacketId id) { chosen.packets.insert(id); });
    chosen.sleepers = {is_first ? stamp.sleepers : chosen.sleepers.first, stamp.sleepers};
    if (is_first) chosen.first = std::max(stamp.own.tick(), Tick{});
    chosen.last = std::max(chosen.first, stamp.own.tick() + 1);
  }
  for (const PacketId id : chosen.packets) {
    std::map<Slot, bool>& records = chosen.records[view.sent.at(id).tick];
    for (const Entry entry : view.sent.at(id).entries) {
      if (!entry.is_deferred()) records[entry.slot()] = entry.for_team();
    }
  }
  return chosen;
}

/// Takes out of the viewer's snapshots what the recipients were not sent at the same tick.
void withhold(const Schemas& schemas, Chunks chunks, const ClipRequest& request, Selection& chosen) {
  Recipients recipients(schemas, request.recipient);
  Tick tick{-1};
  // A tick's packets follow its state, so it is judged when the next state comes.
  const auto judge_tick = [&] {
    const auto found = chosen.records.find(tick);
    if (found == chosen.records.end()) return;
    std::erase_if(found->second, [&](const auto& record) { return !recipients.reader_of(record.first); });
    for (auto& [slot, for_team] : found->second)
      for_team = for_team && recipients.reader_of(slot) != Reader::other;
  };
  visit_records(schemas, chunks,
                Overloaded{[&](const SeatRecord& seat) {
                             recipients.note(seat);
                             if (seat.plays || seat.player.client != request.recipient) return;
                             // Whoever takes the seat next is another player, and was sent none of this.
                             for (auto& [when, records] : chosen.records) {
                               if (when <= tick) records.clear();
                             }
                           },
                           [&](const PacketRecord& packet) { recipients.note(packet); },
                           [&](const SnapshotStateRecord& state) {
                             judge_tick();
                             tick = state.tick;
                           },
                           [](const auto&) {}});
  judge_tick();
}

/// Writes the selected records, with what the recipients may not see left out.
class ClipWriter {
 public:
  ClipWriter(const Schemas& schemas, const Privacy& privacy, const Disclosure& disclosure,
             const ClipRequest& request, const Selection& chosen)
      : schemas_(schemas),
        privacy_(privacy),
        disclosure_(disclosure),
        viewer_(request.viewer),
        is_for_viewer_(request.recipient == request.viewer),
        chosen_(chosen),
        encoder_(schemas),
        event_relevancy_(schemas, request.viewer) {}

  [[nodiscard]] Buffer take() { return encoder_.take(); }

  /// Writes only the versions that the chosen frames show, with all before them merged into the first. What
  /// came and went at other times would trace the viewer's path while it was withheld.
  void add_sleepers(const Buffer& records) {
    const auto [first, last] = chosen_.sleepers;
    Sleepers shown(schemas_.slots);
    Decoder decoder(schemas_);
    decoder.begin(records);
    while (const std::optional<Record> record = decoder.next()) {
      const auto& changes = std::get<SleepersRecord>(*record);
      if (changes.version > last) break;
      const Sleepers::Version version = std::max(changes.version, first);
      if (version > shown.newest()) shown.begin_version(version, version == first ? Tick{} : changes.tick);
      for (const Entry entry : changes.changed) {
        const std::size_t size = 1 + schemas_.slots.type_of(entry.slot()).for_others.size();
        shown.put(entry.slot(), entry.is_deferred()
                                    ? Codes{}
                                    : schemas_.slots.record_in(changes.codes, entry.slot()).first(size));
      }
    }
    if (shown.newest() != 0)
      encoder_.add_sleepers(viewer_, shown, std::nullopt, [](Slot, Codes) { return true; });
  }

  void operator()(const LevelRecord& /*level*/) {}
  void operator()(const MessageRecord& /*message*/) {}
  void operator()(const EffectRecord& /*effect*/) {}
  void operator()(const TuningRecord& tuning) { encoder_.add(tuning); }
  void operator()(const TimeScaleRecord& scale) { encoder_.add(scale); }
  void operator()(const SleepersRecord& /*sleepers*/) {}

  void operator()(const SeatRecord& seat) {
    if (roster_.apply(seat) && seat.player.client == viewer_) encoder_.add(seat);
  }

  void operator()(const PredictedStateRecord& whole) {
    if (whole.client != viewer_ || !chosen_.predicted_ticks.contains(whole.tick)) return;
    if (is_for_viewer_) return encoder_.add(whole);
    encoder_.add(PredictedStateRecord{viewer_, whole.tick, redact(whole.codes)});
  }

  void operator()(const CommandRecord& whole) {
    if (whole.client != viewer_ || !chosen_.commands.contains(whole.due)) return;
    std::vector<Code> input(whole.input.begin(), whole.input.end());
    if (!is_for_viewer_) privacy_.redact_input(input);
    CommandRecord command = whole;
    command.input = input;
    // A mispredicted pose goes on from where the viewer used to be, which the recipients may not know.
    if (!is_for_viewer_) command.own_pose = {};
    encoder_.add(command);
  }

  void operator()(const EventRecord& event) {
    const bool is_allowed = disclosure_.allows_event(events_seen_++) || is_for_viewer_;
    if (is_allowed && event.header.ran >= chosen_.first && event_relevancy_.hears(event, roster_))
      encoder_.add(event);
  }

  void operator()(const SnapshotStateRecord& whole) {
    running_ = whole.tick + 1;
    const auto found = chosen_.records.find(whole.tick);
    if (found == chosen_.records.end()) return;
    std::vector<Code> state = schemas_.empty_snapshot;
    std::vector<Entry> live;
    for (const auto& [slot, for_team] : found->second) {
      const std::size_t size = 1 + Entry(slot, for_team).layout(schemas_.slots.type_of(slot)).size();
      copy_all(schemas_.slots.record_in(whole.codes, slot).first(size),
               schemas_.slots.record_in(std::span(state), slot).begin());
      live.emplace_back(slot);
      ever_shown_.insert(slot);
    }
    encoder_.add(SnapshotStateRecord{whole.tick, state, live});
  }

  void operator()(const PacketRecord& whole) {
    if (whole.client != viewer_) return;
    event_relevancy_.note(whole);
    if (!chosen_.packets.contains(whole.packet.id)) return;
    const std::map<Slot, bool>& records = chosen_.records.at(whole.packet.tick);
    std::vector<Entry> entries;
    for (const Entry entry : whole.entries) {
      if (const auto shown = records.find(entry.slot()); shown != records.end() && !entry.is_deferred())
        entries.emplace_back(entry.slot(), shown->second);
      if (entry.is_deferred() && ever_shown_.contains(entry.slot())) entries.push_back(entry);
    }
    encoder_.add(PacketRecord{viewer_, whole.packet, entries});
  }

 private:
  /// What the recipients may know of one of the viewer's predicted states.
  [[nodiscard]] std::vector<Code> redact(Codes whole) const {
    std::vector<Code> state = schemas_.empty_predicted;
    for (const Slots::OwnSlot& own : schemas_.slots.own()) {
      const Codes record = own.in(whole);
      const EntityId id = entity_in(schemas_.slots, schemas_.slots.slot_for(viewer_, own), record);
      const std::optional<Reader> reader = disclosure_.reader_of(id, running_);
      if (!reader || !is_live(record)) continue;
      copy_all(record, &state[own.offset]);
      privacy_.redact_entity(own.type, *reader, scalars_of(own.in(std::span(state))));
    }
    return state;
  }

  const Schemas& schemas_;
  const Privacy& privacy_;
  const Disclosure& disclosure_;
  ClientId viewer_;
  bool is_for_viewer_;
  const Selection& chosen_;
  Encoder encoder_;
  Roster roster_;
  EventRelevancy event_relevancy_;
  Tick running_{-1};  ///< The server tick that the records are of.
  std::size_t events_seen_ = 0;
  std::set<Slot> ever_shown_;
};

}  // namespace

Buffer cut_clip(const Schemas& schemas, const Privacy& privacy, Chunks chunks, const Buffer& sleepers,
                const ClipRequest& request) {
  Disclosure disclosure(schemas, request.viewer, request.recipient);
  visit_records(schemas, chunks, disclosure);
  disclosure.finish();
  Selection chosen = select(schemas, read_view(schemas, chunks, request, disclosure));
  if (chosen.commands.empty()) return {};
  withhold(schemas, chunks, request, chosen);
  ClipWriter writer(schemas, privacy, disclosure, request, chosen);
  writer.add_sleepers(sleepers);
  visit_records(schemas, chunks, writer);

  Buffer clip;
  append_preamble(clip);
  for (const Chunk& chunk :
       {Chunk{ChunkKind::schemas, {}, {}, schemas.bytes},
        Chunk{ChunkKind::play, chosen.first, chosen.last, writer.take()}, Chunk{ChunkKind::end}}) {
    if (!append_chunk(chunk, clip)) return {};
  }
  return clip;
}

}  // namespace tb::demo
