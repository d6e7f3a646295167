#pragma once

#include "tools/demo/records.hpp"

namespace tb::demo {

/// Turns records into the bytes of a chunk of play.
class Encoder {
 public:
  /// `schemas` must outlive it.
  explicit Encoder(const Schemas& schemas) : schemas_(schemas), context_(schemas) {}

  void add(const SeatRecord& record);
  void add(const TuningRecord& record);
  void add(const PredictedStateRecord& record);
  void add(const CommandRecord& record);
  void add(const EventRecord& record);
  void add(const EffectRecord& record);
  void add(const MessageRecord& record);
  /// `slots` says where the records lie in its codes, if not as in the schemas.
  void add(const SnapshotStateRecord& record, const Slots* slots = nullptr);
  void add(const TimeScaleRecord& record);
  void add(const SleepersRecord& record);
  /// Adds a SleepersRecord for each version after `since`. With none, it starts from the oldest version kept,
  /// whole. Records that `is_allowed` refuses are left out.
  void add_sleepers(ClientId client, const Sleepers& sleepers, std::optional<Sleepers::Version> since,
                    const std::function<bool(Slot, Codes)>& is_allowed = {});
  void add(const PacketRecord& record);

  [[nodiscard]] std::size_t size() { return out_.bytes().size(); }
  /// Begins the next chunk, which owes nothing to this one.
  [[nodiscard]] Buffer take();

 private:
  void write(Tag tag) { out_.number(static_cast<std::uint64_t>(tag)); }
  void write(ClientId client) { out_.number(client ? client.seat + 1U : 0); }
  void write(const ViewStamp& before, const ViewStamp& stamp);
  void write(const std::vector<Type>& types, const Item& item);
  template <class RecordOf>
  void write_records(Entries entries, RecordOf record_of);
  template <class RecordOf>
  void write_sleepers(const SleepersRecord& record, RecordOf record_of);
  void write_changes(Codes before, Codes codes);
  /// These two bring `before` up to date.
  void update(std::span<Code> before, Codes codes);
  void update(std::vector<Entry>& before, Entries entries);

  const Schemas& schemas_;
  Context context_;
  NumberWriter out_;
};

}  // namespace tb::demo
