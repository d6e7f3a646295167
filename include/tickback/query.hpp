#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tickback/datagram.hpp>
#include <tickback/export.hpp>
#include <tickback/filters.hpp>
#include <tickback/keys.hpp>
#include <tickback/udp.hpp>
#include <utility>
#include <vector>

namespace tb {

/// Identifies a game to master servers. A master lists a server only to clients that ask for the same name
/// and protocol.
struct GameId {
  std::string name = "tickback";  ///< 1 to 63 letters, digits, dots, dashes or underscores; a letter first.
  int protocol = 1;

  friend bool operator==(const GameId&, const GameId&) = default;
};

/// The server info that answers a query, for display in a server browser. Both ends remove control
/// characters, `\`, `"` and `;` from each string.
struct ServerFacts {
  struct Player {
    std::string name;
    int score = 0;
    int ping_ms = 0;  ///< Other tools read 0 as a bot, so give humans at least 1.
  };

  std::string hostname = {}, map = {}, game_type = {}, version = {};
  int clients = 0;
  int max_clients = 1;
  bool restricted = false;  ///< Not everyone may join. On the wire it is `g_needpass`.
  /// Extra keys and values, which only a status reply carries.
  std::vector<std::pair<std::string, std::string>> extra = {};
  /// A status reply carries as many as fit in one datagram, from the first.
  std::vector<Player> players = {};
  /// How many of `clients` are bots. Their seats count as free.
  int bots = 0;

  [[nodiscard]] bool is_full() const { return clients - bots >= max_clients; }
};

/// A token bucket: it allows `burst` units at once, and refills at `per_second`.
struct RateLimit {
  int burst = 1;
  int per_second = 1;
};

struct BrowserConfig {
  GameId game = {};
  /// If false, servers from a master's list are not queried, and stay `silent`.
  bool ask_listed = true;
  Duration timeout = 1s;           ///< The wait for each try, from 10 ms to 60 s.
  int tries = 3;                   ///< 1 to 10.
  std::size_t max_servers = 8192;  ///< Servers beyond this number are ignored.
  /// An optional filter: masters and servers that it rejects are never queried. It must outlive the browser.
  const Filter* servers = nullptr;
  Entropy entropy = system_entropy;
};

/// Fetches server lists from masters and queries each server, without blocking. It does no I/O: see
/// `BrowserSockets`. Replies are not authenticated, so anyone on the path can forge one.
class TB_API ServerBrowser final : public Endpoint {
 public:
  enum class State : std::uint8_t { waiting, answered, silent };

  struct Entry {
    Address address;
    State state = State::waiting;
    Duration ping{};  ///< Includes the wait for the server's next tick, and for the caller's next frame.
    GameId game = {};
    ServerFacts facts = {};  ///< Taken from the server's latest reply.
    /// Set if the server did not answer, as behind NAT, and this master did in its place. `ping` is then the
    /// master's. Give the master to `ClientSocket::open_with_master` to join.
    std::optional<Address> through_master = std::nullopt;
  };

  struct Listing {
    Address master;
    /// The protocol cannot show a lost page, so a list is fetched until its copies agree, and only then is it
    /// `answered`. `silent` means that the master did not reply, or that the list may be incomplete.
    State state = State::waiting;
  };

  [[nodiscard]] static Result<ServerBrowser> create(BrowserConfig config = {});

  ServerBrowser(ServerBrowser&& other) noexcept;
  ServerBrowser& operator=(ServerBrowser&& other) noexcept;
  ~ServerBrowser() override;

  /// Adds the servers that `master` lists, including empty and full ones, and queries each for its info.
  /// Player lists need `inspect`.
  void list(const Address& master);
  /// Adds or refreshes one server, including its players and extra keys.
  void inspect(const Address& server);
  /// These overloads take the several addresses of one master or server, as `resolve_all` returns them. They
  /// are tried in order, one more every 100 ms, and the listing or entry keeps the first that answers.
  void list(std::span<const Address> master);
  void inspect(std::span<const Address> server);
  /// Forgets every master and server.
  void clear();

  void receive(Time now, const Address& from, Bytes datagram) override;
  /// Queues the requests that are due, with at most 64 servers awaited at a time. `wall_time` decides which
  /// of the filter's rules have expired.
  void update(Time now, WallTime wall_time);
  [[nodiscard]] std::span<const Datagram> drain() override;

  /// Servers and masters are in the order found. Both spans are valid until the next call that is not const.
  [[nodiscard]] std::span<const Entry> servers() const;
  [[nodiscard]] std::span<const Listing> masters() const;
  /// Whether any answer is still awaited.
  [[nodiscard]] bool busy() const;

 private:
  struct TB_HIDDEN Impl;
  explicit ServerBrowser(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl_;
};

/// The UDP sockets for a `ServerBrowser`. They are opened on demand, for IPv4 and IPv6 and for loopback and
/// other addresses. A server that this machine has no route to stays `silent`.
class TB_API BrowserSockets {
 public:
  /// Receives, updates the browser with the system's clocks, and sends. Call it every frame; it never blocks.
  void exchange(ServerBrowser& browser);

 private:
  std::array<std::optional<UdpSocket>, 4> sockets_;
};

}  // namespace tb
