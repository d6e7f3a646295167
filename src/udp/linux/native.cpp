#include "udp/native.hpp"

#include <unistd.h>

#include <array>
#include <cassert>
#include <cerrno>
#include <system_error>

namespace tb::native {
namespace {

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

bool configure(int descriptor, int family) {
  return set_option(descriptor, SOL_SOCKET, SO_RCVBUF, kernel_buffer_size) &&
         set_option(descriptor, SOL_SOCKET, SO_SNDBUF, kernel_buffer_size) &&
         (family == AF_INET || set_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0));
}

}  // namespace

void start_network() {}

std::string describe_lookup_error(int error) { return gai_strerror(error); }

Handle open(const SocketAddress& name) {
  return socket(name.any.sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

bool bind(Handle socket, SocketAddress& name) {
  const auto descriptor = static_cast<int>(socket);
  socklen_t size = name.size();
  return configure(descriptor, name.any.sa_family) && ::bind(descriptor, &name.any, size) == 0 &&
         getsockname(descriptor, &name.any, &size) == 0;
}

std::string last_failure() {
  const int error = errno;
  return error == EADDRINUSE ? "the port is already in use" : std::generic_category().message(error);
}

void close(Handle socket) { ::close(static_cast<int>(socket)); }

std::size_t receive_batch(Handle socket, Time now, Endpoint& to) {
  // The spare byte shows that a datagram was too long.
  std::array<std::array<std::uint8_t, max_datagram_size + 1>, batch_size> buffers;
  Batch batch;
  for (std::size_t i = 0; i < batch_size; ++i) batch.set_up(i, buffers[i], sizeof(SocketAddress));

  const int result = recvmmsg(static_cast<int>(socket), batch.headers.data(), batch_size, 0, nullptr);
  const std::size_t count = result > 0 ? static_cast<std::size_t>(result) : 0;
  for (std::size_t i = 0; i < count; ++i) {
    to.receive(now, to_address(batch.peers[i]), {buffers[i].data(), batch.headers[i].msg_len});
  }
  return count;
}

void send(Handle socket, Address::Family family, std::span<const Datagram> datagrams,
          UdpSocket::Stats& stats) {
  const auto descriptor = static_cast<int>(socket);
  Batch batch;
  std::size_t count = 0;
  for (const Datagram& datagram : datagrams) {
    if (datagram.peer.family == Address::Family::local) continue;
    assert(datagram.size <= max_datagram_size);
    batch.peers[count] = to_socket_address(datagram.peer, family);
    batch.set_up(count, datagram.bytes(), batch.peers[count].size());
    if (++count == batch_size) {
      send_batch(descriptor, batch.headers, stats);
      count = 0;
    }
  }
  send_batch(descriptor, {batch.headers.data(), count}, stats);
}

}  // namespace tb::native
