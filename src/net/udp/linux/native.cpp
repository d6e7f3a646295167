#include "net/udp/native.hpp"

#include <unistd.h>

#include <array>
#include <cassert>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace tb::native {
namespace {

/// Room for the control messages of one datagram. An IPv6 socket gets both kinds with an IPv4 datagram.
struct alignas(cmsghdr) Control {
  std::array<std::uint8_t,
             CMSG_SPACE(sizeof(in_pktinfo)) + CMSG_SPACE(sizeof(in6_pktinfo)) + CMSG_SPACE(sizeof(timespec))>
      bytes;
};

/// The arguments of one recvmmsg or sendmmsg. Only the entries that are set up are initialised.
struct Batch {
  std::array<mmsghdr, batch_size> headers;
  std::array<iovec, batch_size> payloads;
  std::array<SocketAddress, batch_size> peers;
  std::array<Control, batch_size> controls;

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

  msghdr& add_control(std::size_t index) {
    msghdr& header = headers[index].msg_hdr;
    header.msg_control = &controls[index];
    header.msg_controllen = sizeof(Control);
    return header;
  }
};

void read_destination(msghdr& header, Address& peer) {
  const bool is_ipv4 = peer.family == Address::Family::ipv4;
  for (cmsghdr* part = CMSG_FIRSTHDR(&header); part != nullptr; part = CMSG_NXTHDR(&header, part)) {
    if (is_ipv4 && part->cmsg_level == IPPROTO_IP && part->cmsg_type == IP_PKTINFO) {
      in_pktinfo info{};
      std::memcpy(&info, CMSG_DATA(part), sizeof info);
      // For a broadcast or a multicast this is the interface's own address, where ipi_addr would not be.
      std::memcpy(peer.reply_from.data(), &info.ipi_spec_dst, sizeof info.ipi_spec_dst);
    } else if (!is_ipv4 && part->cmsg_level == IPPROTO_IPV6 && part->cmsg_type == IPV6_PKTINFO) {
      in6_pktinfo info{};
      std::memcpy(&info, CMSG_DATA(part), sizeof info);
      if (!IN6_IS_ADDR_MULTICAST(&info.ipi6_addr))
        std::memcpy(peer.reply_from.data(), &info.ipi6_addr, sizeof info.ipi6_addr);
    }
  }
}

Time read_arrival(msghdr& header, const ArrivalClock& clock) {
  for (cmsghdr* part = CMSG_FIRSTHDR(&header); part != nullptr; part = CMSG_NXTHDR(&header, part)) {
    if (part->cmsg_level != SOL_SOCKET || part->cmsg_type != SCM_TIMESTAMPNS) continue;
    timespec stamp{};
    std::memcpy(&stamp, CMSG_DATA(part), sizeof stamp);
    return clock.at(std::chrono::seconds(stamp.tv_sec) + Duration(stamp.tv_nsec));
  }
  return clock.at(clock.wall_now);
}

template <class Info>
void write_control(msghdr& header, int level, int type, const Info& info) {
  header.msg_controllen = CMSG_SPACE(sizeof info);
  std::memset(header.msg_control, 0, header.msg_controllen);
  auto* part = static_cast<cmsghdr*>(header.msg_control);
  part->cmsg_len = CMSG_LEN(sizeof info);
  part->cmsg_level = level;
  part->cmsg_type = type;
  std::memcpy(CMSG_DATA(part), &info, sizeof info);
}

/// It names no interface, so that routing still picks the way out.
void write_source(msghdr& header, const Address& peer) {
  if (peer.family == Address::Family::ipv4) {
    in_pktinfo info{};
    std::memcpy(&info.ipi_spec_dst, peer.reply_from.data(), sizeof info.ipi_spec_dst);
    write_control(header, IPPROTO_IP, IP_PKTINFO, info);
  } else {
    in6_pktinfo info{};
    std::memcpy(&info.ipi6_addr, peer.reply_from.data(), sizeof info.ipi6_addr);
    write_control(header, IPPROTO_IPV6, IPV6_PKTINFO, info);
  }
}

void send_batch(int descriptor, std::span<mmsghdr> waiting, UdpSocket::Stats& stats) {
  // sendmmsg stops at the first datagram that fails, and reports a failure only if that is the first of all.
  while (!waiting.empty()) {
    const int sent = sendmmsg(descriptor, waiting.data(), static_cast<unsigned>(waiting.size()), 0);
    if (msghdr& first = waiting.front().msg_hdr; sent < 0 && errno != EAGAIN && first.msg_controllen > 0) {
      // The machine may have lost the source address since, so the datagram gets one more try without it.
      first.msg_controllen = 0;
      continue;
    }
    const std::size_t done = sent > 0 ? static_cast<std::size_t>(sent) : 1;
    (sent > 0 ? stats.sent : stats.send_failures) += done;
    waiting = waiting.subspan(done);
  }
}

bool set_option(int descriptor, int level, int name, int value) {
  return setsockopt(descriptor, level, name, &value, sizeof value) == 0;
}

bool configure(int descriptor, int family) {
  // Some sandboxes lack timestamps, which only costs a little delay.
  set_option(descriptor, SOL_SOCKET, SO_TIMESTAMPNS, 1);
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

bool report_destinations(Handle socket, Address::Family family) {
  const auto descriptor = static_cast<int>(socket);
  return set_option(descriptor, IPPROTO_IP, IP_PKTINFO, 1) &&
         (family == Address::Family::ipv4 || set_option(descriptor, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1));
}

std::string last_failure() {
  const int error = errno;
  return error == EADDRINUSE ? "the port is already in use" : std::generic_category().message(error);
}

void close(Handle socket) { ::close(static_cast<int>(socket)); }

int buffer_size(Handle socket, int option) {
  int size = 0;
  socklen_t length = sizeof size;
  getsockopt(static_cast<int>(socket), SOL_SOCKET, option, &size, &length);
  // The kernel doubles what it grants, to leave room for its own records, and reports the doubled size.
  return size / 2;
}

std::optional<std::string> describe_small_buffers(int receive_size, int send_size) {
  const std::string wanted = std::to_string(kernel_buffer_size);
  std::string buffers;
  std::string settings;
  const auto add = [&](int size, const std::string& buffer, const std::string& setting) {
    if (size >= kernel_buffer_size) return;
    buffers += (buffers.empty() ? "" : " and ") + buffer + " to " + std::to_string(size) + " bytes";
    settings += ' ' + setting + '=' + wanted;
  };
  add(receive_size, "the UDP receive buffer", "net.core.rmem_max");
  add(send_size, "the UDP send buffer", "net.core.wmem_max");
  if (buffers.empty()) return std::nullopt;
  return "the system limits " + buffers +
         ", so a burst of traffic can drop packets; raise the limit with: sysctl -w" + settings;
}

std::size_t receive_batch(const Socket& socket, std::size_t most, std::size_t room, const ArrivalClock& clock,
                          Endpoint& to) {
  ReceiveBuffer buffer;
  Batch batch;
  for (std::size_t i = 0; i < most; ++i) {
    batch.set_up(i, {&buffer[i * room], room}, sizeof(SocketAddress));
    batch.add_control(i);
  }

  const int result = recvmmsg(static_cast<int>(socket.handle), batch.headers.data(),
                              static_cast<unsigned>(most), 0, nullptr);
  const std::size_t count = result > 0 ? static_cast<std::size_t>(result) : 0;
  for (std::size_t i = 0; i < count; ++i) {
    Address peer = to_address(batch.peers[i]);
    if (socket.picks_source) read_destination(batch.headers[i].msg_hdr, peer);
    to.receive(read_arrival(batch.headers[i].msg_hdr, clock), peer,
               {&buffer[i * room], batch.headers[i].msg_len});
  }
  return count;
}

void send(const Socket& socket, std::span<const Datagram> datagrams, UdpSocket::Stats& stats) {
  const auto descriptor = static_cast<int>(socket.handle);
  Batch batch;
  std::size_t count = 0;
  for (const Datagram& datagram : datagrams) {
    if (datagram.peer.family == Address::Family::local) continue;
    assert(datagram.size <= max_datagram_size);
    batch.peers[count] = to_socket_address(datagram.peer, socket.family);
    batch.set_up(count, datagram.bytes(), batch.peers[count].size());
    if (socket.has_source_for(datagram.peer)) write_source(batch.add_control(count), datagram.peer);
    if (++count == batch_size) {
      send_batch(descriptor, batch.headers, stats);
      count = 0;
    }
  }
  send_batch(descriptor, {batch.headers.data(), count}, stats);
}

}  // namespace tb::native
