#pragma once

#include <map>
#include <tickback/master.hpp>

#include "hosting/query/limiter.hpp"
#include "hosting/query/wire.hpp"
#include "net/udp/nat_wire.hpp"

namespace tb::query {

/// The part of a master that introduces clients to servers, and relays between those that cannot reach each
/// other. It sends only to addresses that have answered a challenge, and only what their partner has sent.
class Relay {
 public:
  /// The references must outlive it.
  Relay(const MasterConfig& config, Outbox& outbox, Master::Stats& stats)
      : config_(config), outbox_(outbox), stats_(stats), hash_(config.entropy) {}

  /// Takes a client's request for a listed server, which gave the master `token`.
  void introduce(Time now, const Address& client, const nat::Signal& request, std::uint64_t token);
  /// Whether a packet is from the client or the server of its route, and so which filters apply. Nothing if
  /// it is from neither.
  [[nodiscard]] std::optional<FilterSide> side_of(const Address& from, const nat::Relayed& relayed) const;
  /// For a packet that `side_of` has placed.
  void forward(Time now, FilterSide from, const nat::Relayed& relayed);
  /// Forgets the routes that have fallen silent.
  void sweep(Time now);

  [[nodiscard]] int relayed_count() const { return relayed_count_; }

 private:
  struct End {
    Address address;
    Time heard_at;
    Bucket sent = {};
  };

  struct Route {
    End client, server;
    bool is_relaying = false;
  };

  /// How many routes the clients of one network have.
  struct Share {
    int routes = 0, relaying = 0;
  };

  [[nodiscard]] nat::RouteId route_for(const Address& client, const Address& server, Time time) const;
  [[nodiscard]] bool open(Time now, const Address& client, const nat::Signal& request);
  [[nodiscard]] bool start_relaying(Route& route);

  const MasterConfig& config_;
  Outbox& outbox_;
  Master::Stats& stats_;
  AddressHash hash_;
  std::map<nat::RouteId, Route> routes_;
  std::map<Address, Share, AddressOrder> shares_;
  int relayed_count_ = 0;
};

}  // namespace tb::query
