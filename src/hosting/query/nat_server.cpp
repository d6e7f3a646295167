#include "hosting/query/nat_server.hpp"

#include <algorithm>

namespace tb::query {
namespace {

constexpr std::size_t most_known_routes = 4096;
/// After the last packet in either direction.
constexpr Duration known_route_lifetime = 30s;

enum class Reach : std::uint8_t { machine, site, internet };

Reach reach_of(const Address& address) {
  if (is_loopback(address)) return Reach::machine;
  const int prefix = address.host[0] << 8 | address.host[1];
  const auto within = [&](int network, int bits) { return prefix >> (16 - bits) == network >> (16 - bits); };
  // 10/8, 172.16/12, 192.168/16, 169.254/16 and 100.64/10; and fc00::/7 and fe80::/10.
  const bool is_private = address.family == Address::Family::ipv4
                              ? within(0x0A00, 8) || within(0xAC10, 12) || within(0xC0A8, 16) ||
                                    within(0xA9FE, 16) || within(0x6440, 10)
                              : within(0xFC00, 7) || within(0xFE80, 10);
  return is_private ? Reach::site : Reach::internet;
}

}  // namespace

void NatServer::receive(Time now, const Address& from, Bytes datagram) {
  if (!nat::is_marked(datagram)) {
    relayed_.erase(from);
    return inner_.receive(now, from, datagram);
  }
  if (!is_master_(from)) return;
  if (const std::optional<nat::Relayed> relayed = nat::Relayed::read(datagram))
    return take_relayed(now, from, *relayed);
  const std::optional<nat::Signal> signal = nat::Signal::read(datagram);
  if (signal && signal->kind == nat::Signal::Kind::introduction && signal->secret == token_)
    take_introduction(now, from, *signal);
}

void NatServer::take_introduction(Time now, const Address& master, const nat::Signal& signal) {
  // A master elsewhere must not aim this machine at its neighbours, or pass a stranger off as one of them.
  if (!is_unicast(signal.address) || reach_of(signal.address) < reach_of(master)) return;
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
