#pragma once

#include <functional>
#include <tickback/query.hpp>

namespace tb::query {

struct ResponderConfig {
  GameId game = {};
  std::function<ServerFacts()> facts = {};  ///< Called only for a query that will be answered.
  std::vector<Address> masters = {};        ///< Up to 16. Strangers cannot use up their replies.
  /// 1 s to 10 min. Heartbeats also keep a NAT open to the master, and some forget in 30 s.
  Duration heartbeat_period = 20s;
  RateLimit replies_per_address = {20, 4};  ///< An IPv6 /64 counts as one address.
  RateLimit replies_in_all = {200, 100};
  Entropy entropy = system_entropy;
  /// If set, masters are told it, and may then introduce clients: see `NatServer`.
  std::optional<std::uint64_t> introduction_token = std::nullopt;
};

inline constexpr std::size_t max_masters = 16;

[[nodiscard]] Result<> check_masters(std::span<const Address> masters);

/// Answers `getinfo` and `getstatus` on a game's own port, and keeps it listed on masters. It does no I/O,
/// and stands in front of the server:
///
///     socket.receive(now, responder);
///     server.update(now);
///     responder.update(now);
///     socket.send(responder.drain());
class Responder final : public Endpoint {
 public:
  struct Stats {
    std::uint64_t answered = 0;
    std::uint64_t dropped_busy = 0;       ///< Over a rate limit.
    std::uint64_t dropped_malformed = 0;  ///< Marked as a query, but not one that is known.
    std::uint64_t heartbeats = 0;
    std::uint64_t challenges = 0;  ///< Of `answered`, those from masters.
  };

  /// `server` gets every datagram that is not a query, and must outlive this.
  [[nodiscard]] static Result<Responder> create(Endpoint& server, ResponderConfig config);

  Responder(Responder&& other) noexcept;
  Responder& operator=(Responder&& other) noexcept;
  ~Responder() override;

  void receive(Time now, const Address& from, Bytes datagram) override;
  /// Sends the heartbeats that are due. One that draws no challenge is repeated.
  void update(Time now);
  /// Brings the next heartbeats forward, to at most one a second. Masters filter on whether a server is empty
  /// or full and on its game type, so call it when one of those changes.
  void announce();
  /// Those that it already has keep their schedule. They must pass `check_masters`.
  void set_masters(std::span<const Address> masters);
  /// The server's datagrams, and this one's own.
  [[nodiscard]] std::span<const Datagram> drain() override;

  [[nodiscard]] const Stats& stats() const;

 private:
  struct Impl;
  explicit Responder(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace tb::query
