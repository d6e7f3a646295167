#include "tools/demo/decoder.hpp"

#include <cmath>

#include "tools/demo/chunk.hpp"
#include "tools/demo/own_pose.hpp"

namespace tb::demo {
namespace {

constexpr PacketId last_packet = PacketId{1} << 48;
/// How far a player's own pose may be behind its command, in ticks.
constexpr std::int64_t longest_own_lag = 1024;

/// A stamp that the server clamped still holds some of what the client claimed, so a wild one is no damage.
ViewStamp clamped_stamp(ViewStamp stamp, Tick due) {
  const auto tame = [](std::int64_t& units) {
    constexpr std::int64_t most = Moment::at(Tick{last_tick}).units;
    units = std::clamp(units, -most, most);
  };
  tame(stamp.others.units);
  tame(stamp.ahead);
  for (ExtrapolationBlend& blend : stamp.blends) tame(blend.began.units);
  stamp.own = std::clamp(stamp.own, Moment::at(due - longest_own_lag), Moment::at(due - 1));
  stamp.newest = std::clamp(stamp.newest, -last_packet, last_packet);
  return stamp;
}

Code sanitize_in_record(const Layout& layout, std::size_t index, Code code) {
  return index == 0 ? code & low_mask(life_bits) : layout.scalars[index - 1].sanitize(code);
}

}  // namespace

void Decoder::begin(Bytes chunk) {
  in_ = NumberReader(chunk);
  context_.restart();
}

std::optional<Record> Decoder::next() {
  if (in_.at_end()) return std::nullopt;
  Record record = read(in_.up_to(Tag::time_scale));
  if (in_.failed()) return std::nullopt;
  return record;
}

Record Decoder::read(Tag tag) {
  switch (tag) {
    case Tag::seat: return read_seat();
    case Tag::tuning: return TuningRecord{read_tick({}), read_item(schemas_.registry.tunings).codes};
    case Tag::predicted_state: return read_predicted_state();
    case Tag::command: return read_command();
    case Tag::event: return read_event();
    case Tag::message: return MessageRecord{read_item(schemas_.registry.messages)};
    case Tag::snapshot_state: return read_snapshot_state();
    case Tag::effect:
      return EffectRecord{read_client(), read_tick(context_.tick), read_item(schemas_.registry.effects)};
    case Tag::sleepers: return read_sleepers();
    case Tag::time_scale:
      return TimeScaleRecord{read_tick({}), std::max(1, in_.up_to(GameClock::full_speed))};
    case Tag::packet: break;
  }
  return read_packet();
}

ClientId Decoder::read_client_or_nobody() {
  const int number = in_.up_to(schemas_.params.max_clients);
  return number == 0 ? ClientId{} : ClientId{static_cast<std::uint16_t>(number - 1)};
}

ClientId Decoder::read_client() {
  const ClientId client = read_client_or_nobody();
  return in_.expect(static_cast<bool>(client)) ? client : ClientId{0};
}

Tick Decoder::read_tick(Tick from) {
  const std::int64_t number = in_.difference(from.number);
  return in_.expect(number >= 0 && number <= last_tick) ? Tick{number} : Tick{};
}

template <class Sanitize>
void Decoder::update(std::span<Code> codes, Sanitize sanitize) {
  std::size_t next = 0;
  while (const std::size_t step = in_.up_to(codes.size() - next)) {
    next += step;
    Code& code = codes[next - 1];
    code = sanitize(next - 1, code + static_cast<Code>(in_.difference(0)));
  }
}

void Decoder::update(std::vector<Entry>& entries) {
  const std::size_t slots = schemas_.slots.count();
  const std::size_t mark = in_.up_to(slots + 1);
  if (mark == 0) return;
  entries.clear();
  for (Slot next = 0; entries.size() < mark - 1; ++next) {
    const std::size_t bits = in_.up_to(slots << 2);
    next += bits >> 2;
    if (!in_.expect(next < slots)) return;
    entries.push_back(Entry(next, (bits & 2) != 0).deferred((bits & 1) != 0));
  }
}

void Decoder::update(ViewStamp& stamp) {
  stamp.others.units = in_.difference(stamp.others.units);
  stamp.own.units = in_.difference(stamp.own.units);
  stamp.ahead = in_.difference(stamp.ahead);
  stamp.newest = in_.difference(stamp.newest);
  stamp.packets = in_.number();
  stamp.packets |= std::bitset<ViewStamp::span>(in_.number()) << 64;
  stamp.blends.clear();
  for (std::size_t count = in_.up_to(ViewStamp::max_blends); count > 0; --count)
    stamp.blends.push_back({in_.difference(stamp.newest), Moment{in_.difference(stamp.others.units)}});
}

Item Decoder::read_item(const std::vector<Type>& types) {
  const std::size_t type = in_.up_to(types.size());
  if (!in_.expect(type < types.size())) return {};
  const Layout& layout = types[type].exact;
  item_ = layout.defaults;
  update(item_, [&](std::size_t i, Code code) { return layout.scalars[i].sanitize(code); });
  return {type, item_};
}

SeatRecord Decoder::read_seat() {
  SeatRecord record;
  record.player.client = read_client();
  record.plays = in_.up_to(true);
  record.player.team = in_.up_to(Team{UINT8_MAX});
  record.player.name = PlayerName(in_.text(UINT8_MAX));
  return record;
}

PredictedStateRecord Decoder::read_predicted_state() {
  const ClientId client = read_client();
  Context::Client& state = context_.of(client);
  state.own_tick = read_tick(state.own_tick);
  update(state.own, [&, own = schemas_.slots.own().begin()](std::size_t i, Code code) mutable {
    while (i >= own->offset + own->size) ++own;
    return sanitize_in_record(schemas_.slots.layout_of(*own), i - own->offset, code);
  });
  return {client, state.own_tick, state.own};
}

CommandRecord Decoder::read_command() {
  CommandRecord record;
  record.client = read_client();
  Context::Client& state = context_.of(record.client);
  record.due = state.due = read_tick(state.due);
  record.basis = in_.up_to(RewindBasis::present);
  const std::uint64_t marks =
      in_.number(clamped_mark | neutral_mark | dead_reckons_mark | own_pose_mark | sleepers_mark);
  if ((marks & sleepers_mark) != 0) state.stamp.sleepers = in_.up_to(UINT32_MAX);
  record.clamped = (marks & clamped_mark) != 0;
  record.is_neutral = (marks & neutral_mark) != 0;
  state.stamp.dead_reckons = (marks & dead_reckons_mark) != 0;
  record.forfeited_ticks = std::clamp(in_.difference(0), -last_tick, last_tick);
  update(state.stamp);
  record.stamp = clamped_stamp(state.stamp, record.due);
  update(state.input, [&](std::size_t i, Code code) {
    return schemas_.registry.command().exact.scalars[i].sanitize(code);
  });
  record.input = state.input;
  if ((marks & own_pose_mark) != 0) record.own_pose = read_own_pose(state.own_pose);
  return record;
}

Codes Decoder::read_own_pose(std::span<Code> as_stored) {
  update(as_stored, [](std::size_t /*index*/, Code code) { return code; });
  own_pose_.assign(as_stored.begin(), as_stored.end());
  for (const Slots::OwnSlot& own : schemas_.slots.own()) {
    const Layout& layout = schemas_.slots.layout_of(own);
    const Codes stored = scalars_of(own.in(Codes(as_stored)));
    const std::span<Code> scalars = scalars_of(own.in(std::span(own_pose_)));
    own_pose_[own.offset] &= low_mask(life_bits);
    for (std::size_t i = 0; i < scalars.size(); ++i) scalars[i] = layout.scalars[i].sanitize(stored[i]);
    for_each_float(layout, [&](std::size_t i) {
      // Smoothing can carry a value past its field's limit, by as much as the width of the field.
      const float limit = 3 * layout.scalars[i].limit;
      const auto value = std::bit_cast<float>(stored[i]);
      scalars[i] = std::bit_cast<Code>(std::isfinite(value) && std::abs(value) <= limit ? value : 0.F);
    });
  }
  return own_pose_;
}

EventRecord Decoder::read_event() {
  EventRecord record;
  record.header.source = read_client_or_nobody();
  record.about = read_client_or_nobody();
  record.header.ran = read_tick(context_.tick);
  record.header.due = read_tick(record.header.ran);
  record.event = read_item(schemas_.registry.events);
  return record;
}

SnapshotStateRecord Decoder::read_snapshot_state() {
  context_.tick = read_tick(context_.tick);
  update(context_.live);
  read_records();
  return {context_.tick, context_.snapshots, context_.live};
}

SleepersRecord Decoder::read_sleepers() {
  SleepersRecord record{read_client_or_nobody(), in_.up_to(UINT32_MAX - 1), read_tick({}), {}, {}};
  update(context_.changed_sleepers);
  read_records();
  record.codes = context_.snapshots;
  record.changed = context_.changed_sleepers;
  for (const Entry entry : record.changed) in_.expect(!schemas_.slots.owner_of(entry.slot()));
  return record;
}

void Decoder::read_records() {
  const Slots& slots = schemas_.slots;
  Slot next = 0;
  while (const std::size_t step = in_.up_to(slots.count() - next)) {
    next += step;
    const Layout& layout = slots.type_of(next - 1).for_team;
    update(slots.record_in(std::span(context_.snapshots), next - 1),
           [&](std::size_t i, Code code) { return sanitize_in_record(layout, i, code); });
  }
}

PacketRecord Decoder::read_packet() {
  const std::size_t slots = schemas_.slots.count();
  PacketRecord record;
  record.client = read_client();
  Context::Client& state = context_.of(record.client);
  record.packet.id = state.packet = in_.difference(state.packet);
  in_.expect(state.packet >= 0 && state.packet <= last_packet);
  record.packet.tick = read_tick(context_.tick);
  const Slot first = in_.up_to(slots);
  record.packet.cover({first, slots - in_.up_to(slots - first)});
  update(state.entries);
  record.entries = within(state.entries, record.packet.slots());
  return record;
}

}  // namespace tb::demo
