#include "hosting/query/relay.hpp"

#include <algorithm>

namespace tb::query {
namespace {

using Kind = nat::Signal::Kind;

/// A client's challenge is good in the period that it was made in, and the next.
constexpr Duration route_challenge_period = 2s;
constexpr std::size_t most_routes = 16384;
/// So that one household cannot take the whole relay.
constexpr int most_relayed_per_network = 8;
/// Nothing is relayed to an end that has been silent for this long, so either can stop the other's packets.
constexpr Duration longest_silence = 15s;
/// A client that is loading a level may be silent for long. After this, its partner cannot keep the route
/// alive.
constexpr Duration longest_absence = 2min;
/// What a repeated request costs of its client's rate, since each sends the server an introduction.
constexpr int request_cost = 20'000;

/// An IPv4 address, or the IPv6 /48 that a household's networks are cut from.
Address network_of(const Address& address) {
  Address network{address.family};
  std::copy_n(address.host.begin(), 6, network.host.begin());
  return network;
}

}  // namespace

nat::RouteId Relay::route_for(const Address& client, const Address& server, Time time) const {
  const std::uint64_t salt = hash_(server, time.time_since_epoch() / route_challenge_period);
  return nat::RouteId{hash_(client, static_cast<std::int64_t>(salt))};
}

void Relay::introduce(Time now, const Address& client, const nat::Signal& request, std::uint64_t token) {
  const Address& server = request.address;
  const auto known = routes_.find(request.route);
  const bool is_known = known != routes_.end() && known->second.client.address == client &&
                        known->second.server.address == server;
  if (!is_known && request.route != route_for(client, server, now) &&
      request.route != route_for(client, server, now - route_challenge_period))
    return outbox_.post(
        nat::Signal{Kind::challenge, request.secret, route_for(client, server, now)}.to(client));
  if (!is_known && !open(now, client, request)) return;

  Route& route = routes_.at(request.route);
  if (!route.client.sent.has_any(now, config_.relayed_bytes)) {
    ++stats_.dropped_busy;
    return;
  }
  route.client.sent.spend(now, config_.relayed_bytes, request_cost);
  route.client.heard_at = now;
  outbox_.post(nat::Signal{Kind::introduction, token, request.route, client}.to(route.server.address));
  outbox_.post(nat::Signal{Kind::introduced, request.secret, request.route}.to(client));
}

bool Relay::open(Time now, const Address& client, const nat::Signal& request) {
  const auto share = shares_.find(network_of(client));
  if (routes_.size() == most_routes || routes_.contains(request.route) ||
      (share != shares_.end() && share->second.routes >= config_.max_per_address)) {
    ++stats_.dropped_busy;
    return false;
  }
  ++shares_[network_of(client)].routes;
  ++stats_.introductions;
  routes_[request.route] = {{client, now}, {request.address, now}};
  return true;
}

std::optional<FilterSide> Relay::side_of(const Address& from, const nat::Relayed& relayed) const {
  const auto found = routes_.find(relayed.route);
  if (found == routes_.end()) return std::nullopt;
  if (from == found->second.client.address) return FilterSide::clients;
  return from == found->second.server.address ? std::optional(FilterSide::servers) : std::nullopt;
}

void Relay::forward(Time now, FilterSide from, const nat::Relayed& relayed) {
  Route& route = routes_.at(relayed.route);
  const bool is_clients = from == FilterSide::clients;
  End& sender = is_clients ? route.client : route.server;
  const End& receiver = is_clients ? route.server : route.client;
  // Only the client can choose the relay.
  if (!route.is_relaying && !(is_clients && start_relaying(route))) {
    ++stats_.relay_refused;
    return;
  }
  sender.heard_at = now;
  if (now > receiver.heard_at + longest_silence || !sender.sent.has_any(now, config_.relayed_bytes)) {
    ++stats_.dropped_busy;
    return;
  }
  const Datagram datagram = relayed.to(receiver.address);
  sender.sent.spend(now, config_.relayed_bytes, static_cast<std::int64_t>(datagram.size));
  stats_.bytes_relayed += datagram.size;
  outbox_.post(datagram);
}

bool Relay::start_relaying(Route& route) {
  Share& share = shares_.at(network_of(route.client.address));
  if (relayed_count_ >= config_.max_relayed || share.relaying >= most_relayed_per_network) return false;
  ++share.relaying;
  ++relayed_count_;
  return route.is_relaying = true;
}

void Relay::sweep(Time now) {
  std::erase_if(routes_, [&](const auto& entry) {
    const Route& route = entry.second;
    const auto [earlier, later] = std::minmax(route.client.heard_at, route.server.heard_at);
    if (now <= later + longest_silence && now <= earlier + longest_absence) return false;
    const auto share = shares_.find(network_of(route.client.address));
    share->second.relaying -= route.is_relaying ? 1 : 0;
    relayed_count_ -= route.is_relaying ? 1 : 0;
    if (--share->second.routes == 0) shares_.erase(share);
    return true;
  });
}

}  // namespace tb::query
