#pragma once

#include "protocol/snapshot/fragments.hpp"
#include "server/replication/client_baselines.hpp"
#include "server/replication/model_versions.hpp"

namespace tb {

/// One client's snapshot, between being encoded and being sent. It writes the start of each packet, and an
/// encoder adds the entities. Each task has one, and uses it for each client in turn.
class OutgoingSnapshot {
 public:
  /// Everything about the snapshot but its entities.
  struct Plan {
    Tick tick;
    Epoch epoch{};
    ModelVersion model_version = 0;
    CurvedFieldSet curved_fields = 0;
    PacketId first_packet = 0;
    const ClientBaselines* baselines = nullptr;
    Baseline baseline;              ///< Entities with another baseline have to name it.
    std::optional<CommandAck> ack;  ///< If set, the first packet carries it and the predicted state.
    Codes predicted_state, server_fields;
    bool is_baseline = false;
  };

  struct Packet {
    std::array<std::uint8_t, Fragment::most * Fragment::full_size> payload;
    std::size_t size;
    bool is_fragmented;
    SlotRange range;
    Entries entries;
  };

  /// A packet whose header has been written.
  struct Draft {
    BitWriter out;
    Entries list_baseline;  ///< The earlier entity list that this packet's list is coded against.
  };

  /// The references must outlive it.
  OutgoingSnapshot(const Slots& slots, const SessionParameters& params, const ModelVersions& models,
                   Coders& coders);

  /// Discards the previous snapshot's packets, and returns the plan for the caller to fill in.
  [[nodiscard]] Plan& reset() {
    count_ = datagrams_ = 0;
    return plan_;
  }
  /// Starts the next packet. A draft that is not passed to `add_packet` is dropped.
  [[nodiscard]] Draft draft_packet();
  /// `entries` must last until the snapshot has been sent.
  void add_packet(const Draft& draft, SlotRange range, Entries entries);

  /// Calls `visit(kind, past, record)` for each record of the predicted state that the snapshot carries.
  template <class Visit>
  void for_each_predicted_record(Visit visit) const {
    if (!plan_.ack) return;
    const BaselineStates& past = plan_.baselines->predicted_baseline();
    for (const Slots::OwnSlot& own : slots_->own()) {
      if (!vacant_stay_so_ || !was_vacant(past.at(own.offset)))
        visit(kind_for(own.type, Reader::owner), past.at(own.offset), &plan_.predicted_state[own.offset]);
    }
  }

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] SlotRange all_slots() const { return {0, slots_->count()}; }
  [[nodiscard]] std::size_t most_packets() const { return packets_.size(); }
  [[nodiscard]] std::span<const Packet> packets() const { return std::span(packets_).first(count_); }

 private:
  [[nodiscard]] Draft write_header(std::size_t room);
  void write_predicted_state(BitWriter& out);

  const Slots* slots_;
  const ModelVersions* models_;
  Coders* coders_;
  Plan plan_;
  bool vacant_stay_so_ = false;  ///< Every own slot that was vacant in the baseline still is.
  Vector<Packet> packets_;
  std::size_t count_ = 0, datagrams_ = 0;
};

}  // namespace tb
