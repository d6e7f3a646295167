#include "hosting/query/nat_server.hpp"

#include <algorithm>

namespace tb::query {
namespace {

constexpr std::size_t most_known_routes = 4096;
/// After the last packet in either direction.
constexpr Duration known_route_lifetime = 30s;

}  // namespace

void NatServer::receive(Time now, const Address& from, Bytes datagram) {
  if (!nat::is_marked(datagram)) {
    relayed_.erase(from);
    return inner_.receive(now, from, datagram);
  }
  if (std::ranges::find(masters_, from) == masters_.end()) return;
  if (const std::optional<nat::Relayed> relayed = nat::Relayed::read(datagram))
    return take_relayed(now, from, *relayed);
  const std::optional<nat::Signal> signal = nat::Signal::read(datagram);
  if (signal && signal->kind == nat::Signal::Kind::introduction && signal->secret == token_)
    take_introduction(now, from, *signal);
}

void NatServer::take_introduction(Time now, const Address& master, const nat::Signal& signal) {
  // A master elsewhere must not aim this machine at its own services.
  if (!is_unicast(signal.address) || (is_loopback(signal.address) && !is_loopback(master))) return;
  if (outbox_.crowded() || (routes_.size() == most_known_routes && !routes_.contains(signal.route))) return;
  Address client = signal.address;
  if (client.family == master.family) client.reply_from = master.reply_from;
  routes_.try_emplace(signal.route, Route{master, client, {}}).first->second.expires =
      now + known_route_lifetime;
  outbox_.post(nat::Signal{nat::Signal::Kind::punch, 0, signal.route}.to(client));
}

void NatServer::take_relayed(Time now, const Address& master, const nat::Relayed& relayed) {
  const auto found = routes_.find(relayed.route);
  if (found == routes_.end() || found->second.master != master) return;
  Route& route = found->second;
  route.expires = now + known_route_lifetime;
  relayed_[route.client] = relayed.route;
  inner_.receive(now, route.client, relayed.packet);
}

void NatServer::update(Time now) {
  now_ = now;
  if (now < sweep_at_) return;
  sweep_at_ = now + 1s;
  std::erase_if(routes_, [&](const auto& entry) { return entry.second.expires <= now; });
  std::erase_if(relayed_, [&](const auto& entry) { return !routes_.contains(entry.second); });
}

std::span<const Datagram> NatServer::drain() {
  // With nobody relayed, nothing is copied.
  if (relayed_.empty() && outbox_.empty()) return inner_.drain();
  for (const Datagram& datagram : inner_.drain()) {
    const auto found = relayed_.find(datagram.peer);
    if (found == relayed_.end() || datagram.size > max_packet_size) {
      outbox_.post(datagram);
      continue;
    }
    Route& route = routes_.at(found->second);
    route.expires = std::max(route.expires, now_ + known_route_lifetime);
    outbox_.post(nat::Relayed{found->second, datagram.bytes()}.to(route.master));
  }
  return outbox_.drain();
}

}  // namespace tb::query
