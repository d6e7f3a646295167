#pragma once

#include "server/session/sessions.hpp"

namespace tb {

/// Takes every client through the stages of a snapshot: one client after another, or shared among
/// `ServerConfig::tasks`, apart from stages that cannot be. The datagrams and their order are the same either
/// way.
class SnapshotPhase {
 public:
  /// The references must outlive it.
  SnapshotPhase(const ServerConfig& config, const SessionParameters& params, Sessions& sessions,
                ReplicationWriter& replication);

  /// `live` lists the entities of `tick`. `server` is only passed on to the game.
  void run(Server& server, Tick tick, Entries live);

 private:
  void run_in_turn(Server& server);
  void run_in_tasks(Server& server);
  void run_task(std::size_t task, Server& server);
  /// Returns one of `peers`, and prefetches what the next few will need.
  [[nodiscard]] Peer& peer_at(std::span<Peer* const> peers, std::size_t index) const;
  /// Selects what the peer is to be sent. Returns nothing unless it is playing.
  [[nodiscard]] std::optional<Recipient> prepare(std::size_t task, Server& server, Peer& peer);

  const ServerConfig& config_;
  const SessionParameters& params_;
  Sessions& sessions_;
  const Roster& roster_;
  ReplicationWriter& replication_;

  /// One peer's way through the tasks.
  struct Job {
    std::optional<Recipient> recipient;
    std::size_t task = 0;
    std::size_t first_datagram = 0, end_datagram = 0;  ///< In its task's queue.
  };
  Vector<Job> jobs_;
  Vector<Owned<SendQueue>> task_queues_;
};

}  // namespace tb
