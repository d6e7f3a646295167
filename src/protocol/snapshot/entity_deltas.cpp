#include "protocol/snapshot/entity_deltas.hpp"

namespace tb {
namespace {

/// Entities that are as predicted end a run once their deltas add up to this many bits, which is about what
/// the next run's header takes.
constexpr int bits_worth_skipping = 13;
constexpr int run_order = 3;

/// The deltas from a run's start to `coded_end` are written, and the rest up to `end` are as predicted.
struct Run {
  std::size_t coded_end, end;
};

Run next_run(Entries entries, std::span<const EncodedDelta> deltas, std::size_t first) {
  Run run{first, first};
  int skipped_bits = 0;
  for (; run.end < entries.size() && deltas[run.end].shares_baseline(deltas[first]) &&
         !entries[run.end].is_deferred();
       ++run.end) {
    if (deltas[run.end].as_predicted()) {
      skipped_bits += deltas[run.end].bits();
      continue;
    }
    if (skipped_bits >= bits_worth_skipping) break;
    skipped_bits = 0;
    run.coded_end = run.end + 1;
  }
  // A few at the end take fewer bits than to count the others.
  if (skipped_bits < bits_for(run.coded_end - first)) run.coded_end = run.end;
  return run;
}

[[gnu::always_inline]] inline void write_length(std::size_t length, std::size_t left, BitWriter& out) {
  out.write_flag(length == left);
  if (length != left) out.write_varying(static_cast<std::uint32_t>(length - 1), run_order);
}

}  // namespace

void write_records(Entries entries, std::span<const EncodedDelta> deltas, Bytes bytes, Baseline usual,
                   BitWriter& out) {
  // A copy that nothing else can point to stays in registers.
  BitWriter local = out;
  for (std::size_t first = 0; first < entries.size();) {
    const bool is_deferred = entries[first].is_deferred();
    Run run{first, first};
    while (run.end < entries.size() && entries[run.end].is_deferred()) ++run.end;
    if (!is_deferred) run = next_run(entries, deltas, first);
    write_length(run.end - first, entries.size() - first, local);

    const bool is_usual = !is_deferred && deltas[first].baseline() == usual;
    local.write_flag(is_usual);
    if (!is_usual) local.write_flag(is_deferred);
    if (!is_usual && !is_deferred) {
      BitWriter lent = local;
      write_baseline(deltas[first].baseline(), lent);
      local = lent;
    }
    if (!is_deferred) local.write_flag(run.coded_end == run.end);
    if (!is_deferred && run.coded_end != run.end)
      local.write_varying(static_cast<std::uint32_t>(run.coded_end - first), 1);
    for (const EncodedDelta& delta : deltas.subspan(first, run.coded_end - first))
      delta.copy_to(local, bytes);
    first = run.end;
  }
  out = local;
}

bool RecordReader::read(const SnapshotHeader& header, const History& snapshots, std::span<Entry> entries,
                        std::span<Code> state, BitReader& in) const {
  while (!entries.empty()) {
    const std::size_t count = in.read_flag() ? entries.size() : std::size_t{1} + in.read_varying(run_order);
    const bool is_usual = in.read_flag();
    if (count > entries.size()) in.fail();
    if (in.failed()) return false;
    const std::span<Entry> run = entries.first(count);
    entries = entries.subspan(count);
    if (!is_usual && in.read_flag()) {
      for (Entry& entry : run) entry = entry.deferred(true);
      continue;
    }
    const BaselineStates past(snapshots, header.tick, is_usual ? header.baseline : read_baseline(in));
    if (!past.are_kept() || !read_run(header, past, run, state, in)) return false;
  }
  return true;
}

bool RecordReader::read_run(const SnapshotHeader& header, const BaselineStates& past, Entries run,
                            std::span<Code> state, BitReader& in) const {
  CurveCoder::Run curved{header.tick, header.curved_fields, {}};
  if (curved.fields != 0 && past.baseline.age != 0) {
    if (!old_curves.can_hold(header.tick - past.baseline.age)) return false;
    curved.in_baseline = old_curves.find(header.tick - past.baseline.age);
  }
  const std::size_t coded = in.read_flag() ? run.size() : in.read_varying(1);
  for (std::size_t i = 0; i < run.size(); ++i) {
    const RecordKind of = kind_for(slots, run[i]);
    const std::size_t offset = slots.snapshot_offset(run[i].slot());
    BaselineRecords records = past.at(offset);
    if (curved.fields != 0)
      curve_coder.read(curved, run[i].slot(), i < coded ? &in : nullptr, records, curves);
    if (i < coded) {
      coders[of].read(model[of], records, &state[offset], in);
    } else {
      coders[of].infer(model[of], records, &state[offset]);
    }
  }
  return true;
}

bool RecordReader::read_predicted_state(const SnapshotHeader& header, const History& own,
                                        std::span<Code> state, BitReader& in) const {
  const BaselineStates past(own, header.tick, header.baseline);
  if (!past.are_kept() && !state.empty()) return false;
  const bool vacant_stay_so = in.read_flag();
  for (const Slots::OwnSlot& one : slots.own()) {
    const RecordKind kind = kind_for(one.type, Reader::owner);
    const std::span<Code> record = one.in(state);
    if (vacant_stay_so && was_vacant(past.at(one.offset))) {
      copy_all(one.in(past.base), record.begin());
      continue;
    }
    coders[kind].read(model[kind], past.at(one.offset), record.data(), in);
  }
  return true;
}

}  // namespace tb
