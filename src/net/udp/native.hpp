#pragma once

#include <algorithm>
#include <array>
#include <tickback/udp.hpp>

#include "net/udp/socket_address.hpp"

// What each platform does in its own way. Its folder also has the clock. Linux uses posix/, but for
// the files there that are named plain.

namespace tb::native {

/// A file descriptor, or a Winsock SOCKET.
using Handle = std::intptr_t;
inline constexpr Handle no_handle = -1;

inline constexpr std::size_t batch_size = 32;

/// Room for a batch of datagrams. Each has a spare byte, which shows that it was too long.
using ReceiveBuffer = std::array<std::uint8_t, batch_size*(UdpSocket::default_size_limit + 1)>;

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
/// Has the system report which of its addresses each datagram was sent to.
[[nodiscard]] bool report_destinations(Handle socket, Address::Family family);
/// Why one of those three has just failed.
[[nodiscard]] std::string last_failure();
void close(Handle socket);
/// Returns when the socket can be read, or after so many milliseconds.
void wait(Handle socket, int longest_ms);

/// What the system granted for SO_RCVBUF or SO_SNDBUF, in the units of `kernel_buffer_size`.
[[nodiscard]] int buffer_size(Handle socket, int option);
/// Empty unless one of those sizes is less than `kernel_buffer_size`.
[[nodiscard]] std::optional<std::string> describe_small_buffers(int receive_size, int send_size);

/// An open socket, and how it treats addresses.
struct Socket {
  Handle handle;
  Address::Family family;
  bool picks_source;  ///< Whether it reads and obeys `Address::reply_from`.

  [[nodiscard]] bool has_source_for(const Address& peer) const {
    return picks_source && peer.reply_from != Address{}.reply_from;
  }
};

/// Converts the system's timestamps of datagrams to the caller's clock, for one call of `receive`.
struct ArrivalClock {
  Time now;
  Duration wall_now;  ///< The same moment on the wall clock, which the system stamps datagrams by.
  Time& last;         ///< No arrival is put before the last, even if the wall clock has been set since.

  [[nodiscard]] Time at(Duration wall) const {
    return last = std::min(std::max(now - (wall_now - wall), last), now);
  }
};

/// Feeds `to` up to `most` datagrams, each cut to `room` bytes, and returns how many. `most` is at most
/// `batch_size`, and that many must fit in a `ReceiveBuffer`.
std::size_t receive_batch(const Socket& socket, std::size_t most, std::size_t room, const ArrivalClock& clock,
                          Endpoint& to);
/// As `UdpSocket::send`.
void send(const Socket& socket, std::span<const Datagram> datagrams, UdpSocket::Stats& stats);

}  // namespace tb::native
