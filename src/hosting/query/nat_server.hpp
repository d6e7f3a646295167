#pragma once

#include <functional>
#include <map>

#include "hosting/query/wire.hpp"
#include "net/udp/nat_wire.hpp"

namespace tb::query {

/// Lets clients reach a server that is behind NAT. When a master introduces one, it punches a hole for it,
/// and will take its packets from that master's relay. Either way the server sees the client's own address.
/// It does no I/O, and stands next to the socket.
class NatServer final : public Endpoint {
 public:
  /// `inner` must outlive it. The `Responder` gives `token` to the masters, and to nobody else.
  /// `is_master` says who may use it.
  NatServer(Endpoint& inner, std::uint64_t token, std::function<bool(const Address&)> is_master)
      : inner_(inner), token_(token), is_master_(std::move(is_master)) {}

  void receive(Time now, const Address& from, Bytes datagram) override;
  /// Forgets clients that have gone.
  void update(Time now);
  [[nodiscard]] std::span<const Datagram> drain() override;

  /// How many clients' packets go through a relay.
  [[nodiscard]] std::size_t relayed_count() const { return relayed_.size(); }

 private:
  struct Route {
    Address master, client;
    Time expires;
  };

  void take_introduction(Time now, const Address& master, const nat::Signal& signal);
  void take_relayed(Time now, const Address& master, const nat::Relayed& relayed);

  Endpoint& inner_;
  std::uint64_t token_;
  std::function<bool(const Address&)> is_master_;
  std::map<nat::RouteId, Route> routes_;
  /// The clients whose last packet came through a relay. A reply goes back the same way.
  std::map<Address, nat::RouteId, AddressOrder> relayed_;
  Time now_ = Time::min(), sweep_at_ = Time::min();
  Outbox outbox_;
};

}  // namespace tb::query
