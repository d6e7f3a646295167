#pragma once

#include "net/channel/connection.hpp"
#include "protocol/compression/model_trainer.hpp"
#include "protocol/snapshot/snapshot_header.hpp"

namespace tb {

/// Trains the server's compression model, and sends its versions to clients. It keeps the initial version and
/// the two newest.
class ModelVersions {
 public:
  static constexpr std::size_t usual_backlog = 16'384;

  /// Tracks which versions one client has been sent.
  struct Subscription {
    /// A version that was sent. The client has it once every message numbered below `until` is acknowledged.
    struct Sent {
      ModelVersion version = 0;
      MessageNumber until = 0;
    };

    explicit Subscription(Memory memory) : backlog(memory) { backlog.reserve(usual_backlog); }

    Sent newest, before;
    Buffer backlog;  ///< Size-prefixed messages that wait for room. The last one completes `newest`.
  };

  /// `types` must outlive it.
  ModelVersions(std::span<const Type> types, TickRate rate, Memory memory);

  /// Call it after each snapshot. Now and then it makes a new version from the samples so far.
  void train(Tick tick);
  /// Queues the changes that a client lacks, and returns the newest version that it is known to have. Call it
  /// for every client between any two calls of `train`.
  [[nodiscard]] ModelVersion send_changes(Subscription& subscription, Connection& connection);

  /// `version` must be one that `send_changes` has returned since the last call of `train`.
  [[nodiscard]] const CompressionModel& model(ModelVersion version) const {
    return version == 0 ? first_ : version == version_ ? newest_ : before_;
  }
  /// Ask this for each record that one client is sent in a snapshot, and call `sample` if it returns true.
  [[nodiscard]] bool wants_sample(RecordKind kind) { return trainer_.wants_sample(kind); }
  void sample(RecordKind kind, const BaselineRecords& past, const Code* record) {
    trainer_.sample(kind, newest_, past, record);
  }

 private:
  Coders coders_;
  ModelTrainer trainer_;
  ModelVersion version_ = 0;
  CompressionModel first_{coders_}, before_{coders_}, newest_{coders_}, draft_{coders_};
  /// The last changes, as backlog messages.
  Buffer since_before_{coders_.memory()}, since_newest_{coders_.memory()};
};

}  // namespace tb
