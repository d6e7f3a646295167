#pragma once

#include "entity/store/sleepers.hpp"

namespace tb {

/// Encodes and decodes the changes in one `sleepers` message. Each is a slot and its new record, if it has
/// one. A record is a delta from the one before it in the message, since neighbouring slots tend to be alike.
class SleeperChangeCoder {
 public:
  /// `slots` must outlive it.
  explicit SleeperChangeCoder(const Slots& slots)
      : slots_(&slots), scalars_(slots.memory()), record_(slots.memory()) {}

  void begin_message() { last_slot_.reset(); }
  /// An empty record removes the slot. Returns false, and writes nothing, if the message has no room.
  [[nodiscard]] bool write(Slot slot, Codes record, BitWriter& out);
  void end_message(BitWriter& out) const { out.write_flag(false); }

  /// Puts a whole message's changes into the newest version of `sleepers`. Returns false if it is malformed.
  [[nodiscard]] bool read(BitReader& in, Sleepers& sleepers);

 private:
  /// Returns what the slot's record is a delta from.
  [[nodiscard]] Codes base_for(Slot slot) const;
  void note(Slot slot, Codes record);

  const Slots* slots_;
  std::optional<Slot> last_slot_;
  Vector<Code> scalars_;  ///< Those of the last slot, or none if it was removed.
  Vector<Code> record_;
};

}  // namespace tb
