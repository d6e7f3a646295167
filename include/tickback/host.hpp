#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tickback/console.hpp>
#include <tickback/export.hpp>
#include <tickback/query.hpp>
#include <tickback/server.hpp>
#include <tickback/webrtc.hpp>
#include <vector>

namespace tb {

/// The settings that an operator can change, under these same names. `add_to` registers each with its range
/// and help text.
struct TB_API HostSettings {
  std::string hostname = "Tickback server";
  std::string motd = {};
  std::string rcon_password = {};
  int max_players = 64;
  int tick_rate = 128;
  int snapshot_rate = 0;
  Rewind rewind = Rewind::exact;
  int max_rewind_ms = 500;
  int timeout_s = 10;
  int bytes_per_second = 300'000;
  bool allow_switches = false;
  std::string ticket_issuers = {};
  bool registered_only = false;
  int drain_s = 25;
  int agones_empty_s = 10;
  int agones_arrival_s = 300;
  int threads = 1;
  std::string password = {};  ///< Players must give it to join, unless it is empty or "none".

  void add_to(Settings& settings);
  [[nodiscard]] ServerConfig server_config() const;
};

/// The game's callbacks for a `Host`. Each is optional, and is called between ticks.
struct HostedGame {
  GameId id = {};
  std::string version = {};  ///< If empty, Tickback's own version is reported.
  /// Handles the command `map NAME [LEVEL]`. A config file may call it before `Host::start`.
  std::function<Result<>(const std::string& name, const std::string& level)> change_map = {};
  std::function<void(const std::string& text)> say = {};
  /// Completes the server info for a query: the game fills in `map`, `game_type` and any `extra`.
  std::function<void(ServerFacts&)> describe = {};
  /// Completes a player's entry: the game fills in `score`, and `name` if it has its own.
  std::function<void(ClientId, ServerFacts::Player&)> describe_player = {};
  /// Says that the clients in the host's own process are bots. Queries then count them as such, and each
  /// gives up its seat to a player: see `Admission::is_bot`.
  bool local_clients_are_bots = false;
};

/// Lets browsers join a `Host`. They play on its UDP port. A program that makes one of these must link
/// `tickback::webrtc`, and others need not.
struct WebConfig {
  Address address;  ///< The TCP port that serves the page, and /tickback.json.
  /// The folder of the page's files, with an index.html. If it is empty, only /tickback.json is served.
  std::string folder = {};
  /// The name or IP address that browsers send their packets to. By default it is the host's own address if
  /// it listens on just one, and else the one that the page came from.
  std::string public_host = {};
  decltype(&WebRtcGateway::create) create_gateway = &WebRtcGateway::create;
};

/// What a `Host` is created with. In an address to listen on, port 0 picks a free port.
struct HostConfig {
  Address address;
  HostedGame game = {};
  /// The folder that holds the server's key and filters. It must exist: `StateFolder::open` makes one. If the
  /// path is empty, nothing is written to disk.
  std::string state_folder = {};
  std::vector<Address> masters = {};
  std::optional<Address> rcon = std::nullopt;     ///< The RCON port, which opens once there is a password.
  std::optional<Address> metrics = std::nullopt;  ///< The HTTP port for /metrics and /healthz.
  std::optional<Address> agones = std::nullopt;   ///< The sidecar's REST port.
  /// Called from any of the host's threads, one at a time. Ticks wait for it, so it should not block.
  LogSink log = {};
  /// Further masters, as HOST:PORT. Names are resolved in the background, so a failed lookup does not stop
  /// the server.
  std::vector<std::string> master_names = {};
  std::optional<WebConfig> web = std::nullopt;
};

/// A dedicated server for any game: the socket and the clock, filters and tickets, queries, a console, RCON,
/// metrics and Agones. With a master it can be behind NAT, and with `HostConfig::web` browsers can join.
///
///     auto host = Host::create(settings, config).value();
///     host.console().exec("server.cfg").value();
///     if (Result<> started = host.start(game, level); !started) return started;
///     while (host.running()) host.tick();
///     host.shut_down();
class TB_API Host {
 public:
  /// The result of one tick, for clients that run in this process.
  struct Turn {
    Time now;
    /// The datagrams that the tick sent, valid until the next call on the host or its server.
    std::span<const Datagram> sent;
  };

  /// Opens the state folder and makes the console. `settings` must outlive the host.
  [[nodiscard]] static Result<Host> create(HostSettings& settings, HostConfig config);

  Host(Host&& other) noexcept;
  Host& operator=(Host&& other) noexcept;
  ~Host();

  /// The game adds its own settings and commands here. Filter rules that are given before `start` last for
  /// this run only, and later ones are stored.
  [[nodiscard]] Console& console();
  /// Sends a record to `HostConfig::log` and to the RCON clients that follow the log.
  void log(const LogRecord& record);

  /// Opens the ports and starts the clock. `game` must outlive the host. Call it before any of the functions
  /// below.
  [[nodiscard]] Result<> start(Game& game, Bytes level = {});
  /// Runs queued commands, sleeps until the next tick is due, and then receives, simulates and sends. The
  /// thread wakes once per tick.
  Turn tick();
  /// Becomes false after `quit`, at the end of a drain, and under Agones once the server has been empty for
  /// too long.
  [[nodiscard]] bool running() const;
  /// Refuses new players, and stops running once the others have left or `drain_s` seconds have passed.
  void drain();
  /// Disconnects the players, tells Agones, and tries once more to save any unsaved rules.
  void shut_down();
  /// Call it after `shut_down`. It fails if a rule could not be saved to the state folder, which has also
  /// been logged.
  [[nodiscard]] Result<> rules_saved() const;

  [[nodiscard]] Server& server();
  [[nodiscard]] const Address& address() const;
  /// Where the page is served, if it is.
  [[nodiscard]] std::optional<Address> web_address() const;

 private:
  class TB_HIDDEN Impl;
  explicit Host(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace tb
