#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tickback/datagram.hpp>
#include <tickback/export.hpp>
#include <tickback/result.hpp>
#include <tickback/time.hpp>

namespace tb {

/// Reads "1.2.3.4:5", "[::1]:5" or "localhost:5". Looking up a name blocks; of its addresses, IPv4 wins.
[[nodiscard]] TB_API Result<Address> resolve(std::string_view host_and_port);
/// Here an IPv6 `host` needs no brackets.
[[nodiscard]] TB_API Result<Address> resolve(std::string_view host, std::uint16_t port);
/// In the form that `resolve` reads, or "local".
[[nodiscard]] TB_API std::string to_string(const Address& address);

/// A UDP socket that never blocks and never allocates. It holds no buffers: `receive` takes up to 45 kB of
/// stack instead.
class TB_API UdpSocket {
 public:
  struct Stats {
    std::uint64_t received = 0;
    std::uint64_t sent = 0;
    std::uint64_t send_failures = 0;  ///< Datagrams that this machine refused to send.
  };

  /// The most that one `receive` reads, so that a flood cannot starve the tick.
  static constexpr std::size_t receive_limit = 4096;

  /// Port 0 picks a free one. The host "::" serves both families, and reports IPv4 peers as IPv4.
  [[nodiscard]] static Result<UdpSocket> bind(const Address& address);
  /// A client's socket, on a free port. If `server` is on loopback, no other machine can reach it.
  [[nodiscard]] static Result<UdpSocket> bind_to_reach(const Address& server);

  UdpSocket(UdpSocket&& other) noexcept;
  UdpSocket& operator=(UdpSocket&& other) noexcept;
  ~UdpSocket();

  /// Where it is bound, with the port that was picked.
  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] const Stats& stats() const { return stats_; }

  /// Feeds `to` the datagrams that are waiting, and returns how many. An over-long one arrives as its first
  /// `max_datagram_size` + 1 bytes, so it cannot pass for a whole one.
  std::size_t receive(Time now, Endpoint& to);
  /// Skips datagrams whose peer is local. One that cannot be sent is counted, and the rest still go.
  void send(std::span<const Datagram> datagrams);

 private:
  UdpSocket(std::intptr_t handle, Address::Family family) : handle_(handle), family_(family) {}

  std::intptr_t handle_;
  Address::Family family_;
  Address address_;
  Stats stats_;
};

/// The machine's steady clock, which all of its processes share.
[[nodiscard]] TB_API Time monotonic_now();
/// Sleeps until `monotonic_now()` reaches `time`, or on Linux until a signal is handled.
TB_API void sleep_until(Time time);
/// The processor time, user and kernel, that all threads of this process have used.
[[nodiscard]] TB_API Duration process_cpu_time();

}  // namespace tb
