#include "server/tick/snapshot_phase.hpp"

#include <tickback/random.hpp>

namespace tb {

SnapshotPhase::SnapshotPhase(const ServerConfig& config, const SessionParameters& params, Sessions& sessions,
                             ReplicationWriter& replication)
    : config_(config),
      params_(params),
      sessions_(sessions),
      roster_(sessions.roster()),
      replication_(replication),
      jobs_(config.hooks.memory),
      task_queues_(config.hooks.memory) {
  const std::size_t tasks = replication.task_count();
  if (tasks == 1) return;
  const auto clients = static_cast<std::size_t>(params.max_clients);
  jobs_.reserve(clients);
  while (task_queues_.size() < tasks)
    task_queues_.push_back(
        make_owned<SendQueue>(config.hooks.memory, 2 * clients / tasks, config.hooks.memory));
}

void SnapshotPhase::run(Server& server, Tick tick, Entries live) {
  const std::span<const ClientId> clients = roster_.clients();
  const std::uint64_t chance = Random(static_cast<std::uint64_t>(tick.number)).next();
  const ClientId sampled = clients.empty() ? ClientId{} : clients[chance % clients.size()];
  replication_.begin_snapshot(sessions_.now(), tick, sessions_.level().offer.epoch, live, sampled);
  task_queues_.empty() ? run_in_turn(server) : run_in_tasks(server);
  replication_.end_snapshot();
}

void SnapshotPhase::run_in_turn(Server& server) {
  for (std::size_t i = 0; i < roster_.peers().size(); ++i) {
    Peer& peer = peer_at(roster_.peers(), i);
    sessions_.send_queue().prefetch_room();
    if (const std::optional<Recipient> to = prepare(0, server, peer)) {
      replication_.send(0, *to, sessions_.send_queue());
      replication_.finish(server, *to);
    }
    sessions_.flush(peer);  // Flush while the peer's state is still in the cache.
  }
}

void SnapshotPhase::run_in_tasks(Server& server) {
  const std::span<Peer* const> peers = roster_.peers();
  jobs_.clear();
  for (std::size_t i = 0; i < peers.size(); ++i)
    jobs_.push_back(
        {replication_.selects_in_parallel() ? std::nullopt : prepare(0, server, peer_at(peers, i))});

  config_.tasks.run(static_cast<int>(task_queues_.size()),
                    [this, &server](int task) { run_task(static_cast<std::size_t>(task), server); });

  for (std::size_t i = 0; i < peers.size(); ++i) {
    const Job& job = jobs_[i];
    const std::span<const Datagram> datagrams = task_queues_[job.task]->waiting();
    for (std::size_t at = job.first_datagram; at < job.end_datagram; ++at)
      sessions_.send_queue().send(datagrams[at].peer, datagrams[at].bytes());
    if (replication_.finishes_in_parallel()) continue;
    Peer& peer = peer_at(peers, i);
    if (job.recipient) replication_.finish(server, *job.recipient);
    sessions_.flush(peer);
  }
}

void SnapshotPhase::run_task(std::size_t task, Server& server) {
  SendQueue& queue = *task_queues_[task];
  static_cast<void>(queue.drain());
  const auto first_of = [&](std::size_t one) { return jobs_.size() * one / task_queues_.size(); };
  // Prefetching reads a peer, so it must stop short of the next task's.
  const std::span<Peer* const> peers = roster_.peers().first(first_of(task + 1));
  for (std::size_t i = first_of(task); i < peers.size(); ++i) {
    Peer& peer = peer_at(peers, i);
    queue.prefetch_room();
    Job& job = jobs_[i];
    job.task = task;
    job.first_datagram = queue.waiting().size();
    if (replication_.selects_in_parallel()) {
      if (const std::optional<Recipient> to = prepare(task, server, peer)) job.recipient.emplace(*to);
    }
    if (job.recipient) replication_.send(task, *job.recipient, queue);
    if (replication_.finishes_in_parallel()) {
      if (job.recipient) replication_.finish(server, *job.recipient);
      sessions_.flush(peer, queue);
    }
    job.end_datagram = queue.waiting().size();
  }
}

Peer& SnapshotPhase::peer_at(std::span<Peer* const> peers, std::size_t index) const {
  return prefetching_peer_at(peers, index, false, &Player::prefetch_for_snapshot,
                             [&](Peer& next, const Player& player) {
                               next.connection().prefetch_queues();
                               player.server_fields.prefetch_newest();
                               replication_.prefetch(player.replication);
                             });
}

std::optional<Recipient> SnapshotPhase::prepare(std::size_t task, Server& server, Peer& peer) {
  // A client that is still loading is sent the compression model too, so that it has it in time.
  const ModelVersion version = replication_.models().send_changes(peer.model_subscription, peer.connection());
  Player* player = peer.player();
  if (player == nullptr) return std::nullopt;
  Recipient recipient{
      .client = peer.id(),
      .connection = peer.connection(),
      .replication = player->replication,
      .model_version = version,
      .is_disconnecting = peer.ending() != nullptr,
      .predicted_state = player->predicted_state,
      .server_fields = player->server_fields.newest(),
      .predicted_size_in_use = player->predicted_size_in_use,
      .view_age = player->view_age,
      .view_ahead = params_.rate.time_of(Moment{player->view ? player->view->stamp.ahead : 0}),
      .commands = player->commands,
      .counts = player->counts,
      .limits = player->limits,
      .effects_run = player->effects.run()};
  replication_.select(task, server, recipient);
  return recipient;
}

}  // namespace tb
