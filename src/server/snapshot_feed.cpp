#include "server/snapshot_feed.hpp"

#include "sim/listing.hpp"

namespace tb {
namespace {

constexpr std::size_t packet_overhead = 34;
/// What a snapshot takes that is not a record of another's entity, about.
constexpr double usual_overhead = 70;

}  // namespace

SnapshotFeed::SnapshotFeed(const Slots& slots, const Terms& terms, ClientId client)
    : slots_(&slots),
      client_(client),
      anchors_(terms),
      most_layers_(max_layer_rate / terms.snapshot_rate),
      oldest_baseline_ticks_(terms.ticks_in(oldest_baseline)),
      sent_(slots.count(), terms.history_ticks(), slots.memory()),
      baselines_(slots.count() + 2, oldest_baseline_ticks_, slots.memory()),
      kept_ticks_(slots.memory()),
      kept_frames_(slots.memory()),
      triage_(slots.count(), slots.memory()) {
  kept_ticks_.reserve(anchors_.most_in_a_second());
  kept_frames_.reserve(kept_ticks_.capacity() * slots.own_size());
}

void SnapshotFeed::prefetch_for_sending(bool reports) const {
  for (const Entry entry : steady_has_baseline_ ? Entries{} : sent_.last_entries())
    baselines_.prefetch_mark(entry.slot());
  sent_.prefetch_layers(sent_.newest() + 1, 1);
  baselines_.prefetch_mark(own_record());
  if (!reports) return;
  prefetch_line(kept_ticks_.data());
  prefetch_all(own_past_.base);
  prefetch_all(own_past_.older);
}

void SnapshotFeed::send(const Source& source, const Order& order) {
  baselines_.advance(source.tick);

  if (order.report) keep_own_frame(source, order.own_frame);
  source.entries.clear();
  append(source.entries, order.interest.entries());
  if (!are_same(source.entries, sent_.last_entries())) end_steady_list(order.connection.sent().next());
  const std::int64_t wanted = gather_pieces(source, order.edition);

  // An anchor may borrow from the snapshots up to the next.
  const double loan = source.role.is_anchor ? order.budget.bytes_per_second() / double{anchors_a_second} : 0;
  const double room =
      std::min(order.budget.credit() + loan, most_layers_ * usable_share_ * Connection::max_payload_size) -
      usual_overhead;
  const auto bits = static_cast<std::int64_t>(room * 8);
  if (wanted > bits) {
    triage_.defer(source.entries, source.pieces, order.interest.weights(), source.role.is_anchor,
                  source.role.is_anchor ? std::max<std::int64_t>(bits, 1) : bits);
  }

  const Baseline baseline = baselines_.baseline(baselines_.mark(own_record(), false), source.tick);
  Slot start = 0;
  for (int number = 0; number < most_layers_ && (number == 0 || start < slots_->count()); ++number) {
    const LayerId id = order.connection.sent().next();
    const Layer* reference = reference_for(id, source.tick);
    const LayerHeading heading{
        source.tick, number == 0 && order.report,
        order.edition == 0 ? std::nullopt : std::optional(static_cast<std::uint32_t>(order.edition)),
        baseline, reference != nullptr ? id - reference_ : 0};
    std::array<std::uint8_t, Connection::max_payload_size> payload;
    BitWriter out(payload);
    PayloadHeading{PayloadKind::snapshot, source.epoch}.write(out);
    heading.write(out);
    if (heading.has_report) write_own(source, order, out);
    const SlotRange range = write_entities(source, start, baseline,
                                           reference != nullptr ? sent_.entries(*reference) : Entries{}, out);
    order.connection.send(source.now, out.bytes(), source.port);
    order.budget.spend(out.size() + packet_overhead);

    Layer layer{.id = id, .tick = source.tick, .has_report = heading.has_report};
    layer.cover(range);
    const Entries entries = within(source.entries, range);
    if (wanted > bits || range.size() != slots_->count()) end_steady_list(id + 1);
    const Layer& logged = sent_.add(layer, entries);
    if (source.tap != nullptr) source.tap->on_layer(client_, logged, entries);
    start = range.end;
  }
  usable_share_ = start < slots_->count() ? usable_share_ * 0.9 : std::min(1.0, usable_share_ + 0.001);
  if (source.meter != nullptr)
    source.meter->add_records(source.editions, order.edition, source.tick, source.entries, source.pieces);
}

const Layer* SnapshotFeed::reference_for(LayerId id, Tick tick) const {
  const Layer* reference = sent_.find(reference_);
  if (reference == nullptr || tick - reference->tick > oldest_baseline_ticks_) return nullptr;
  return id - reference_ > LayerLog::capacity / 2 ? nullptr : reference;
}

void SnapshotFeed::end_steady_list(LayerId next) {
  if (std::exchange(steady_has_baseline_, false)) {
    for (const Entry entry : sent_.last_entries())
      baselines_.adopt(entry.slot(), entry.for_team(), steady_record());
  }
  baselines_.forget(steady_record());
  steady_since_ = next;
}

std::int64_t SnapshotFeed::gather_pieces(const Source& source, Edition edition) {
  source.pieces.resize(source.entries.size());
  std::int64_t bits = 0;
  Baselines::Mark mark{};
  RecordCache::Row* row = nullptr;
  Piece* piece = source.pieces.data();
  const Baselines::Mark steady = baselines_.mark(steady_record(), false);
  for (const Entry entry : source.entries) {
    const Baselines::Mark own_mark =
        steady_has_baseline_ ? steady : baselines_.mark(entry.slot(), entry.for_team());
    if (row == nullptr || own_mark != mark) {
      mark = own_mark;
      row = &source.cache.row(edition, baselines_.baseline(mark, source.tick));
    }
    source.cache.fetch(*row, entry, *piece);
    bits += piece->as_forecast ? 0 : piece->bits;
    ++piece;
  }
  return bits;
}

void SnapshotFeed::write_own(const Source& source, const Order& order, BitWriter& out) const {
  order.report->write(source.tick, out);
  const PastFrames& past = own_past_;
  const bool idle_stay_so = std::ranges::all_of(slots_->own(), [&](const Slots::Own& own) {
    return !lies_idle(past.at(own.offset)) || past.base[own.offset] == order.own_frame[own.offset];
  });
  out.write_flag(idle_stay_so);
  for (const Slots::Own& own : slots_->own()) {
    if (idle_stay_so && lies_idle(past.at(own.offset))) continue;
    const RecordKind kind = kind_for(own.type, Reader::owner);
    source.editions.write(order.edition, kind, past.at(own.offset), &order.own_frame[own.offset], out);
    if (source.meter != nullptr)
      source.meter->add_record(source.editions, order.edition, kind, past.at(own.offset),
                               &order.own_frame[own.offset]);
  }
}

SlotRange SnapshotFeed::write_entities(const Source& source, Slot start, Baseline usual, Entries reference,
                                       BitWriter& out) const {
  const Entries rest = within(source.entries, {start, slots_->count()});
  const std::span<const Piece> pieces = std::span(source.pieces).last(rest.size());
  const BitWriter before = out;
  // The last try covers no slot at all, which always fits.
  for (std::size_t count = rest.size(), tries = 0;; ++tries) {
    const SlotRange range{start, tries == 0 ? slots_->count() : count == 0 ? start : rest[count].slot()};
    write_listing(slots_->count(), range, reference, rest.first(count), out);
    write_records(rest.first(count), pieces, source.cache.bytes(), usual, out);
    if (!out.overflowed()) return range;
    count = count * before.bits_left() / (out.bits() - before.bits());
    out = before;
  }
}

void SnapshotFeed::keep_own_frame(const Source& source, Codes frame) {
  const Baseline baseline = baselines_.baseline(baselines_.mark(own_record(), false), source.tick);
  const Tick base = source.tick - baseline.age;
  own_past_ = {baseline, baseline.age == 0 ? Codes{} : kept_frame(base),
               baseline.gap == 0 ? Codes{} : kept_frame(base - baseline.gap)};
  if (!source.role.is_anchor && !source.role.is_lead_in) return;

  const Tick oldest_needed =
      (baseline.age == 0 ? source.tick - oldest_baseline_ticks_ : base) - anchors_.longest_gap();
  const auto spare = std::ranges::find_if(kept_ticks_, [&](Tick tick) { return tick < oldest_needed; });
  (spare != kept_ticks_.end() ? *spare : kept_ticks_.emplace_back()) = source.tick;
  assert(kept_ticks_.size() <= anchors_.most_in_a_second());
  kept_frames_.resize(kept_ticks_.size() * frame.size());
  copy_all(frame, kept_frame(source.tick).begin());
}

std::span<Code> SnapshotFeed::kept_frame(Tick tick) {
  const auto kept = std::ranges::find(kept_ticks_, tick);
  assert(kept != kept_ticks_.end());
  return std::span(kept_frames_)
      .subspan(static_cast<std::size_t>(kept - kept_ticks_.begin()) * slots_->own_size(), slots_->own_size());
}

void SnapshotFeed::acknowledge(const Acks& acks) {
  // Oldest first, so that a lead-in is known before its anchor.
  for (std::uint32_t rest = acks.received; rest != 0;) {
    const int age = bits_for(rest) - 1;
    rest ^= 1U << age;
    if (const Layer* layer = sent_.find(acks.newest - age)) acknowledge(*layer);
  }
}

void SnapshotFeed::acknowledge(const Layer& layer) {
  if (layer.first == 0) reference_ = std::max(reference_, layer.id);
  const Anchors::Role role = anchors_.role_of(layer.tick);
  if (!role.is_anchor && !role.is_lead_in) return;
  if (layer.has_report) baselines_.acknowledge(own_record(), false, layer.tick, role);
  if (layer.id >= steady_since_) {
    baselines_.acknowledge(steady_record(), false, layer.tick, role);
    steady_has_baseline_ = steady_has_baseline_ || baselines_.mark(steady_record(), false).gap != 0;
  }
  if (steady_has_baseline_) return;
  for (const Entry entry : sent_.entries(layer)) {
    if (!entry.is_deferred()) baselines_.acknowledge(entry.slot(), entry.for_team(), layer.tick, role);
  }
}

}  // namespace tb
