#include "server/snapshot_feed.hpp"

namespace tb {
namespace {

constexpr Tick no_baseline{-1'000'000};

}  // namespace

SnapshotFeed::SnapshotFeed(const Slots& slots, const Terms& terms, ClientId client)
    : slots_(&slots),
      terms_(terms),
      oldest_baseline_ticks_(terms.ticks_in(oldest_baseline)),
      client_(client),
      own_frames_(oldest_baseline_ticks_ + 1, slots.own_size()),
      baselines_(slots.count(), no_baseline),
      newest_partial_(no_baseline),
      common_baseline_(no_baseline),
      own_baseline_(no_baseline) {}

void SnapshotFeed::send(const Source& source, const Report& report, Codes own_frame, Connection& connection) {
  std::size_t left = slots_->count();
  for (int layer = 0; layer < max_layer_rate / terms_.snapshot_rate && (layer == 0 || left > 0); ++layer) {
    std::array<std::uint8_t, Connection::max_payload_size> payload;
    BitWriter out(payload);
    PayloadHeading{PayloadKind::snapshot, source.epoch}.write(out);
    out.write_low(source.tick.number, tick_bits);
    out.write_flag(layer == 0);
    if (layer == 0) {
      report.write(source.tick, out);
      write_own(source, own_frame, out);
    }

    SlotRange range{first_slot_, std::min(first_slot_ + left, slots_->count())};
    range.end = write_records(source, range, out);
    sent_.add({connection.send(source.now, out.bytes(), source.port), source.tick, range, layer == 0});
    left -= range.size();
    first_slot_ = range.end == slots_->count() || left == 0 ? 0 : range.end;
  }
}

void SnapshotFeed::write_own(const Source& source, Codes frame, BitWriter& out) {
  if (RecordCache::is_baseline(terms_, source.tick)) own_frames_.put(source.tick, frame);
  const std::int64_t age = age_of(own_baseline_, source.tick);
  const Codes base = own_frames_.find(source.tick - age);
  write_own_frame(*slots_, age, base, frame, out);
  if (source.meter == nullptr) return;
  for (const Slots::Own& own : slots_->own()) {
    if (!is_live(own.in(frame))) continue;
    const Layout& layout = slots_->layout_of(own);
    source.meter->add(layout, base_lanes(layout, age == 0 ? Codes{} : own.in(base)), lanes_of(own.in(frame)),
                      1);
  }
}

Slot SnapshotFeed::write_records(const Source& source, SlotRange range, BitWriter& out) const {
  const std::span<const Slot> live = source.cache.live();
  const auto place_of = [&](Slot slot) {
    return static_cast<std::size_t>(std::ranges::lower_bound(live, slot) - live.begin());
  };
  const auto baseline_at = [&](std::size_t place) {
    return newest_partial_ > common_baseline_ ? std::max(baselines_[live[place]], common_baseline_)
                                              : common_baseline_;
  };
  const auto is_own = [&](std::size_t place) { return slots_->owner_of(live[place]) == client_; };

  RecordFraming framing(range.first, out);
  const std::size_t end = place_of(range.end);
  for (std::size_t first = place_of(range.first); first < end;) {
    if (is_own(first)) {
      ++first;
      continue;
    }
    std::size_t run_end = first + 1;
    while (run_end < end && !is_own(run_end) && baseline_at(run_end) == baseline_at(first)) ++run_end;
    first = source.cache.copy(first, run_end, age_of(baseline_at(first), source.tick), framing, out);
    if (first == run_end) continue;
    range.end = live[first];
    break;
  }
  framing.finish(range.end, out);
  return range.end;
}

std::int64_t SnapshotFeed::age_of(Tick baseline, Tick tick) const {
  return tick - baseline <= oldest_baseline_ticks_ ? tick - baseline : 0;
}

void SnapshotFeed::acknowledge(const Acks& acks) {
  for (std::uint32_t rest = acks.received; rest != 0; rest &= rest - 1) {
    const Layer* layer = sent_.find(acks.newest - std::countr_zero(rest));
    if (layer == nullptr || !RecordCache::is_baseline(terms_, layer->tick)) continue;
    if (layer->has_report) own_baseline_ = std::max(own_baseline_, layer->tick);
    if (layer->slots.size() == baselines_.size()) {
      common_baseline_ = std::max(common_baseline_, layer->tick);
      continue;
    }
    newest_partial_ = std::max(newest_partial_, layer->tick);
    for (Slot slot = layer->slots.first; slot < layer->slots.end; ++slot) {
      baselines_[slot] = std::max(baselines_[slot], layer->tick);
    }
  }
}

}  // namespace tb
