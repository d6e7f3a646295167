#include <deque>
#include <tickback/codec_cost.hpp>
#include <utility>

#include "protocol/compression/model_trainer.hpp"
#include "protocol/snapshot/entity_deltas.hpp"
#include "protocol/snapshot/entity_list.hpp"

namespace tb {
namespace {

/// Recorded frames are uneven, so a tick here is a millisecond.
constexpr TickRate millisecond_ticks{1000};
constexpr std::int64_t ticks_kept = 2048;
/// A reliable message's number, length and kind, and the version.
constexpr std::size_t page_overhead = 6;

struct NoCommand {
  void describe(Schema& /*s*/) const {}
};

/// A server's end and a client's, with nothing but the codec between them.
class CodecRun {
 public:
  CodecRun(const Slots& slots, Duration baseline_age)
      : slots_(slots),
        age_(millisecond_ticks.ticks_in(baseline_age)),
        coders_(slots.types(), millisecond_ticks),
        trainer_(coders_, millisecond_ticks),
        newest_(coders_),
        in_use_(coders_),
        clients_(coders_),
        sent_(ticks_kept, slots.snapshot_size()),
        received_(ticks_kept, slots.snapshot_size()),
        deltas_(slots.count()),
        bytes_(slots.count() * (TypeRegistry::max_item_size + 16)),
        payload_(bytes_.size() + 64) {
    for (Slot slot = 0; slot < slots.count(); ++slot) entries_.emplace_back(slot);
  }

  [[nodiscard]] std::span<Code> frame_for(Tick tick) { return sent_.claim(tick); }

  /// False if the client's copy differs.
  bool send(Tick tick) {
    const SnapshotHeader header{tick, false, std::nullopt, baseline_for(tick)};
    const Entries reference = header.baseline.age != 0 ? Entries(entries_) : Entries{};
    const auto began = std::chrono::steady_clock::now();
    const BitWriter out = encode(header, reference);
    learn(tick);
    const auto encoded = std::chrono::steady_clock::now();

    BitReader in(out.bytes());
    static_cast<void>(read_entity_list(slots_, reference, listed_, in));
    const bool read = RecordReader{slots_, coders_, clients_, curve_coder_, no_curves_, curves_}.read(
        header, received_, listed_, received_.claim(tick), in);
    decoding += std::chrono::steady_clock::now() - encoded;
    encoding += encoded - began;
    record_bits += out.bits();
    ticks_.push_back(tick);
    return read && in.finished() && listed_ == entries_ &&
           std::ranges::equal(received_.find(tick), sent_.find(tick)) && deliver_pages(tick);
  }

  std::size_t record_bits = 0, codebook_bytes = 0;
  Duration encoding{}, decoding{};

 private:
  [[nodiscard]] Baseline baseline_for(Tick tick) {
    const auto distance = [&](Tick one) { return std::abs(tick - one - age_); };
    while (ticks_.size() > 2 && distance(ticks_[2]) <= distance(ticks_[1])) ticks_.pop_front();
    if (ticks_.size() < 2 || tick - ticks_[0] > ticks_kept / 2) return {};
    return {static_cast<std::int32_t>(tick - ticks_[1]), static_cast<std::int32_t>(ticks_[1] - ticks_[0])};
  }

  BitWriter encode(const SnapshotHeader& header, Entries reference) {
    const BaselineStates past(sent_, header.tick, header.baseline);
    const Codes frame = sent_.find(header.tick);
    const RecordKind kind = kind_for(0, Reader::other);
    std::size_t used = 0;
    for (Slot slot = 0; slot < slots_.count(); ++slot) {
      const std::size_t offset = slots_.snapshot_offset(slot);
      BitWriter delta({&bytes_[used], bytes_.size() - used});
      if (trainer_.wants_sample(kind)) trainer_.sample(kind, newest_, past.at(offset), &frame[offset]);
      const RecordHeader kind_of_delta =
          coders_[kind].write(in_use_[kind], past.at(offset), &frame[offset], delta);
      deltas_[slot] = {header.baseline, delta, used, kind_of_delta == RecordHeader::as_predicted};
      used += delta.size();
    }
    BitWriter out(payload_);
    write_entity_list(slots_.count(), {0, slots_.count()}, reference, entries_, out);
    write_records(entries_, deltas_, bytes_, header.baseline, out);
    return out;
  }

  void learn(Tick tick) {
    if (!trainer_.end_snapshot(tick)) return;
    trainer_.revise(newest_);
    acknowledged_at_ = tick + age_;
  }

  /// An version comes into use a round trip after it was made.
  bool deliver_pages(Tick tick) {
    if (!acknowledged_at_ || tick < *acknowledged_at_) return true;
    acknowledged_at_.reset();
    bool applied = true;
    newest_.changes_from(in_use_, [&](Bytes page, bool /*is_last*/) {
      codebook_bytes += page.empty() ? 0 : page.size() + page_overhead;
      applied = clients_.apply(page) && applied;
    });
    in_use_ = newest_;
    return applied;
  }

  const Slots& slots_;
  std::int64_t age_;
  Coders coders_;
  ModelTrainer trainer_;
  CompressionModel newest_, in_use_, clients_;
  std::optional<Tick> acknowledged_at_;
  History sent_, received_;
  std::deque<Tick> ticks_;  ///< From the older of the last baseline on.
  Vector<Entry> entries_, listed_;
  std::vector<EncodedDelta> deltas_;
  std::vector<std::uint8_t> bytes_, payload_;
  CurveCoder curve_coder_{slots_};
  CurveLog no_curves_{{}, slots_.memory()};
  Vector<EntityCurve> curves_;
};

}  // namespace

Result<CodecCost> measure_codec(const Trajectories& trajectories, Duration baseline_age) {
  if (trajectories.times.empty() || trajectories.entities == 0 || trajectories.entities > 16'384) {
    return fail("measuring the codec takes a snapshot, and from 1 to 16,384 entities");
  }
  const Result<TypeRegistry> registry = TypeRegistry::build([&](Types& types) {
    types.command<NoCommand>("none");
    trajectories.describe(types, {.unowned = static_cast<int>(trajectories.entities)});
  });
  if (!registry) return fail(registry.error());
  if (registry->entities.size() != 1) return fail("the trajectories must be of one entity type");
  const Result<Slots> slots = Slots::create(*registry, 0);
  if (!slots) return fail(slots.error());

  CodecRun run(*slots, baseline_age);
  const Layout& layout = registry->entities.front().for_others;
  Tick last{-1};
  for (std::size_t snapshot = 0; snapshot < trajectories.times.size(); ++snapshot) {
    const Tick tick{(trajectories.times[snapshot] - trajectories.times.front()) / 1ms};
    if (tick <= std::exchange(last, tick)) return fail("snapshots must be at least a millisecond apart");
    const std::span<Code> frame = run.frame_for(tick);
    for (Slot slot = 0; slot < slots->count(); ++slot) {
      slots->record_in(frame, slot)[0] = life_code(0, true);
      layout.pack(trajectories.state(snapshot, slot), scalars_of(slots->record_in(frame, slot)));
    }
    if (!run.send(tick))
      return fail("snapshot " + std::to_string(snapshot) + " did not decode to what was coded",
                  Error::Kind::system);
  }
  const auto each = [&](auto total) {
    return static_cast<double>(total) /
           static_cast<double>(trajectories.times.size() * trajectories.entities);
  };
  return CodecCost{each(run.record_bits) / 8 + each(run.codebook_bytes), each(run.codebook_bytes),
                   each(run.encoding.count()), each(run.decoding.count())};
}

}  // namespace tb
