#include "tools/demo/encoder.hpp"

namespace tb::demo {
namespace {

template <class T>
bool same_bytes(std::span<const T> one, std::span<const T> other) {
  return one.size() == other.size() &&
         (one.empty() || std::memcmp(one.data(), other.data(), one.size_bytes()) == 0);
}

}  // namespace

Buffer Encoder::take() {
  Buffer bytes = std::exchange(out_.bytes(), {});
  out_.bytes().reserve(bytes.size() + bytes.size() / 4);
  context_.restart();
  return bytes;
}

void Encoder::write_changes(Codes before, Codes codes) {
  constexpr std::size_t stride = 8;  // Most codes stand still, in long runs.
  std::size_t next = 0;
  for (std::size_t at = 0; at < codes.size(); at += stride) {
    const std::size_t end = std::min(at + stride, codes.size());
    if (end - at == stride && std::memcmp(&before[at], &codes[at], stride * sizeof(Code)) == 0) continue;
    for (std::size_t i = at; i < end; ++i) {
      if (codes[i] == before[i]) continue;
      out_.number(i - std::exchange(next, i + 1) + 1);
      out_.difference(0, static_cast<std::int32_t>(codes[i] - before[i]));
    }
  }
  out_.number(0);
}

void Encoder::update(std::span<Code> before, Codes codes) {
  write_changes(before, codes);
  copy_all(codes, before.begin());
}

void Encoder::update(std::vector<Entry>& before, Entries entries) {
  if (same_bytes<Entry>(before, entries)) return out_.number(0);
  out_.number(entries.size() + 1);
  Slot next = 0;
  for (const Entry entry : entries) {
    const Slot gap = entry.slot() - std::exchange(next, entry.slot() + 1);
    out_.number(gap << 2 | (entry.for_team() ? 2U : 0U) | (entry.is_deferred() ? 1U : 0U));
  }
  before.assign(entries.begin(), entries.end());
}

void Encoder::write(const std::vector<Type>& types, const Item& item) {
  out_.number(item.type);
  write_changes(types[item.type].exact.defaults, item.codes);
}

void Encoder::write(const ViewStamp& before, const ViewStamp& stamp) {
  out_.difference(before.others.units, stamp.others.units);
  out_.difference(before.own.units, stamp.own.units);
  out_.difference(before.ahead, stamp.ahead);
  out_.difference(before.newest, stamp.newest);
  out_.number((stamp.packets << 64 >> 64).to_ullong());
  out_.number((stamp.packets >> 64).to_ullong());
  out_.number(stamp.blends.size());
  for (const ExtrapolationBlend& blend : stamp.blends) {
    out_.difference(stamp.newest, blend.last);
    out_.difference(stamp.others.units, blend.began.units);
  }
}

void Encoder::add(const SeatRecord& record) {
  write(Tag::seat);
  write(record.player.client);
  out_.number(record.plays ? 1 : 0);
  out_.number(static_cast<std::uint64_t>(record.player.team));
  out_.text(record.player.name.view());
}

void Encoder::add(const TuningRecord& record) {
  write(Tag::tuning);
  out_.difference(0, record.from.number);
  write(schemas_.registry.tunings, {0, record.codes});
}

void Encoder::add(const PredictedStateRecord& record) {
  Context::Client& before = context_.of(record.client);
  write(Tag::predicted_state);
  write(record.client);
  out_.difference(std::exchange(before.own_tick, record.tick).number, record.tick.number);
  update(before.own, record.codes);
}

void Encoder::add(const CommandRecord& record) {
  Context::Client& before = context_.of(record.client);
  write(Tag::command);
  write(record.client);
  out_.difference(std::exchange(before.due, record.due).number, record.due.number);
  out_.number(static_cast<std::uint64_t>(record.basis));
  out_.number(static_cast<std::uint64_t>(
      (record.clamped ? clamped_mark : 0) | (record.is_neutral ? neutral_mark : 0) |
      (record.stamp.dead_reckons ? dead_reckons_mark : 0) | (record.own_pose.empty() ? 0 : own_pose_mark) |
      (record.stamp.sleepers != before.stamp.sleepers ? sleepers_mark : 0)));
  if (record.stamp.sleepers != before.stamp.sleepers) out_.number(record.stamp.sleepers);
  out_.difference(0, record.forfeited_ticks);
  write(std::exchange(before.stamp, record.stamp), record.stamp);
  update(before.input, record.input);
  if (!record.own_pose.empty()) update(before.own_pose, record.own_pose);
}

void Encoder::add(const EventRecord& record) {
  write(Tag::event);
  write(record.header.source);
  write(record.about);
  out_.difference(context_.tick.number, record.header.ran.number);
  out_.difference(record.header.ran.number, record.header.due.number);
  write(schemas_.registry.events, record.event);
}

void Encoder::add(const EffectRecord& record) {
  write(Tag::effect);
  write(record.client);
  out_.difference(context_.tick.number, record.applied_at.number);
  write(schemas_.registry.effects, record.effect);
}

void Encoder::add(const MessageRecord& record) {
  write(Tag::message);
  write(schemas_.registry.messages, record.message);
}

template <class RecordOf>
void Encoder::write_records(Entries entries, RecordOf record_of) {
  Slot next = 0;
  for (const Entry entry : entries) {
    const Codes codes = record_of(entry.slot());
    const std::span<Code> before =
        schemas_.slots.record_in(std::span(context_.snapshots), entry.slot()).first(codes.size());
    if (same_bytes<Code>(before, codes)) continue;
    out_.number(entry.slot() - std::exchange(next, entry.slot() + 1) + 1);
    update(before, codes);
  }
  out_.number(0);
}

void Encoder::add(const SnapshotStateRecord& record, const Slots* slots) {
  write(Tag::snapshot_state);
  out_.difference(std::exchange(context_.tick, record.tick).number, record.tick.number);
  update(context_.live, record.live);
  write_records(record.live, [&](Slot slot) {
    return (slots != nullptr ? *slots : schemas_.slots).record_in(record.codes, slot);
  });
}

void Encoder::add(const TimeScaleRecord& record) {
  write(Tag::time_scale);
  out_.difference(0, record.from.number);
  out_.number(static_cast<std::uint64_t>(record.per_mille));
}

template <class RecordOf>
void Encoder::write_sleepers(const SleepersRecord& record, RecordOf record_of) {
  write(Tag::sleepers);
  write(record.client);
  out_.number(record.version);
  out_.difference(0, record.tick.number);
  update(context_.changed_sleepers, record.changed);
  write_records(record.changed, record_of);
}

void Encoder::add(const SleepersRecord& record) {
  write_sleepers(record, [&](Slot slot) { return schemas_.slots.record_in(record.codes, slot); });
}

void Encoder::add_sleepers(ClientId client, const Sleepers& sleepers, std::optional<Sleepers::Version> since,
                           const std::function<bool(Slot, Codes)>& is_allowed) {
  Vector<Slot> slots;
  Sleepers::Version version = sleepers.oldest();
  Tick tick;
  const auto write_version = [&] {
    const auto record_of = [&](Slot slot) {
      const Codes record = sleepers.find(slot, version);
      return record.empty() || !is_allowed || is_allowed(slot, record) ? record : Codes{};
    };
    std::ranges::sort(slots);
    slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
    std::vector<Entry> changed;
    for (const Slot slot : slots) {
      // A clip must not even say which slots it withholds.
      const Codes before = version > 0 ? sleepers.find(slot, version - 1) : Codes{};
      if (!record_of(slot).empty() || !is_allowed || (!before.empty() && is_allowed(slot, before)))
        changed.push_back(Entry(slot).deferred(record_of(slot).empty()));
    }
    slots.clear();
    write_sleepers({client, version, tick, {}, changed}, record_of);
  };
  if (!since) {
    sleepers.list_all(version, slots);
    write_version();
  }
  sleepers.for_each_change(since.value_or(version), sleepers.newest(),
                           [&](Sleepers::Version of, Tick at, Slot slot) {
                             if (of != version && !slots.empty()) write_version();
                             version = of;
                             tick = at;
                             slots.push_back(slot);
                           });
  if (!slots.empty()) write_version();
}

void Encoder::add(const PacketRecord& record) {
  Context::Client& before = context_.of(record.client);
  write(Tag::packet);
  write(record.client);
  out_.difference(std::exchange(before.packet, record.packet.id), record.packet.id);
  out_.difference(context_.tick.number, record.packet.tick.number);
  out_.number(record.packet.slots().first);
  out_.number(schemas_.slots.count() - record.packet.slots().end);
  update(before.entries, record.entries);
}

}  // namespace tb::demo
