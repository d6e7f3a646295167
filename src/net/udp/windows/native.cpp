#include "net/udp/native.hpp"

#include <array>
#include <cassert>
#include <cstring>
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

/// Room for the control messages of one datagram, of either family or both.
struct alignas(WSACMSGHDR) Control {
  std::array<char, 2 * (sizeof(WSACMSGHDR) + sizeof(IN6_PKTINFO) + alignof(WSACMSGHDR))> bytes{};
};

/// Winsock exports no WSARecvMsg, and gives its address on request. Null if it has none.
LPFN_WSARECVMSG find_receive_message(SOCKET socket) {
  GUID name = WSAID_WSARECVMSG;
  LPFN_WSARECVMSG function = nullptr;
  DWORD returned = 0;
  WSAIoctl(socket, SIO_GET_EXTENSION_FUNCTION_POINTER, &name, sizeof name, &function, sizeof function,
           &returned, nullptr, nullptr);
  return function;
}

void read_destination(WSAMSG& message, Address& peer) {
  if ((message.dwFlags & (MSG_BCAST | MSG_MCAST)) != 0) return;
  const bool is_ipv4 = peer.family == Address::Family::ipv4;
  for (WSACMSGHDR* part = WSA_CMSG_FIRSTHDR(&message); part != nullptr;
       part = WSA_CMSG_NXTHDR(&message, part)) {
    // The address comes first in both IN_PKTINFO and IN6_PKTINFO.
    if (is_ipv4 && part->cmsg_level == IPPROTO_IP && part->cmsg_type == IP_PKTINFO) {
      std::memcpy(peer.reply_from.data(), WSA_CMSG_DATA(part), sizeof(IN_ADDR));
    } else if (!is_ipv4 && part->cmsg_level == IPPROTO_IPV6 && part->cmsg_type == IPV6_PKTINFO) {
      std::memcpy(peer.reply_from.data(), WSA_CMSG_DATA(part), sizeof(IN6_ADDR));
    }
  }
}

/// An IPv4 source goes in an IN_PKTINFO even on an IPv6 socket.
bool send_from_source(SOCKET socket, SocketAddress name, const Datagram& datagram) {
  const bool is_ipv4 = datagram.peer.family == Address::Family::ipv4;
  const std::size_t info_size = is_ipv4 ? sizeof(IN_PKTINFO) : sizeof(IN6_PKTINFO);
  Control control;
  auto* part = reinterpret_cast<WSACMSGHDR*>(control.bytes.data());
  part->cmsg_len = WSA_CMSG_LEN(info_size);
  part->cmsg_level = is_ipv4 ? int{IPPROTO_IP} : int{IPPROTO_IPV6};
  part->cmsg_type = is_ipv4 ? IP_PKTINFO : IPV6_PKTINFO;
  std::memcpy(WSA_CMSG_DATA(part), datagram.peer.reply_from.data(),
              is_ipv4 ? sizeof(IN_ADDR) : sizeof(IN6_ADDR));

  // Both directions take a WSABUF, so it cannot point to const.
  WSABUF payload{static_cast<ULONG>(datagram.size),
                 reinterpret_cast<char*>(const_cast<std::uint8_t*>(datagram.data.data()))};
  WSAMSG message{&name.any,
                 name.size(),
                 &payload,
                 1,
                 {static_cast<ULONG>(WSA_CMSG_SPACE(info_size)), control.bytes.data()},
                 0};
  DWORD sent = 0;
  return WSASendMsg(socket, &message, 0, &sent, nullptr, nullptr) == 0;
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

bool report_destinations(Handle socket, Address::Family family) {
  const auto own = static_cast<SOCKET>(socket);
  if (family == Address::Family::ipv4) return set_option(own, IPPROTO_IP, IP_PKTINFO, 1);
  // The IPv4 option needs a socket that serves both families, and is refused on a machine without IPv4.
  if (set_option(own, IPPROTO_IPV6, IPV6_V6ONLY, 0)) set_option(own, IPPROTO_IP, IP_PKTINFO, 1);
  return set_option(own, IPPROTO_IPV6, IPV6_PKTINFO, 1);
}

std::string last_failure() {
  const int error = WSAGetLastError();
  return error == WSAEADDRINUSE ? "the port is already in use" : std::system_category().message(error);
}

void close(Handle socket) { closesocket(static_cast<SOCKET>(socket)); }

void wait(Handle socket, int longest_ms) {
  WSAPOLLFD readable{static_cast<SOCKET>(socket), POLLRDNORM, 0};
  WSAPoll(&readable, 1, longest_ms);
}

int buffer_size(Handle socket, int option) {
  int size = 0;
  int length = sizeof size;
  getsockopt(static_cast<SOCKET>(socket), SOL_SOCKET, option, reinterpret_cast<char*>(&size), &length);
  return size;
}

// Windows grants the size that is asked for, and has no limit to raise.
std::optional<std::string> describe_small_buffers(int /*receive_size*/, int /*send_size*/) {
  return std::nullopt;
}

std::size_t receive_batch(const Socket& socket, std::size_t most, std::size_t room, const ArrivalClock& clock,
                          Endpoint& to) {
  const auto own = static_cast<SOCKET>(socket.handle);
  const LPFN_WSARECVMSG receive_message = socket.picks_source ? find_receive_message(own) : nullptr;
  ReceiveBuffer buffer;
  WSABUF payload{static_cast<ULONG>(room), reinterpret_cast<char*>(buffer.data())};
  for (std::size_t count = 0; count < most; ++count) {
    SocketAddress name{.ipv6 = {}};
    Control control;
    WSAMSG message{&name.any, sizeof name, &payload, 1, {sizeof control.bytes, control.bytes.data()}, 0};
    DWORD size = 0;
    const int result = receive_message != nullptr
                           ? receive_message(own, &message, &size, nullptr, nullptr)
                           : WSARecvFrom(own, &payload, 1, &size, &message.dwFlags, &name.any,
                                         &message.namelen, nullptr, nullptr);
    // One that does not fit is reported as an error, but fills the buffer all the same.
    if (result != 0 && WSAGetLastError() != WSAEMSGSIZE) return count;
    Address peer = to_address(name);
    if (receive_message != nullptr && result == 0) read_destination(message, peer);
    to.receive(clock.now, peer, {buffer.data(), result == 0 ? size : room});
  }
  return most;
}

void send(const Socket& socket, std::span<const Datagram> datagrams, UdpSocket::Stats& stats) {
  const auto own = static_cast<SOCKET>(socket.handle);
  for (const Datagram& datagram : datagrams) {
    if (datagram.peer.family == Address::Family::local) continue;
    assert(datagram.size <= max_datagram_size);
    const SocketAddress peer = to_socket_address(datagram.peer, socket.family);
    // The machine may have lost the source address since, so a datagram gets one more try without it.
    const bool sent = (socket.has_source_for(datagram.peer) && send_from_source(own, peer, datagram)) ||
                      sendto(own, reinterpret_cast<const char*>(datagram.data.data()),
                             static_cast<int>(datagram.size), 0, &peer.any, peer.size()) >= 0;
    ++(sent ? stats.sent : stats.send_failures);
  }
}

}  // namespace tb::native
