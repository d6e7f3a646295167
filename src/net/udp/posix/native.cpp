// Sets up a socket, on every POSIX system.

#include "net/udp/native.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace tb::native {
namespace {

#ifdef IP_PKTINFO
constexpr int report_ipv4_destinations = IP_PKTINFO;
#else
constexpr int report_ipv4_destinations = IP_RECVDSTADDR;
#endif

bool set_option(int descriptor, int level, int name, int value) {
  return setsockopt(descriptor, level, name, &value, sizeof value) == 0;
}

/// Linux grants as much as it may. The BSDs refuse a size that is over their limit.
void ask_for_buffer(int descriptor, int option) {
  constexpr int smallest = 64 << 10;
  int size = kernel_buffer_size;
  while (!set_option(descriptor, SOL_SOCKET, option, size) && size > smallest) size /= 2;
}

bool configure(int descriptor, int family) {
  // Some sandboxes lack timestamps, which only costs a little delay.
  set_option(descriptor, SOL_SOCKET, SO_TIMESTAMP, 1);
  ask_for_buffer(descriptor, SO_RCVBUF);
  ask_for_buffer(descriptor, SO_SNDBUF);
  return family == AF_INET || set_option(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, 0);
}

/// The end of a warning about small buffers. `linux_settings` are the arguments that Linux's sysctl needs.
std::string how_to_raise([[maybe_unused]] const std::string& linux_settings) {
#if defined(__linux__)
  return "; raise the limit with: sysctl -w" + linux_settings;
#elif defined(__APPLE__) || defined(__FreeBSD__)
  // This limit counts the kernel's own records too.
  return "; raise the limit with: sysctl -w kern.ipc.maxsockbuf=" + std::to_string(2 * kernel_buffer_size);
#else
  return "";
#endif
}

}  // namespace

void start_network() {}

std::string describe_lookup_error(int error) { return gai_strerror(error); }

bool bind(Handle socket, SocketAddress& name) {
  const auto descriptor = static_cast<int>(socket);
  socklen_t size = name.size();
  return configure(descriptor, name.any.sa_family) && ::bind(descriptor, &name.any, size) == 0 &&
         getsockname(descriptor, &name.any, &size) == 0;
}

bool report_destinations(Handle socket, Address::Family family) {
  const auto descriptor = static_cast<int>(socket);
  const bool reports_ipv4 = set_option(descriptor, IPPROTO_IP, report_ipv4_destinations, 1);
  // Only Linux lets an IPv6 socket have the IPv4 option too.
  return family == Address::Family::ipv4 ? reports_ipv4
                                         : set_option(descriptor, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
}

std::string last_failure() {
  const int error = errno;
  return error == EADDRINUSE ? "the port is already in use" : std::generic_category().message(error);
}

void close(Handle socket) { ::close(static_cast<int>(socket)); }

void wait(Handle socket, int longest_ms) {
  pollfd readable{static_cast<int>(socket), POLLIN, 0};
  poll(&readable, 1, longest_ms);
}

int buffer_size(Handle socket, int option) {
  int size = 0;
  socklen_t length = sizeof size;
  getsockopt(static_cast<int>(socket), SOL_SOCKET, option, &size, &length);
#ifdef __linux__
  // The kernel doubles what it grants, to leave room for its own records, and reports the doubled size.
  size /= 2;
#endif
  return size;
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
  return "the system limits " + buffers + ", so a burst of traffic can drop packets" + how_to_raise(settings);
}

}  // namespace tb::native
