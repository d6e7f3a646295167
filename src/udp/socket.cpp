#include <unistd.h>

#include <array>
#include <cassert>
#include <cerrno>
#include <system_error>
#include <tickback/udp.hpp>
#include <utility>

#include "udp/socket_address.hpp"

namespace tb {
namespace {

constexpr std::size_t batch_size = 32;
static_assert(UdpSocket::receive_limit % batch_size == 0);

/// Holds a tick's traffic for hundreds of players. The kernel caps it at net.core.rmem_max and wmem_max, and
/// spends memory only on what is queued.
constexpr int kernel_buffer_size = 4 << 20;

/// The arguments of one recvmmsg or sendmmsg. Only the entries that are set up are initialised.
struct Batch {
  std::array<mmsghdr, batch_size> headers;
  std::array<iovec, batch_size> payloads;
  std::array<SocketAddress, batch_size> peers;

  void set_up(std::size_t index, Bytes payload, socklen_t peer_size) {
    // Both calls take an iovec, so it cannot point to const.
    payloads[index] = {const_cast<std::uint8_t*>(payload.data()), payload.size()};
    headers[index] = {};
    msghdr& header = headers[index].msg_hdr;
    header.msg_name = &peers[index];
    header.msg_namelen = peer_size;
    header.msg_iov = &payloads[index];
    header.msg_iovlen = 1;
  }
};

std::size_t receive_batch(int descriptor, Time now, Endpoint& to) {
  // The spare byte shows that a datagram was too long.
  std::array<std::array<std::uint8_t, max_datagram_size + 1>, batch_size> buffers;
  Batch batch;
  for (std::size_t i = 0; i < batch_size; ++i) batch.set_up(i, buffers[i], sizeof(SocketAddress));

  const int result = recvmmsg(descriptor, batch.headers.data(), batch_size, 0, nullptr);
  const std::size_t count = result > 0 ? static_cast<std::size_t>(result) : 0;
  for (std::size_t i = 0; i < count; ++i) {
    to.receive(now, to_address(batch.peers[i]), {buffers[i].data(), batch.headers[i].msg_len});
  }
  return count;
}

void send_batch(int descriptor, std::span<mmsghdr> waiting, UdpSocket::Stats& stats) {
  // sendmmsg stops at the first datagram that fails, and reports a failure only if that is the first of all.
  while (!waiting.empty()) {
    const int sent = sendmmsg(descriptor, waiting.data(), static_cast<unsigned>(waiting.size()), 0);
    const std::size_t done = sent > 0 ? static_cast<std::size_t>(sent) : 1;
    (sent > 0 ? stats.sent : stats.send_failures) += done;
    waiting = waiting.subspan(done);
  }
}

bool set_option(int descriptor, int level, int name, int value) {
  return setsockopt(descriptor, level, name, &value, sizeof value) == 0;
}

bool configure(int descriptor, Address::Family family) {
  return set_option(descriptor, SOL_SOCKET, SO_RCVBUF, kernel_buffer_size) &&
         set_option(descriptor, SOL_SOCKET, SO_SNDBUF, kernel_buffer_size) &&
         (family == Address::Family::ipv4 || set_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0));
}

tl::unexpected<Error> bind_failure(const Address& address, int error) {
  const std::string cause =
      error == EADDRINUSE ? "the port is already in use" : std::generic_category().message(error);
  return fail("cannot bind UDP " + to_string(address) + ": " + cause, Error::Kind::system);
}

}  // namespace

Result<UdpSocket> UdpSocket::bind(const Address& address) {
  if (address.family == Address::Family::local) return fail("a UDP socket needs an IPv4 or IPv6 address");

  SocketAddress name = to_socket_address(address, address.family);
  const int descriptor = socket(name.any.sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0) return bind_failure(address, errno);

  UdpSocket opened(descriptor, address.family);
  socklen_t size = name.size();
  if (!configure(descriptor, address.family) || ::bind(descriptor, &name.any, size) != 0 ||
      getsockname(descriptor, &name.any, &size) != 0) {
    return bind_failure(address, errno);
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
    : descriptor_(std::exchange(other.descriptor_, -1)),
      family_(other.family_),
      address_(other.address_),
      stats_(other.stats_) {}

UdpSocket& UdpSocket::operator=(UdpSocket&& other) noexcept {
  UdpSocket taken(std::move(other));
  std::swap(descriptor_, taken.descriptor_);
  family_ = taken.family_;
  address_ = taken.address_;
  stats_ = taken.stats_;
  return *this;
}

UdpSocket::~UdpSocket() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::size_t UdpSocket::receive(Time now, Endpoint& to) {
  std::size_t total = 0;
  while (total < receive_limit) {
    const std::size_t count = receive_batch(descriptor_, now, to);
    total += count;
    if (count < batch_size) break;
  }
  stats_.received += total;
  return total;
}

void UdpSocket::send(std::span<const Datagram> datagrams) {
  Batch batch;
  std::size_t count = 0;
  for (const Datagram& datagram : datagrams) {
    if (datagram.peer.family == Address::Family::local) continue;
    assert(datagram.size <= max_datagram_size);
    batch.peers[count] = to_socket_address(datagram.peer, family_);
    batch.set_up(count, datagram.bytes(), batch.peers[count].size());
    if (++count == batch_size) {
      send_batch(descriptor_, batch.headers, stats_);
      count = 0;
    }
  }
  send_batch(descriptor_, {batch.headers.data(), count}, stats_);
}

}  // namespace tb
