#pragma once

#include "base/bits.hpp"
#include "sim/step/tracer.hpp"

// A server cannot know what its clients drew or predicted. So while it writes a demo, they report each shot
// and each correction. The reports go only into the demo, and the match takes nothing from them.

namespace tb {

void write_shot_report(const Tracer::Cast& cast, BitWriter& out);
void write_correction_report(const Tracer::Difference& difference, BitWriter& out);

/// Checks one client's reports, each after its kind, and passes them on. `now` is the server's tick.
class ReportReader {
 public:
  ReportReader(const Slots& slots, ClientId client, Tick now, TickRate rate)
      : slots_(slots), client_(client), now_(now), rate_(rate) {}

  /// These return false if the report is malformed.
  [[nodiscard]] bool read_shot(BitReader& in, Tracer& tracer) const;
  [[nodiscard]] bool read_correction(BitReader& in, Tracer& tracer) const;

 private:
  [[nodiscard]] bool is_recent(Tick tick) const;
  [[nodiscard]] bool has_slot(EntityId entity) const { return slot_of(entity) < slots_.count(); }

  const Slots& slots_;
  ClientId client_;
  Tick now_;
  TickRate rate_;
};

}  // namespace tb
