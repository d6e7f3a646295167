#include <algorithm>
#include <random>
#include <tickback/udp.hpp>
#include <utility>
#include <vector>

#include "net/udp/address_race.hpp"
#include "net/udp/nat_client.hpp"

namespace tb {

/// As an endpoint, it stands between the sockets and the client for the length of one `receive`.
struct ClientSocket::Impl final : Endpoint {
  struct Path {
    Address peer;
    UdpSocket socket;
    std::optional<nat::NatClient> nat = std::nullopt;  ///< If its socket can reach the master.
  };

  void receive(Time at, const Address& from, Bytes datagram) override {
    if (!reading->nat) return deliver(at, from, datagram);
    if (const std::optional<Bytes> packet = reading->nat->receive(at, from, datagram))
      deliver(at, reading->peer, *packet);
  }
  std::span<const Datagram> drain() override { return {}; }

  void deliver(Time at, const Address& from, Bytes datagram) {
    // An address that lost the race must not pass for the winner, so it goes by no address at all.
    const Address stranger = from == server ? Address{} : from;
    client->receive(at, race.accept_answer(from) ? server : stranger, datagram);
  }

  void add_path(const Address& peer, UdpSocket socket) {
    Path& path = paths.emplace_back(Path{peer, std::move(socket)});
    const auto master = std::ranges::find_if(masters, [&](const Address& one) {
      return one.family == peer.family && is_loopback(one) == is_loopback(peer);
    });
    if (master == masters.end()) return;
    std::random_device entropy;
    path.nat.emplace(peer, *master, std::uniform_int_distribution<std::uint64_t>()(entropy));
  }

  /// An address that this machine can open no socket for is left out, and stays silent.
  void open_next_path() {
    if (!race.start_next(now) || race.started().size() == 1) return;
    const Address& peer = race.started().back();
    if (Result<UdpSocket> socket = UdpSocket::bind_to_reach(peer)) add_path(peer, std::move(*socket));
  }

  Address server;
  std::vector<Address> masters;
  udp::AddressRace race;
  std::vector<Path> paths;  ///< The first is opened with the socket, and the others in their turn.
  Endpoint* client = nullptr;
  Path* reading = nullptr;
  Time now{};
};

Result<ClientSocket> ClientSocket::open(std::vector<Address> addresses) {
  return open_with_master(std::move(addresses), {});
}

Result<ClientSocket> ClientSocket::open_with_master(std::vector<Address> addresses,
                                                    std::vector<Address> master) {
  if (addresses.empty()) return fail("a client's socket needs an address of its server");
  Result<UdpSocket> socket = UdpSocket::bind_to_reach(addresses.front());
  while (!socket && addresses.size() > 1) {
    addresses.erase(addresses.begin());
    socket = UdpSocket::bind_to_reach(addresses.front());
  }
  if (!socket) return fail(socket.error());

  auto impl = std::make_unique<Impl>();
  impl->server = addresses.front();
  impl->masters = std::move(master);
  impl->add_path(impl->server, std::move(*socket));
  impl->race = udp::AddressRace(std::move(addresses));
  return ClientSocket(std::move(impl));
}

ClientSocket::ClientSocket(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
ClientSocket::ClientSocket(ClientSocket&& other) noexcept = default;
ClientSocket& ClientSocket::operator=(ClientSocket&& other) noexcept = default;
ClientSocket::~ClientSocket() = default;

const Address& ClientSocket::server() const { return impl_->server; }

bool ClientSocket::is_relayed() const {
  return std::ranges::any_of(impl_->paths,
                             [](const Impl::Path& path) { return path.nat && path.nat->is_relayed(); });
}

std::size_t ClientSocket::receive(Time now, Endpoint& to) {
  Impl& self = *impl_;
  self.now = now;
  self.client = &to;
  std::size_t count = 0;
  for (Impl::Path& path : self.paths) {
    self.reading = &path;
    count += path.socket.receive(now, self);
  }
  if (self.paths.size() > 1)
    std::erase_if(self.paths, [&](const Impl::Path& path) { return !self.race.has_started(path.peer); });
  return count;
}

void ClientSocket::send(std::span<const Datagram> datagrams) {
  for (Datagram datagram : datagrams) {
    if (datagram.peer != impl_->server) continue;
    impl_->open_next_path();
    for (Impl::Path& path : impl_->paths) {
      datagram.peer = path.peer;
      path.socket.send(std::array{path.nat ? path.nat->wrap(impl_->now, datagram) : datagram});
    }
  }
  for (Impl::Path& path : impl_->paths) {
    if (const std::optional<Datagram> request = path.nat ? path.nat->poll_request(impl_->now) : std::nullopt)
      path.socket.send({&*request, 1});
  }
}

}  // namespace tb
