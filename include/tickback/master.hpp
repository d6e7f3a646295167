#pragma once

#include <cstdint>
#include <memory>
#include <tickback/export.hpp>
#include <tickback/filters.hpp>
#include <tickback/query.hpp>

namespace tb {

inline constexpr std::uint16_t default_master_port = 27950;

/// The limits of a master server. Each limit per address treats an IPv6 /64 as one address.
struct MasterConfig {
  int max_servers = 4096;     ///< From 1 to 65,536. A full list refuses new servers, and evicts none.
  int max_per_address = 32;   ///< Servers on loopback are exempt.
  Duration lifetime = 15min;  ///< How long a listing lasts without renewal; 1 s to 24 h.
  /// A list is sent whole or not at all, and counts as at least 1,000 bytes. A browser asks at least twice,
  /// to find lost pages, so the burst should hold two lists: each server takes 7 bytes, or 19 with IPv6.
  RateLimit bytes_per_address = {160'000, 4'000};
  RateLimit bytes_in_all = {2'000'000, 1'000'000};
  Entropy entropy = system_entropy;
  /// How many players at once may reach their servers through the master, because no hole could be punched.
  /// Each takes what its match sends it, in both directions. 0 leaves only hole punching.
  int max_relayed = 64;
  RateLimit relayed_bytes = {100'000, 400'000};  ///< For each of them, in each direction.
};

/// Keeps a list of game servers, for any number of games, in the dpmaster protocol. A server is listed once
/// it has answered a challenge, and one on loopback is shown only to clients on loopback. It also
/// introduces clients to servers that are behind NAT, and relays their packets if it must. It does no I/O:
///
///     master.update(now, wall_now());
///     socket.receive(now, master);
///     socket.send(master.drain());
class TB_API Master final : public Endpoint {
 public:
  struct Stats {
    std::uint64_t heartbeats = 0;
    std::uint64_t registrations = 0;  ///< New listings only; renewals are not counted.
    std::uint64_t expired = 0;
    std::uint64_t refused_full = 0;  ///< Registrations over `max_servers` or `max_per_address`.
    std::uint64_t lists_sent = 0;
    std::uint64_t dropped_malformed = 0;
    std::uint64_t dropped_forged = 0;  ///< Replies with a wrong or expired challenge.
    std::uint64_t dropped_busy = 0;
    std::uint64_t filtered_clients = 0;
    std::uint64_t filtered_servers = 0;
    /// Jumps of the wall clock by ten seconds or more. They affect only timed filter rules.
    std::uint64_t clock_jumps = 0;
    std::uint64_t introductions = 0;
    std::uint64_t bytes_relayed = 0;
    std::uint64_t relay_refused = 0;  ///< Packets that found the relay full.
  };

  /// `filters` must outlive the master, and may change meanwhile. The protocol carries no keys, so only rules
  /// about addresses count.
  [[nodiscard]] static Result<Master> create(const Filters& filters, const MasterConfig& config = {});

  Master(Master&& other) noexcept;
  Master& operator=(Master&& other) noexcept;
  ~Master() override;

  void receive(Time now, const Address& from, Bytes datagram) override;
  /// Once a second, this drops the servers that have expired or are now rejected.
  void update(Time now, WallTime wall_time);
  [[nodiscard]] std::span<const Datagram> drain() override;

  [[nodiscard]] std::size_t server_count() const;
  /// How many players are using the relay.
  [[nodiscard]] int relayed_count() const;
  [[nodiscard]] const Stats& stats() const;

 private:
  struct TB_HIDDEN Impl;
  explicit Master(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

}  // namespace tb
