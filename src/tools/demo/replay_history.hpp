#pragma once

#include <map>

#include "protocol/snapshot/slot_remap.hpp"
#include "sim/step/item_lists.hpp"
#include "sim/view/rewinder.hpp"
#include "tools/demo/adapter.hpp"
#include "tools/demo/roster.hpp"

namespace tb::demo {

/// What the server kept of one client's part in one level.
struct ClientHistory {
  ClientHistory(const Slots& slots, const SessionParameters& params)
      : sent(slots.count(), params.history_ticks()),
        own(params.predicted_history_ticks() + 2, slots.predicted_size()),
        own_poses(2, slots.predicted_size()) {}

  SnapshotLog sent;
  History own;
  History own_poses;  ///< Of the last two commands, if they had any.

  // For the limit on memory: the entries of the packets since a tick, and the most that such a span has had.
  Tick counted_since;
  std::size_t entries = 0, most_entries = 0;
};

/// The server's history and logs as they stood at the last record, built again. Views are posed from them
/// by the same calls as in the match.
class ReplayHistory {
 public:
  /// `adapter` must outlive it.
  ReplayHistory(Adapter& adapter, bool is_clip);

  /// Forgets all but the tunings, and from now on keeps the history of one client, or else of all.
  void restart(std::optional<ClientId> only);
  void apply(const Record& record);

  [[nodiscard]] const History& snapshots() const { return snapshots_; }
  [[nodiscard]] const Tunings& tunings() const { return tunings_; }
  [[nodiscard]] const Roster& roster() const { return roster_; }
  /// The tick of the last snapshot state.
  [[nodiscard]] std::optional<Tick> recorded() const { return recorded_; }
  /// Whether the predicted state that a command starts from is there. All that takes a command needs that.
  [[nodiscard]] bool can_run(const CommandRecord& command) const;
  [[nodiscard]] Codes start_of(const CommandRecord& command) const {
    return clients_[command.client.seat]->own.find(command.due - 1);
  }
  /// Whether all that its view draws from was recorded.
  [[nodiscard]] bool is_whole(const CommandRecord& command) const;

  /// As the server posed the step of `command` for the stamp of `ruled`, which is that command or the one
  /// before.
  void pose_as_tested(const CommandRecord& command, const CommandRecord& ruled,
                      Interpolator& interpolator) const;
  /// As the client drew it, whatever the server then tested.
  void pose_as_drawn(const CommandRecord& command, Interpolator& interpolator) const;
  /// For `Step::history`.
  void pose_history(const CommandRecord& command, Tick tick, Interpolator& interpolator) const;
  /// With no viewer.
  void pose_truth(Moment time, Interpolator& interpolator) const;

 private:
  [[nodiscard]] ClientHistory* history_of(ClientId client);
  [[nodiscard]] Rewinder::Shooter shooter_of(const CommandRecord& command) const;
  void add(const TuningRecord& record);
  void add(const SnapshotStateRecord& record);
  void add(const PacketRecord& record);
  void add(const SleepersRecord& record);
  /// With no client, the server's own.
  [[nodiscard]] Sleepers& sleepers_of(ClientId client);

  Adapter& adapter_;
  bool is_clip_;
  std::optional<ClientId> only_;
  SlotRemap remap_;
  std::map<ClientId, Sleepers> sleepers_;
  History snapshots_;
  SnapshotLog ticks_;
  Rewinder rewinder_;
  std::optional<Tick> first_recorded_, recorded_;
  Tunings tunings_;
  Roster roster_;
  std::vector<std::unique_ptr<ClientHistory>> clients_;  ///< By seat.
  std::size_t entries_held_ = 0;
};

/// The messages of one frame, up to a limit.
class Inbox {
 public:
  explicit Inbox(Adapter& adapter) : adapter_(adapter), lists_(adapter.registry().messages, 0) {}

  void add(const MessageRecord& record);
  void clear();
  [[nodiscard]] RawRows<ClientId> rows(TypeKey key) { return lists_.rows(key); }

 private:
  Adapter& adapter_;
  Lists<ClientId> lists_;
  std::size_t bytes_ = 0;
};

}  // namespace tb::demo
