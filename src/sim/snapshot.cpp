#include "sim/snapshot.hpp"

namespace tb {
namespace {

constexpr Duration allowance_unit = 4ms;
constexpr int allowance_bits = 9;
constexpr int message_count_bits = 12;
constexpr int age_order = 4;

/// A client steers by these, so they are kept to what any link could give.
std::int64_t read_tick_span(int order, BitReader& in) {
  const std::int32_t span = in.read_signed(order);
  if (span < -(1 << tick_bits) || span > 1 << tick_bits) in.fail();
  return span;
}

}  // namespace

void Report::write(Tick tick, BitWriter& out) const {
  out.write_flag(last_run.has_value());
  if (last_run) out.write_signed(tick - *last_run);
  out.write_signed(received - tick, 2);
  out.write_flag(tightest.has_value());
  if (tightest) {
    out.write_signed(tightest->command - tick, 2);
    out.write_signed(tightest->spare_ticks, 2);
  }
  out.write_low(allowance / allowance_unit, allowance_bits);
  out.write_low(messages_sent, message_count_bits);
  out.write_varying(starved);
  out.write_varying(clamped);
}

Report Report::read(Tick tick, std::int64_t messages_delivered, BitReader& in) {
  Report report;
  if (in.read_flag()) report.last_run = tick - read_tick_span(0, in);
  report.received = tick + read_tick_span(2, in);
  if (in.read_flag()) report.tightest = {tick + read_tick_span(2, in), read_tick_span(2, in)};
  report.allowance = in.read(allowance_bits) * allowance_unit;
  report.messages_sent = in.read_near(messages_delivered, message_count_bits);
  report.starved = in.read_varying();
  report.clamped = in.read_varying();
  return report;
}

void write_own_frame(const Slots& slots, std::int64_t age, Codes base, Codes frame, BitWriter& out) {
  out.write_varying(static_cast<std::uint32_t>(age), age_order);
  for (const Slots::Own& own : slots.own()) {
    write_record(slots.layout_of(own), age == 0 ? Codes{} : own.in(base), own.in(frame), out);
  }
}

bool read_own_frame(const Slots& slots, Tick tick, const History& past, std::span<Code> frame,
                    BitReader& in) {
  const std::int64_t age = in.read_varying(age_order);
  if (age != 0 && !past.has(tick - age)) return false;
  for (const Slots::Own& own : slots.own()) {
    read_record(slots.layout_of(own), age == 0 ? Codes{} : own.in(past.find(tick - age)), own.in(frame), in);
  }
  return true;
}

RecordFraming::RecordFraming(Slot first, BitWriter& out) : next_(first) {
  out.write_varying(static_cast<std::uint32_t>(first));
}

void RecordFraming::write_change(Slot slot, std::int64_t baseline_age, BitWriter& out) {
  out.write_varying(static_cast<std::uint32_t>(slot - next_));
  out.write_flag(true);
  out.write_flag(baseline_age != age_);
  if (baseline_age != age_) out.write_varying(static_cast<std::uint32_t>(baseline_age), age_order);
  age_ = baseline_age;
}

void RecordFraming::finish(Slot end, BitWriter& out) const {
  out.write_flag(false);
  out.write_varying(static_cast<std::uint32_t>(end - next_));
  out.write_flag(false);
}

std::optional<SlotRange> read_records(const Slots& slots, Tick tick, const History& past,
                                      std::span<Code> frame, BitReader& in) {
  const Slot first = in.read_varying();
  Codes baseline;
  for (Slot next = first; !in.failed();) {
    const bool usual = in.read_flag();
    const Slot slot = usual ? next : next + in.read_varying();
    const bool has_record = usual || in.read_flag();
    if (slot + (has_record ? 1 : 0) > slots.count()) break;
    for (; next < slot; ++next) slots.seen(frame, next)[0] = 0;
    if (!has_record) return SlotRange{first, slot};

    if (!usual && in.read_flag()) {
      const std::int64_t age = in.read_varying(age_order);
      baseline = age == 0 ? Codes{} : past.find(tick - age);
      if (age != 0 && baseline.empty()) return std::nullopt;
    }
    read_record(slots.type_of(slot).seen, baseline.empty() ? baseline : slots.seen(baseline, slot),
                slots.seen(frame, slot), in);
    ++next;
  }
  in.fail();
  return std::nullopt;
}

}  // namespace tb
