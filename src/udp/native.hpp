#pragma once

#include <tickback/udp.hpp>

#include "udp/socket_address.hpp"

// What each platform does in its own way. Its folder also has the clock.

namespace tb::native {

/// A file descriptor, or a Winsock SOCKET.
using Handle = std::intptr_t;
inline constexpr Handle no_handle = -1;

inline constexpr std::size_t batch_size = 32;

/// Holds a tick's traffic for hundreds of players. Memory is spent only on what is queued. Linux caps it at
/// net.core.rmem_max and wmem_max.
inline constexpr int kernel_buffer_size = 4 << 20;

/// Must come before a socket is opened or a name looked up.
void start_network();
/// For a result of `getaddrinfo`.
[[nodiscard]] std::string describe_lookup_error(int error);

/// A socket that never blocks and that no child process inherits, or `no_handle`.
[[nodiscard]] Handle open(const SocketAddress& name);
/// Also sets its options, and fills in the port that was picked.
[[nodiscard]] bool bind(Handle socket, SocketAddress& name);
/// Why one of those two has just failed.
[[nodiscard]] std::string last_failure();
void close(Handle socket);

/// Feeds `to` up to `batch_size` datagrams, and returns how many.
std::size_t receive_batch(Handle socket, Time now, Endpoint& to);
/// As `UdpSocket::send`, for a socket of `family`.
void send(Handle socket, Address::Family family, std::span<const Datagram> datagrams,
          UdpSocket::Stats& stats);

}  // namespace tb::native
