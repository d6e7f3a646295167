#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tickback/datagram.hpp>
#include <tickback/export.hpp>
#include <tickback/result.hpp>
#include <tickback/time.hpp>
#include <vector>

namespace tb {

/// Reads "1.2.3.4:5", "[::1]:5" or "localhost:5". Looking up a name blocks; of its addresses, IPv4 wins.
[[nodiscard]] TB_API Result<Address> resolve(std::string_view host_and_port);
/// Takes the host and the port separately, so an IPv6 `host` needs no brackets.
[[nodiscard]] TB_API Result<Address> resolve(std::string_view host, std::uint16_t port);
/// Every address of a name, in the order that the system prefers, and at least one. It reads what `resolve`
/// reads. A client should use this, since it may be able to reach only some of them: see `ClientSocket`.
[[nodiscard]] TB_API Result<std::vector<Address>> resolve_all(std::string_view host_and_port);
/// Returns the address in the form that `resolve` reads, or "local".
[[nodiscard]] TB_API std::string to_string(const Address& address);
/// Whether only this machine can reach the address.
[[nodiscard]] TB_API bool is_loopback(const Address& address);

/// A UDP socket that never blocks and never allocates. It holds no buffers: `receive` takes up to 53 kB of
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
  /// The longest datagram that `receive` reads whole by default. Other projects' masters send this much.
  static constexpr std::size_t default_size_limit = 1400;

  /// Port 0 picks a free one. The host "::" serves both families, and reports IPv4 peers as IPv4. On "::" and
  /// "0.0.0.0" a reply leaves from the address that was asked: see `Address::reply_from`.
  [[nodiscard]] static Result<UdpSocket> bind(const Address& address);
  /// A client's socket, on a free port. If `server` is on loopback, no other machine can reach it.
  [[nodiscard]] static Result<UdpSocket> bind_to_reach(const Address& server);

  UdpSocket(UdpSocket&& other) noexcept;
  UdpSocket& operator=(UdpSocket&& other) noexcept;
  ~UdpSocket();

  /// Where it is bound, with the port that was picked.
  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] const Stats& stats() const { return stats_; }

  /// How many bytes the system lets wait for `receive`. The socket asks for 4 MiB.
  [[nodiscard]] std::size_t receive_buffer_size() const;
  /// If the system granted smaller buffers than were asked for, a line for a server's log that says so, and
  /// how to raise the limit.
  [[nodiscard]] std::optional<std::string> buffer_warning() const;

  /// Feeds `to` the datagrams that are waiting, and returns how many. Except on Windows, each comes with the
  /// time at which it arrived. One that is longer than `size_limit`, which may be up to 32,768, arrives as
  /// its first `size_limit` + 1 bytes, so it cannot pass for a whole one.
  std::size_t receive(Time now, Endpoint& to, std::size_t size_limit = default_size_limit);
  /// Skips datagrams whose peer is local. One that cannot be sent is counted, and the rest still go.
  void send(std::span<const Datagram> datagrams);
  /// Blocks until a datagram is waiting, or for about `longest`.
  void wait(Duration longest) const;

 private:
  UdpSocket(std::intptr_t handle, Address::Family family) : handle_(handle), family_(family) {}

  [[nodiscard]] static Result<UdpSocket> open(const Address& address, bool is_client);

  std::intptr_t handle_;
  Address::Family family_;
  bool picks_source_ = false;  ///< Whether it reads and obeys `Address::reply_from`.
  Address address_;
  Stats stats_;
  Time read_until_ = Time::min();  ///< What is still waiting arrived after this.
};

/// A client's socket for a server with several addresses, such as one in each family. It tries them in order,
/// one more every 100 ms, and keeps to the first that answers. Use it as a `UdpSocket`, with
/// `ClientConfig::server` set to `server()`.
class TB_API ClientSocket {
 public:
  /// Takes what `resolve_all` gives. Fails if this machine can open a socket for none of them.
  [[nodiscard]] static Result<ClientSocket> open(std::vector<Address> addresses);
  /// With the addresses of a `master` that lists the server, it also reaches one that is behind NAT: through
  /// a hole that the master has it punch, or else through the master's relay. With none, it is `open`.
  [[nodiscard]] static Result<ClientSocket> open_with_master(std::vector<Address> addresses,
                                                             std::vector<Address> master);

  ClientSocket(ClientSocket&& other) noexcept;
  ClientSocket& operator=(ClientSocket&& other) noexcept;
  ~ClientSocket();

  /// The one address by which the client knows its server, whichever of them answers.
  [[nodiscard]] const Address& server() const;
  /// Whether packets go through the master's relay.
  [[nodiscard]] bool is_relayed() const;

  /// Call it before each `send`, since it also keeps the time.
  std::size_t receive(Time now, Endpoint& to);
  /// Skips datagrams that are not for `server()`.
  void send(std::span<const Datagram> datagrams);

 private:
  struct TB_HIDDEN Impl;
  explicit ClientSocket(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

/// The machine's steady clock, which all of its processes share.
[[nodiscard]] TB_API Time monotonic_now();
/// Sleeps until `monotonic_now()` reaches `time`, or, except on Windows, until a signal is handled.
TB_API void sleep_until(Time time);
/// The processor time, user and kernel, that all threads of this process have used.
[[nodiscard]] TB_API Duration process_cpu_time();

}  // namespace tb
