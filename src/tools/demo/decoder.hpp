#pragma once

#include "tools/demo/records.hpp"

namespace tb::demo {

/// Reads the records of a chunk of play. Whatever the bytes are, every seat, slot, type, code and time that
/// it gives is within its bounds.
class Decoder {
 public:
  /// `schemas` must outlive it.
  explicit Decoder(const Schemas& schemas) : schemas_(schemas), context_(schemas) {}

  /// The bytes must last until the next chunk.
  void begin(Bytes chunk);
  /// Nothing at the chunk's end, or after a failure. The record lasts until the next call.
  [[nodiscard]] std::optional<Record> next();
  [[nodiscard]] bool failed() const { return in_.failed(); }

 private:
  Record read(Tag tag);
  SeatRecord read_seat();
  PredictedStateRecord read_predicted_state();
  CommandRecord read_command();
  EventRecord read_event();
  SnapshotStateRecord read_snapshot_state();
  SleepersRecord read_sleepers();
  /// Reads the records that have changed into the context's snapshot state.
  void read_records();
  PacketRecord read_packet();

  ClientId read_client_or_nobody();
  ClientId read_client();
  Tick read_tick(Tick from);
  Item read_item(const std::vector<Type>& types);
  void update(ViewStamp& stamp);
  void update(std::vector<Entry>& entries);
  /// Reads changes to `codes`. `sanitize(index, code)` brings each changed one within its range.
  template <class Sanitize>
  void update(std::span<Code> codes, Sanitize sanitize);
  [[nodiscard]] Codes read_own_pose(std::span<Code> as_stored);

  const Schemas& schemas_;
  Context context_;
  NumberReader in_;
  std::vector<Code> own_pose_;
  std::vector<Code> item_;
};

}  // namespace tb::demo
