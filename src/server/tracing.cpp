// What a server tells a recorder about itself, beyond the match.

#include "server/server_impl.hpp"

namespace tb {

ReplayObservers& Tracer::observers_of(Server& server) { return server.impl_->observers; }

std::vector<Vec3> Server::Impl::level_triangles() const { return game.level_triangles(); }

std::vector<TracedLink> Server::Impl::links() const {
  std::vector<TracedLink> all;
  for (const Peer* peer : sessions.roster().peers()) {
    if (peer->player() == nullptr) continue;
    const ClientInfo info = peer->info(sessions.now());
    all.push_back({simulation.tick(), info.id, info.link.round_trip, info.view_age, info.link.loss_out,
                   info.link.loss_in, info.commands.corrections});
  }
  return all;
}

std::vector<std::uint64_t> Server::Impl::traffic_counts() {
  std::vector<std::uint64_t> counts = replication.count_traffic();
  counts[FieldMeter::sent] = sessions.send_queue().traffic().bytes_sent;
  counts[FieldMeter::received] = sessions.send_queue().traffic().bytes_received;
  return counts;
}

TracedTraffic Server::Impl::traffic(std::span<const std::uint64_t> counts) const {
  return FieldMeter(registry).traffic(counts);
}

}  // namespace tb
