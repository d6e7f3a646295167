#pragma once

#include <tickback/server.hpp>

#include "server/input/command_queue.hpp"
#include "server/input/lag_compensation_limits.hpp"
#include "server/replication/client_baselines.hpp"
#include "server/replication/priority_accumulator.hpp"
#include "server/replication/relevancy_set.hpp"
#include "server/replication/sleeper_sender.hpp"

namespace tb {

/// In bytes: about what the channel adds to a payload.
inline constexpr std::size_t packet_overhead = 30;

/// What replication remembers about one client, for the length of one level.
struct ClientReplication {
  ClientReplication(const Entities& entities, const SessionParameters& params)
      : relevancy(entities, params.max_clients),
        baselines(entities.slots(), params),
        priorities(entities.slots().count(), entities.slots().memory()),
        sleepers(entities.slots()) {}
  ClientReplication(const ClientReplication&) = delete;
  ClientReplication& operator=(const ClientReplication&) = delete;

  RelevancySet relevancy;
  ClientBaselines baselines;
  PriorityAccumulator priorities;
  SleeperSender sleepers;
  /// The share of a snapshot's packets that deltas may count on. It falls whenever they prove not to fit.
  double usable_share = 0.9;
  TokenBucket budget;  ///< It holds snapshots to `ServerConfig::bytes_per_second`.
  std::uint64_t events_skipped = 0;
  Tick acks_until;  ///< Up to this tick, every snapshot carries a command ack.

  struct Sent {
    PacketId first_packet;
    Baseline baseline;
  };
  std::optional<Sent> just_sent;  ///< Set from when a snapshot is sent until `ReplicationWriter::finish`.
};

/// One playing client, for the length of one snapshot.
struct Recipient {
  ClientId client;
  Connection& connection;
  ClientReplication& replication;
  ModelVersion model_version;
  bool is_disconnecting;  ///< If true, the client gets its last events and no snapshot.

  Codes predicted_state, server_fields;
  std::size_t predicted_size_in_use;
  Duration view_age;    ///< How old its last view was when the command ran.
  Duration view_ahead;  ///< How much later than the rest that view showed dead-reckoned entities.

  // The command ack is made from these.
  CommandQueue& commands;
  const CommandCounts& counts;
  LagCompensationLimits& limits;
  std::int64_t effects_run;

  /// How many bytes the budget and the link allow now. It is negative if earlier snapshots overspent.
  [[nodiscard]] double credit(Time now) const {
    return std::min(replication.budget.credit(), connection.pacer(now).payload_credit());
  }
};

}  // namespace tb
