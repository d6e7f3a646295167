#include <tickback/udp.hpp>
#include <utility>

#include "udp/native.hpp"

namespace tb {

static_assert(UdpSocket::receive_limit % native::batch_size == 0);

Result<UdpSocket> UdpSocket::bind(const Address& address) {
  if (address.family == Address::Family::local) return fail("a UDP socket needs an IPv4 or IPv6 address");

  native::start_network();
  SocketAddress name = to_socket_address(address, address.family);
  UdpSocket opened(native::open(name), address.family);
  if (opened.handle_ == native::no_handle || !native::bind(opened.handle_, name)) {
    const std::string cause = native::last_failure();
    return fail("cannot bind UDP " + to_string(address) + ": " + cause, Error::Kind::system);
  }
  opened.address_ = to_address(name);
  return opened;
}

Result<UdpSocket> UdpSocket::bind_to_reach(const Address& server) {
  constexpr decltype(Address::host) ipv4_loopback{127, 0, 0, 1};
  constexpr decltype(Address::host) ipv6_loopback{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};

  Address own{.family = server.family};
  if (server.family == Address::Family::ipv4 && server.host[0] == ipv4_loopback[0]) own.host = ipv4_loopback;
  if (server.family == Address::Family::ipv6 && server.host == ipv6_loopback) own.host = ipv6_loopback;
  return bind(own);
}

UdpSocket::UdpSocket(UdpSocket&& other) noexcept
    : handle_(std::exchange(other.handle_, native::no_handle)),
      family_(other.family_),
      address_(other.address_),
      stats_(other.stats_) {}

UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept {
  UdpSocket taken(std::move(other));
  std::swap(handle_, taken.handle_);
  family_ = taken.family_;
  address_ = taken.address_;
  stats_ = taken.stats_;
  return *this;
}

UdpSocket::~UdpSocket() {
  if (handle_ != native::no_handle) native::close(handle_);
}

std::size_t UdpSocket::receive(Time now, Endpoint& to) {
  std::size_t total = 0;
  while (total < receive_limit) {
    const std::size_t count = native::receive_batch(handle_, now, to);
    total += count;
    if (count < native::batch_size) break;
  }
  stats_.received += total;
  return total;
}

void UdpSocket::send(std::span<const Datagram> datagrams) {
  native::send(handle_, family_, datagrams, stats_);
}

}  // namespace tb
