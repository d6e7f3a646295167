#pragma once

#include <memory>
#include <optional>
#include <string>
#include <tickback/bulk.hpp>
#include <tickback/connection.hpp>
#include <tickback/export.hpp>
#include <tickback/game.hpp>
#include <tickback/hooks.hpp>
#include <tickback/keys.hpp>
#include <tickback/level.hpp>
#include <tickback/logon.hpp>
#include <vector>

namespace tb {

struct ClientConfig {
  Address server = {};  ///< By default, a server in this process.
  /// If set, the client refuses a server with any other key. Otherwise whoever answers first is trusted.
  std::optional<PublicKey> server_key = std::nullopt;
  /// Called with the server's key before the client reveals its identity. Returning false ends the attempt.
  std::function<bool(const PublicKey&)> trusts = {};
  std::optional<SecretKey> key = std::nullopt;  ///< Without one, the player has a new identity each time.
  PlayerName name{};
  std::vector<std::uint8_t> credentials =
      {};  ///< Up to 512 bytes for `ServerConfig::admit`, such as a ticket.
  /// The most packets of commands in a second; 60 to 256. At the default, each leaves in the frame that makes
  /// it.
  int packet_rate = 256;
  Duration fade = 100ms;     ///< How long a correction takes to be smoothed away; up to 1 s.
  bool dead_reckon = false;  ///< Applies to the entity types that leave the choice to the client.
  Duration timeout = 10s;    ///< How long the server may be silent before the client gives up; 1 to 60 s.
  Entropy entropy = system_entropy;
  /// The transport already encrypts each datagram, so packets are only authenticated. Both ends must say the
  /// same. Never set it for bare UDP.
  bool transport_is_secure = false;
  Hooks hooks = {};
  /// Returns a level that the game has already, as on its disk, so that it need not be fetched. Bytes that do
  /// not match the hash are ignored. The client itself keeps the last 64 MiB of levels, for as long as it
  /// lasts.
  std::function<std::optional<std::vector<std::uint8_t>>(const LevelInfo&)> find_level = {};
  /// Called with each level that has been fetched, for `find_level` to find another time.
  std::function<void(const LevelInfo&, Bytes)> keep_level = {};
  /// Packets are sealed with AES-256-GCM if both ends have the hardware, and else with ChaCha20-Poly1305.
  /// Without this, a seeded run sends the same bytes on every machine.
  bool allow_aes = true;
  /// For a server that asks for one: up to 128 bytes, none of them zero. It is sent encrypted, and only after
  /// the server's key has passed `server_key` and `trusts`.
  std::string password = {};
};

/// One field in which the client's prediction differed from the server's state.
struct Correction {
  Tick tick;  ///< The tick of the command after which the states were compared.
  EntityId entity;
  std::string_view field;
  Text<96> predicted, actual;
};

struct ClientStats {
  Traffic traffic;
  LinkStats link;
  Duration update_age{};                ///< About how long ago the server took the newest snapshot.
  Duration interpolation_delay{};       ///< How far the view is behind the soonest that snapshots arrive.
  Duration command_delay{};             ///< About how long a command takes from being given to being due.
  std::uint64_t commands_sent = 0;      ///< Repeats of a command are not counted.
  std::uint64_t commands_run = 0;       ///< This and the next two come from the server's last command ack.
  std::uint64_t commands_starved = 0;   ///< Commands that the server replaced with neutral ones.
  std::uint64_t commands_clamped = 0;   ///< Commands that used a view that was past the server's limits.
  std::uint64_t corrections = 0;        ///< Snapshots that differed from the prediction, spawning aside.
  std::uint64_t corrections_moved = 0;  ///< Corrections that moved what was drawn, and so were smoothed.
  std::uint64_t server_updates = 0;     ///< Snapshots that changed a `set_by_server` field.
  std::uint64_t events_confirmed = 0;   ///< This and the next three count this client's own events.
  std::uint64_t events_revised = 0;     ///< Events confirmed with a payload other than the predicted one.
  std::uint64_t events_unforeseen = 0;  ///< Events confirmed but never predicted.
  std::uint64_t events_cancelled = 0;
  /// How often a value in an input or a message was clamped to fit its field. Values in steps are counted by
  /// the server.
  std::uint64_t values_out_of_range = 0;
  std::string_view last_out_of_range;  ///< The last such field's name. It lasts as long as the client.

  Duration command_buffer{};  ///< How long its commands wait on the server, on average.
  Duration view_buffer{};     ///< How long after a snapshot arrives the view reaches it, on average.
  int bytes_per_second = 0;   ///< What the path to the server is thought to carry.

  /// How old one player's input is on another's screen, less the time on the wire, if both have this link.
  [[nodiscard]] Duration added_delay() const { return command_buffer + view_buffer; }
};

/// One player's end of a match. It does no I/O. Each frame:
///
///     socket.receive(now, client);
///     client.input(read_input());
///     client.update(now);
///     socket.send(client.drain());
///     draw(client.view());
///
/// The view and the lists that it hands out last until the next `update`.
class TB_API Client final : public Endpoint {
 public:
  enum class State : std::uint8_t { connecting, loading, playing, leaving, disconnected };

  /// Starts to connect. `game` must outlive the client. It fails for a bad config or description; a failure
  /// to connect shows later, in `state` and `ended`.
  [[nodiscard]] static Result<Client> connect(Game& game, const ClientConfig& config, Time now);

  Client(Client&& other) noexcept;
  Client& operator=(Client&& other) noexcept;
  ~Client() override;

  void receive(Time now, const Address& from, Bytes datagram) override;
  /// Sets what the player asks for now. Call it each frame, or more often so that no short press is missed.
  template <class T>
  void input(const T& input) {
    set_input(detail::key_of<T>(), &input);
  }
  /// Cuts the time since the last call into commands, predicts them, and builds the next frame.
  void update(Time now);
  [[nodiscard]] std::span<const Datagram> drain() override;
  /// Stops giving commands, and says goodbye once the last has run, within two seconds. Keep calling
  /// `update`.
  void leave();

  [[nodiscard]] State state() const;
  /// Why the connection ended. It is set once the state is `disconnected`.
  [[nodiscard]] const std::optional<Disconnect>& ended() const;
  /// How much of the level has been downloaded, from 0 to 1.
  [[nodiscard]] float load_progress() const;
  /// This and the next two are known from `loading` on.
  [[nodiscard]] ClientId id() const;
  [[nodiscard]] TickRate rate() const;
  [[nodiscard]] PublicKey server_key() const;
  [[nodiscard]] ClientStats stats() const;
  /// What the server says about itself. It is empty until the state is `loading`.
  [[nodiscard]] const Logon& logon() const;

  /// Whether the server lets this client change its switches.
  [[nodiscard]] bool may_switch() const;
  /// Returns false, and changes nothing, unless `may_switch` is true.
  bool set_switches(const Switches& switches);
  [[nodiscard]] Switches switches() const;

  /// The view to draw. It is empty until the client plays.
  [[nodiscard]] View view() const;
  /// Views for debugging overlays. `received_view` shows others exactly as the newest snapshots have them,
  /// and `predicted_view` shows the poses that dead reckoning is blending them towards.
  [[nodiscard]] View received_view();
  [[nodiscard]] View predicted_view();
  /// The game's tuning at the tick of the newest command.
  template <class T>
  [[nodiscard]] const T& tuning() const {
    return *static_cast<const T*>(tuning(detail::key_of<T>()));
  }
  /// The input to point this frame's camera with: the latest, rounded as commands will carry it.
  template <class T>
  [[nodiscard]] const T& look() const {
    return *static_cast<const T*>(look(detail::key_of<T>()));
  }
  /// Counts the calls of `update`, from 1.
  [[nodiscard]] std::uint64_t frame() const;
  /// The tick of the newest command.
  [[nodiscard]] Tick tick() const;
  /// The frame that a recent command was aimed in, or 0 if the command is too old.
  [[nodiscard]] std::uint64_t frame_of(Tick command) const;
  /// The synchronised clock: the server's present, as of this frame.
  [[nodiscard]] Moment server_time() const;
  /// How fast game time is passing for this client's commands: 1 as a rule, and 0 while the game is paused.
  [[nodiscard]] double time_scale() const;
  /// About how long ago the server took the newest snapshot that covers this entity.
  [[nodiscard]] std::optional<Duration> update_age(EntityId id) const;

  /// The entities that entered the view with this frame, and those that left it.
  [[nodiscard]] std::span<const EntityId> spawned() const;
  [[nodiscard]] std::span<const EntityId> despawned() const;
  [[nodiscard]] std::span<const Correction> corrections() const;
  template <class T>
  [[nodiscard]] Rows<Event, const T> events() const {
    return Rows<Event, const T>(events(detail::key_of<T>()));
  }

  /// The messages from the server that arrived for this frame. Each row's key is the empty id.
  template <class T>
  [[nodiscard]] Rows<ClientId, const T> messages() const {
    return Rows<ClientId, const T>(messages(detail::key_of<T>()));
  }
  /// Sends a message to the server. Returns false, and sends nothing, if the client is neither loading nor
  /// playing, or if 16 kB of messages are unacknowledged.
  template <class T>
  [[nodiscard]] bool send(const T& message) {
    return send(detail::key_of<T>(), &message);
  }

  /// As `Server::send_bulk`. It returns false too if the client is neither loading nor playing.
  [[nodiscard]] bool send_bulk(std::uint32_t tag, Bytes bytes);
  /// The transfers to and from the server, as of this frame.
  [[nodiscard]] std::span<const BulkTransfer> bulk_transfers() const;

  // The type-erased interface, for types that are known only at run time. The templates above call it, and so
  // does the C ABI. Games in C++ have no need of it, and it may change between releases.

  /// Runs `update` in stages, for a host that takes no callbacks. After `begin_update`, call `next_callback`
  /// and do what it says until it is empty. After a `load` callback, pass the result of loading as `loaded`.
  void begin_update(Time now);
  [[nodiscard]] GameCallback next_callback(const Result<>& loaded = {});

  void set_input(detail::TypeKey key, const void* input);
  [[nodiscard]] const void* look(detail::TypeKey key) const;
  [[nodiscard]] const void* tuning(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<Event> events(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<ClientId> messages(detail::TypeKey key) const;
  [[nodiscard]] bool send(detail::TypeKey key, const void* message);

 private:
  friend struct Tampering;
  friend class Tracer;
  class TB_HIDDEN Impl;
  struct TB_API Release {
    void operator()(Impl* impl) const;
  };

  explicit Client(Impl* impl);

  std::unique_ptr<Impl, Release> impl_;
};

}  // namespace tb
