#pragma once

#include "sim/control.hpp"
#include "state/history.hpp"
#include "state/slots.hpp"

// A snapshot travels as layers, one to a datagram, each of which decodes alone. The first bears a Report and
// the client's own frame. Then come the live entities of a range of slots, each coded against a baseline: an
// older frame in which the client has acknowledged that slot.

namespace tb {

/// What a snapshot tells a client about its own commands.
struct Report {
  /// The command that arrived with the least time to spare.
  struct Tightest {
    Tick command;
    std::int64_t spare_ticks = 0;  ///< Negative if it was late.
  };

  std::optional<Tick> last_run;  ///< The own frame is the state after this. None before the first command.
  Tick received;                 ///< No command up to this one is wanted any more.
  std::optional<Tightest> tightest;  ///< Of those that arrived since the snapshot before.
  Duration allowance{};              ///< The oldest view that the server would accept.
  std::int64_t messages_sent = 0;    ///< Once this many have arrived, so have the events up to `last_run`.
  std::uint32_t starved = 0, clamped = 0;

  void write(Tick tick, BitWriter& out) const;
  [[nodiscard]] static Report read(Tick tick, std::int64_t messages_delivered, BitReader& in);
};

/// `base` is the own frame of `age` ticks ago, or empty for an age of 0.
void write_own_frame(const Slots& slots, std::int64_t age, Codes base, Codes frame, BitWriter& out);
/// False if its baseline is not in `past`.
[[nodiscard]] bool read_own_frame(const Slots& slots, Tick tick, const History& past, std::span<Code> frame,
                                  BitReader& in);

/// Writes what goes between the records of a layer. Most cost one bit: the next slot, and the same baseline.
class RecordFraming {
 public:
  /// Enough to introduce one record and to finish.
  static constexpr std::size_t max_bits = 80;

  RecordFraming(Slot first, BitWriter& out);
  /// An age of 0 means no baseline.
  void introduce(Slot slot, std::int64_t baseline_age, BitWriter& out) {
    const bool usual = slot == next_ && baseline_age == age_;
    out.write_flag(usual);
    if (!usual) write_change(slot, baseline_age, out);
    next_ = slot + 1;
  }
  void finish(Slot end, BitWriter& out) const;
  /// Records up to this slot were copied, framing and all, under the same baseline.
  void skip_to(Slot slot) { next_ = slot + 1; }

 private:
  void write_change(Slot slot, std::int64_t baseline_age, BitWriter& out);

  Slot next_;
  std::int64_t age_ = 0;
};

/// Reads a layer's records into its range of `frame`, and returns that range. Fails `in` for bad bits;
/// returns nothing for those, and when a baseline is not in `past`.
[[nodiscard]] std::optional<SlotRange> read_records(const Slots& slots, Tick tick, const History& past,
                                                    std::span<Code> frame, BitReader& in);

}  // namespace tb
