#include "demo/clip.hpp"

#include <set>

#include "demo/decoder.hpp"
#include "demo/encoder.hpp"
#include "demo/roster.hpp"

namespace tb::demo {
namespace {

constexpr Duration frame_spacing = 50ms;

using Chunks = std::span<const std::shared_ptr<const Chunk>>;

template <class Visit>
void visit_records(const Schemas& schemas, Chunks chunks, Visit visit) {
  Decoder decoder(schemas);
  for (const std::shared_ptr<const Chunk>& chunk : chunks) {
    decoder.begin(chunk->bytes);
    while (const std::optional<Record> record = decoder.next()) std::visit(visit, *record);
  }
}

/// The frames that a clip shows, and what they draw from.
struct Selection {
  std::set<Tick> commands, own_frames;
  std::set<LayerId> layers;
  std::map<Tick, std::map<Slot, bool>> records;  ///< By tick and slot: whether the team's fields were sent.
  Tick first, last;
};

Selection select(const Schemas& schemas, Chunks chunks, ClientId viewer, Tick from) {
  struct Sent {
    Tick tick;
    std::vector<Entry> entries;
  };
  std::map<LayerId, Sent> sent;
  std::map<Tick, Stamp> stamps;
  std::set<Tick> eventful;
  visit_records(
      schemas, chunks,
      Overloaded{
          [&](const SeatRecord& seat) {
            // Whoever had the seat before is another player.
            if (seat.player.client == viewer && !seat.plays) sent.clear(), stamps.clear();
          },
          [&](const LayerRecord& record) {
            if (record.client == viewer)
              sent[record.layer.id] = {record.layer.tick, {record.entries.begin(), record.entries.end()}};
          },
          [&](const CommandRecord& command) {
            bool is_known = command.client == viewer && command.due >= from && !command.clamped &&
                            command.stamp.layers.any();
            if (is_known)
              command.stamp.for_each_layer([&](LayerId id) { is_known = is_known && sent.contains(id); });
            if (is_known) stamps[command.due] = command.stamp;
          },
          [&](const EventRecord& record) {
            if (record.heading.source == viewer) eventful.insert(record.heading.due);
          },
          [](const auto&) {}});

  Selection chosen;
  const std::int64_t spacing = schemas.terms.ticks_in(frame_spacing);
  for (const auto& [due, stamp] : stamps) {
    const bool is_first = chosen.commands.empty();
    if (!is_first && due - *chosen.commands.rbegin() < spacing && !eventful.contains(due)) continue;
    chosen.commands.insert(due);
    chosen.own_frames.insert({stamp.own.tick(), std::min(stamp.own.tick() + 1, due - 1), due - 1});
    stamp.for_each_layer([&](LayerId id) { chosen.layers.insert(id); });
    if (is_first) chosen.first = std::max(stamp.own.tick(), Tick{});
    chosen.last = std::max(chosen.first, stamp.own.tick() + 1);
  }
  for (const LayerId id : chosen.layers) {
    std::map<Slot, bool>& records = chosen.records[sent[id].tick];
    for (const Entry entry : sent[id].entries) {
      if (!entry.is_deferred()) records[entry.slot()] = entry.for_team();
    }
  }
  return chosen;
}

void add_as_sent(const Schemas& schemas, const FrameRecord& whole, const std::map<Slot, bool>& records,
                 Encoder& encoder) {
  std::vector<Code> frame = schemas.empty_seen;
  std::vector<Entry> live;
  for (const auto& [slot, for_team] : records) {
    const Entry entry(slot, for_team);
    const std::size_t size = 1 + entry.layout(schemas.slots.type_of(slot)).size();
    copy_all(schemas.slots.seen(whole.frame, slot).first(size),
             schemas.slots.seen(std::span(frame), slot).begin());
    live.emplace_back(slot);
  }
  encoder.add(FrameRecord{whole.tick, frame, live});
}

}  // namespace

Buffer cut_clip(const Schemas& schemas, Chunks chunks, ClientId viewer, Tick from) {
  const Selection chosen = select(schemas, chunks, viewer, from);
  if (chosen.commands.empty()) return {};

  Encoder encoder(schemas);
  Roster roster;
  Earshot earshot(schemas, viewer);
  visit_records(schemas, chunks,
                Overloaded{[&](const SeatRecord& seat) {
                             if (roster.apply(seat) && seat.player.client == viewer) encoder.add(seat);
                           },
                           [&](const TuningRecord& tuning) { encoder.add(tuning); },
                           [&](const OwnRecord& own) {
                             if (own.client == viewer && chosen.own_frames.contains(own.tick))
                               encoder.add(own);
                           },
                           [&](const CommandRecord& command) {
                             if (command.client == viewer && chosen.commands.contains(command.due))
                               encoder.add(command);
                           },
                           [&](const EventRecord& event) {
                             if (event.heading.ran >= chosen.first && earshot.hears(event, roster))
                               encoder.add(event);
                           },
                           [&](const FrameRecord& frame) {
                             if (const auto found = chosen.records.find(frame.tick);
                                 found != chosen.records.end())
                               add_as_sent(schemas, frame, found->second, encoder);
                           },
                           [&](const LayerRecord& layer) {
                             if (layer.client != viewer) return;
                             earshot.note(layer);
                             if (chosen.layers.contains(layer.layer.id)) encoder.add(layer);
                           },
                           [](const auto&) {}});

  Buffer clip;
  append_preamble(clip);
  for (const Chunk& chunk :
       {Chunk{ChunkKind::schemas, {}, {}, schemas.bytes},
        Chunk{ChunkKind::play, chosen.first, chosen.last, encoder.take()}, Chunk{ChunkKind::end}}) {
    if (!append_chunk(chunk, clip)) return {};
  }
  return clip;
}

}  // namespace tb::demo
