#include "udp/native.hpp"

#include <array>
#include <cassert>
#include <system_error>

namespace tb::native {
namespace {

bool set_option(SOCKET socket, int level, int name, int value) {
  return setsockopt(socket, level, name, reinterpret_cast<const char*>(&value), sizeof value) == 0;
}

/// Otherwise an ICMP error about one peer fails the next receive, which is for all of them.
void ignore_icmp(SOCKET socket) {
  constexpr DWORD port_unreachable = SIO_UDP_CONNRESET;
  constexpr DWORD time_exceeded = _WSAIOW(IOC_VENDOR, 15);  // SIO_UDP_NETRESET, which MinGW's headers lack.
  for (const DWORD control : {port_unreachable, time_exceeded}) {
    BOOL report = FALSE;
    DWORD returned = 0;
    WSAIoctl(socket, control, &report, sizeof report, nullptr, 0, &returned, nullptr, nullptr);
  }
}

bool configure(SOCKET socket, int family) {
  ignore_icmp(socket);
  u_long never_block = 1;
  // Without exclusive use, another program could bind the same port and take its datagrams.
  return ioctlsocket(socket, static_cast<long>(FIONBIO), &never_block) == 0 &&
         set_option(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, 1) &&
         set_option(socket, SOL_SOCKET, SO_RCVBUF, kernel_buffer_size) &&
         set_option(socket, SOL_SOCKET, SO_SNDBUF, kernel_buffer_size) &&
         (family == AF_INET || set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0));
}

}  // namespace

void start_network() {
  // Winsock counts its users, and this one stays to the end of the process. If it fails, the next call says
  // so.
  WSADATA details;
  [[maybe_unused]] static const int started = WSAStartup(MAKEWORD(2, 2), &details);
}

// Here `gai_strerror` is not safe on two threads.
std::string describe_lookup_error(int error) { return std::system_category().message(error); }

Handle open(const SocketAddress& name) {
  return static_cast<Handle>(WSASocketW(name.any.sa_family, SOCK_DGRAM, IPPROTO_UDP, nullptr, 0,
                                        WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT));
}

bool bind(Handle socket, SocketAddress& name) {
  const auto own = static_cast<SOCKET>(socket);
  socklen_t size = name.size();
  return configure(own, name.any.sa_family) && ::bind(own, &name.any, size) == 0 &&
         getsockname(own, &name.any, &size) == 0;
}

std::string last_failure() {
  const int error = WSAGetLastError();
  return error == WSAEADDRINUSE ? "the port is already in use" : std::system_category().message(error);
}

void close(Handle socket) { closesocket(static_cast<SOCKET>(socket)); }

std::size_t receive_batch(Handle socket, Time now, Endpoint& to) {
  // The spare byte shows that a datagram was too long.
  constexpr int room = max_datagram_size + 1;
  std::array<std::uint8_t, room> buffer;
  for (std::size_t count = 0; count < batch_size; ++count) {
    SocketAddress peer{.ipv6 = {}};
    socklen_t peer_size = sizeof peer;
    const int size = recvfrom(static_cast<SOCKET>(socket), reinterpret_cast<char*>(buffer.data()), room, 0,
                              &peer.any, &peer_size);
    // One that does not fit is reported as an error, but fills the buffer all the same.
    if (size < 0 && WSAGetLastError() != WSAEMSGSIZE) return count;
    to.receive(now, to_address(peer), {buffer.data(), static_cast<std::size_t>(size < 0 ? room : size)});
  }
  return batch_size;
}

void send(Handle socket, Address::Family family, std::span<const Datagram> datagrams,
          UdpSocket::Stats& stats) {
  for (const Datagram& datagram : datagrams) {
    if (datagram.peer.family == Address::Family::local) continue;
    assert(datagram.size <= max_datagram_size);
    const SocketAddress peer = to_socket_address(datagram.peer, family);
    const int sent = sendto(static_cast<SOCKET>(socket), reinterpret_cast<const char*>(datagram.data.data()),
                            static_cast<int>(datagram.size), 0, &peer.any, peer.size());
    ++(sent >= 0 ? stats.sent : stats.send_failures);
  }
}

}  // namespace tb::native
