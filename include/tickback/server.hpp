#pragma once

#include <memory>
#include <optional>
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

/// What a step's view is on the server.
enum class Rewind : std::uint8_t {
  exact,    ///< Exactly the frame that the client drew.
  classic,  ///< The server's own history, blended at the client's time. For comparison.
  off,      ///< The present. For comparison.
};

class ReplayObserver;

/// What a server counts of commands, for each client and in all.
struct CommandCounts {
  std::uint64_t run = 0;
  std::uint64_t starved = 0;  ///< Came too late or never, and were replaced by neutral ones.
  std::uint64_t clamped = 0;  ///< Used a view that was past the limits.

  std::uint64_t rewound = 0;      ///< Tested a shot against a view.
  std::uint64_t replayed = 0;     ///< Extra steps that reproduced what a client had mispredicted.
  std::uint64_t corrections = 0;  ///< Mispredictions, as clients report them.

  // Each command that breaks a limit counts in one of these, whether or not it uses its view. An honest
  // client within `max_rewind` has none.
  /// Its view was older than the round trip allows, or the round trip is over the limit.
  std::uint64_t too_old = 0;
  std::uint64_t backdated = 0;  ///< Its view went back, or named what was never sent.
  std::uint64_t frozen = 0;     ///< Its view stood still, held one snapshot too long, or was stale too often.
  std::uint64_t early = 0;  ///< It came over half a second before its tick, as from a clock that runs fast.

  std::uint64_t hits_refused = 0;  ///< Hits that `Server::rule_on` refused.
  /// Effects that ran at their deadline, because the client had not run them.
  std::uint64_t effects_forced = 0;
};

struct ClientInfo {
  /// A seat goes through these in order. A change of level returns it to `loading`, and a connection that
  /// ends makes it a `zombie`.
  enum class State : std::uint8_t {
    vacant,
    connecting,  ///< Admitted, but no packet has arrived from it yet.
    loading,
    playing,
    /// Out of the game. It holds the seat for about a second, to deliver its last messages and absorb late
    /// packets.
    zombie,
  };

  ClientId id;
  State state = State::vacant;
  Address address;
  PublicKey key;
  /// The name that it asked for, unless that draws as nothing or looks like another client's. It is then
  /// given one such as "Player 3" or "Ada(2)". It may hold any byte but zero.
  PlayerName name;
  std::optional<Text<64>> account;  ///< Set only for a registered player.
  Team team = Team::none;
  bool has_rejoined = false;        ///< It has come back to what `Server::hold_seat` kept.
  std::optional<Disconnect> ended;  ///< Why it is a zombie, or was never given a seat.
  Duration connected{};
  LinkStats link;
  CommandCounts commands;
  /// About how long its last command took from being given to being run.
  Duration command_age{};
  Duration view_age{};                    ///< How old that command's view was when it ran.
  int bytes_per_second = 0;               ///< Its budget for snapshots, which congestion lowers.
  std::size_t message_bytes_waiting = 0;  ///< Reliable messages that it has not acknowledged.
  std::uint64_t messages_refused = 0;     ///< Times that `send` or `broadcast` found no room for it.
  std::uint64_t events_skipped = 0;       ///< Events that it was not sent, because it was too far behind.
  /// From 0 to 1: how much of the level it has, and what its `Game::load_progress` last said.
  float download_progress = 0, load_progress = 0;
  bool is_bot = false;  ///< As `Admission::is_bot`.
};

/// A client that has proved its key, and asks for a seat.
struct Applicant {
  Address address;
  PublicKey key;
  PlayerName name;
  Bytes credentials;
  std::string_view password = {};  ///< Its `ClientConfig::password`. It lasts only for the call to `admit`.
};

struct Admission {
  std::optional<std::string> refusal = std::nullopt;  ///< What to tell a client that may not join.
  /// Marks a registered player. On a full server, such a player displaces the newest unregistered player.
  std::optional<Text<64>> account = std::nullopt;
  /// Marks a client that only fills a seat. On a full server, the newest such client gives its seat to anyone
  /// else who is admitted, and is disconnected with `server_full`.
  bool is_bot = false;
};

/// `Server::reconfigure` can change every member except the first three and those from `measure_fields` on.
struct ServerConfig {
  int max_clients = 16;   ///< 1 to 2,048.
  int tick_rate = 128;    ///< 20 to 256 a second. Clients send one command for each tick.
  int snapshot_rate = 0;  ///< From 10 a second to the tick rate; 0 means every tick.
  Rewind rewind = Rewind::exact;
  /// The longest round trip that shots are rewound for, up to 1 s. Buffers and frames get 250 ms more, or
  /// up to 350 at the lowest rates.
  Duration max_rewind = 500ms;
  Duration timeout = 10s;  ///< How long a client may be silent before it is dropped; 1 to 60 s.
  /// How long a client may take to load a level, or go without fetching any more of it; 1 s to 1 h. While its
  /// game loads, `timeout` does not apply.
  Duration load_timeout = 300s;
  /// The most that snapshots to one client may take; at least 16,000. Entities that do not fit are deferred,
  /// lowest priority first.
  int bytes_per_second = 300'000;
  bool allow_switches = false;  ///< For demonstrations: it lets a cheat choose between two views of a target.
  Logon logon = {};
  /// Decides whether a client may join. Without it, everyone is admitted and nobody is registered.
  std::function<Admission(const Applicant&)> admit = {};
  /// Called when a client's state or address changes, or a client is refused. It must not call the server.
  std::function<void(const ClientInfo&)> watch = {};
  /// Fills `Server::field_costs`, at some cost in time. `tasks` is then not used.
  bool measure_fields = false;
  std::optional<SecretKey> key = std::nullopt;  ///< Without one, the server has a new identity each run.
  Entropy entropy = system_entropy;
  /// The transport already encrypts each datagram, so packets are only authenticated. Both ends must say the
  /// same. Never set it for bare UDP.
  bool transport_is_secure = false;
  Hooks hooks = {};
  Tasks tasks = {};
};

struct ServerStats {
  Traffic traffic;
  CommandCounts commands;
  std::uint64_t ticks = 0;
  std::uint64_t ticks_skipped = 0;  ///< Ticks are skipped when `update` is not called for over 250 ms.
  std::uint64_t clients_joined = 0;
  std::uint64_t clients_lost =
      0;                   ///< Joined, and went other than by leaving, shut-down or a bot's giving way.
  Duration client_time{};  ///< Time spent connected, summed over the clients.
  std::uint64_t values_out_of_range = 0;  ///< Times that a value did not fit its field, and was clamped.
  std::string_view last_out_of_range;     ///< The last such field's name. It lasts as long as the server.
  std::uint64_t state_hash = 0;           ///< A hash of every entity at every tick so far.
};

/// A hit that a step found, for the server to rule on.
struct HitClaim {
  Event shot;  ///< The shot's event, as `Server::events` gave it.
  Vec3 origin;
  EntityId victim;
  std::optional<Tick> shooter_died = std::nullopt;
};

/// Rewinding favours the shooter. These give something back to the victim, and so make exceptions to "what
/// you saw is what you hit".
struct HitPolicy {
  /// Whether a shot counts if its shooter was already dead, but could not have seen it yet.
  bool dead_may_shoot = false;
  /// A hit is refused if its victim has been out of the shot's sight for longer than this.
  std::optional<Duration> longest_cover = std::nullopt;
  /// Returns true to refuse a hit, as for a shield raised since.
  std::function<bool(const HitClaim&)> veto = {};
};

enum class HitRuling : std::uint8_t { stands, shooter_dead, behind_cover, vetoed };

struct FieldCost {
  std::string name;        ///< A field, or an event type.
  std::uint64_t bits = 0;  ///< Sent to all clients so far.
};

/// The authoritative end of a match. It does no I/O: feed it datagrams and the time, and send what it gives.
///
///     socket.receive(now, server);
///     server.update(now);
///     socket.send(server.drain());
class TB_API Server final : public Endpoint {
 public:
  /// `game` must outlive the server. Tick 0 is at `now`.
  [[nodiscard]] static Result<Server> create(Game& game, const ServerConfig& config, Time now,
                                             Bytes level = {}, const LevelOptions& options = {});

  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  ~Server() override;

  void receive(Time now, const Address& from, Bytes datagram) override;
  /// Runs the ticks that are due.
  void update(Time now);
  [[nodiscard]] std::span<const Datagram> drain() override;
  /// When `update` next has work. It has some at the tick rate even while the game is slowed or paused.
  [[nodiscard]] Time next_tick_at() const;

  /// Despawns everything and has each client load `level`. On failure nothing changes. It fails in `step`,
  /// `focus` and `relevance`.
  Result<> change_level(Bytes level, const LevelOptions& options = {});
  /// Changes the server's settings while it runs. On failure nothing changes.
  Result<> reconfigure(const ServerConfig& config);
  [[nodiscard]] const ServerConfig& config() const;

  /// Changes the game's tuning a second from now, at the tick returned, which every client learns in advance.
  /// In `Game::begin`, or with no client playing, it does so at once. It outlasts a change of level.
  template <class T>
  Tick retune(const T& tuning) {
    return retune(detail::key_of<T>(), &tuning);
  }
  /// The game's tuning at the current tick.
  template <class T>
  [[nodiscard]] const T& tuning() const {
    return *static_cast<const T*>(tuning(detail::key_of<T>()));
  }

  /// Stops or restarts game time, one round trip of the slowest player from now. While it is stopped no tick
  /// runs, so whatever counts ticks stops too. Messages still arrive, and `Game::resolve` is called for them
  /// with `tick` unchanged. Clients can leave and connect, but join the game only when it goes on.
  void set_paused(bool paused);
  /// Slows game time to between 0.05 and 1 times real time, as soon as `set_paused` would act. Ticks come
  /// further apart and `dt` stays the same.
  Result<> set_time_scale(double scale);
  /// How fast game time is passing now: 0 while it is paused.
  [[nodiscard]] double time_scale() const;
  /// The real time since the server was created, as of the last `update` or `receive`.
  [[nodiscard]] Duration uptime() const;

  /// For `Game::leave`: keeps a copy of the client's entities and team. If its key returns to this level
  /// within `grace`, it has them back before `Game::join` is called. It has its seat and its ids back too,
  /// unless the server filled up meanwhile. Transferable entities are not kept, since they stay in the world.
  void hold_seat(ClientId client, Duration grace = 60s);

  void set_team(ClientId client, Team team);
  [[nodiscard]] Team team(ClientId client) const;
  /// Disconnects a client at the end of the tick.
  void kick(ClientId client, std::string_view why);
  /// Says goodbye to every client at once. Send what `drain` then gives. Not for use in a hook.
  void shut_down();

  /// The tick that is running, or else the last that ran.
  [[nodiscard]] Tick tick() const;
  [[nodiscard]] TickRate rate() const;
  [[nodiscard]] const PublicKey& public_key() const;
  /// The clients that are connecting, loading or playing. Zombies are left out.
  [[nodiscard]] std::span<const ClientId> clients() const;
  [[nodiscard]] ClientInfo info(ClientId client) const;
  [[nodiscard]] ServerStats stats() const;
  [[nodiscard]] std::vector<FieldCost> field_costs() const;

  // Entities. A pointer to one stays good until it is despawned.

  /// Returns the empty id if the type's capacity is used up, or `owner` is not playing.
  template <class T>
  EntityId spawn(const T& state, ClientId owner = {}) {
    return spawn(detail::key_of<T>(), &state, owner);
  }
  void despawn(EntityId id);
  /// Starts a new life: the entity keeps its state and gets a new id, so shots at the old life find nothing.
  EntityId respawn(EntityId id);

  template <class T>
  [[nodiscard]] T* find(EntityId id) {
    return static_cast<T*>(find(detail::key_of<T>(), id));
  }
  template <class T>
  [[nodiscard]] Rows<EntityId, T> all() {
    return Rows<EntityId, T>(all(detail::key_of<T>()));
  }
  template <class T>
  [[nodiscard]] Rows<EntityId, T> owned_by(ClientId client) {
    return Rows<EntityId, T>(owned_by(detail::key_of<T>(), client));
  }
  [[nodiscard]] ClientId owner(EntityId id) const;
  /// As `View::nth`.
  template <class T>
  [[nodiscard]] EntityId nth(std::size_t number) const {
    return nth(detail::key_of<T>(), number);
  }
  /// Gives a transferable entity to a client, or with the empty id to nobody. It takes effect at each
  /// client's next command. Returns false if the entity is gone, or the client is not playing or owns as many
  /// as it may.
  bool transfer(EntityId id, ClientId to);
  /// Where an entity is in the world, going by its `locates` and `orients` fields and those of its parents.
  [[nodiscard]] Transform locate(EntityId id) const;

  /// Lets an entity sleep from the end of this tick, so that it costs nothing in ticks and snapshots. Views
  /// and shots still find it. Any change to it wakes it, and it then stays awake until this is called again.
  /// Returns false for an entity that has an owner or a parent.
  bool sleep(EntityId id);
  [[nodiscard]] bool is_asleep(EntityId id) const;

  /// Whether the client's newest snapshot has this entity, or the client has been sent it asleep.
  [[nodiscard]] bool is_sent(EntityId id, ClientId client) const;

  // Events and messages. The lists are for the game's hooks, and are emptied after each tick.

  /// What this tick's steps emitted.
  template <class T>
  [[nodiscard]] Rows<Event, const T> events() const {
    return Rows<Event, const T>(events(detail::key_of<T>()));
  }
  /// Sends an effect to a player. It runs in the first command that the client makes after it arrives, which
  /// is about a round trip from now. The deadline is 250 ms after that round trip, or after `max_rewind` if
  /// that is shorter, and the server then runs it regardless. Returns false, and does nothing, if the client
  /// is not playing or already has 128 effects waiting.
  template <class T>
  bool apply(ClientId client, const T& effect) {
    return apply(detail::key_of<T>(), &effect, client);
  }

  /// For `resolve`: applies a policy to a hit, and counts it against the shooter if it is refused.
  HitRuling rule_on(const HitClaim& claim, const HitPolicy& policy, const Collision& world);
  /// Sends an event to its type's audience, whose clients start it when their views reach this tick. An event
  /// about nobody goes to everyone.
  template <class T>
  void emit(const T& event, ClientId about = {}) {
    emit(detail::key_of<T>(), &event, about);
  }

  /// The messages that have arrived since the last tick, from playing and loading clients alike.
  template <class T>
  [[nodiscard]] Rows<ClientId, const T> messages() const {
    return Rows<ClientId, const T>(messages(detail::key_of<T>()));
  }
  /// Sends a reliable message. A burst is spread over time. Returns false, and sends nothing, if the client
  /// has 1 MiB of messages waiting.
  template <class T>
  bool send(ClientId client, const T& message) {
    return send(detail::key_of<T>(), &message, client);
  }
  /// Returns false if any client had no room. The others are still sent it.
  template <class T>
  bool broadcast(const T& message) {
    return broadcast(detail::key_of<T>(), &message);
  }

  /// Copies up to 64 MiB, and sends them with the bandwidth that nothing else needs. Transfers to one client
  /// arrive in order. Returns false if the client has gone, or would have over 128 MiB or 256 transfers
  /// waiting.
  [[nodiscard]] bool send_bulk(ClientId client, std::uint32_t tag, Bytes bytes);
  /// The transfers to and from all clients. Like `messages`, it is for the game's hooks up to `resolve`.
  [[nodiscard]] std::span<const BulkTransfer> bulk_transfers() const;

  // The type-erased interface, for types that are known only at run time. The templates above call it, and so
  // does the C ABI. Games in C++ have no need of it, and it may change between releases.

  /// Runs `update` in stages, for a host that takes no callbacks. After `begin_update`, call `next_callback`
  /// and do what it says until it is empty.
  void begin_update(Time now);
  [[nodiscard]] GameCallback next_callback();

  EntityId spawn(detail::TypeKey key, const void* state, ClientId owner);
  [[nodiscard]] EntityId nth(detail::TypeKey key, std::size_t number) const;
  [[nodiscard]] void* find(detail::TypeKey key, EntityId id);
  [[nodiscard]] detail::RawRows<EntityId> all(detail::TypeKey key);
  [[nodiscard]] detail::RawRows<EntityId> owned_by(detail::TypeKey key, ClientId client);
  [[nodiscard]] detail::RawRows<Event> events(detail::TypeKey key) const;
  void emit(detail::TypeKey key, const void* event, ClientId about);
  bool apply(detail::TypeKey key, const void* effect, ClientId client);
  Tick retune(detail::TypeKey key, const void* tuning);
  [[nodiscard]] const void* tuning(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<ClientId> messages(detail::TypeKey key) const;
  bool send(detail::TypeKey key, const void* message, ClientId client);
  bool broadcast(detail::TypeKey key, const void* message);

 private:
  friend class Recorder;
  class TB_HIDDEN Impl;
  struct TB_API Release {
    void operator()(Impl* impl) const;
  };

  explicit Server(Impl* impl);

  /// Passes `observer` everything that a demo needs from now on, until it detaches itself.
  void attach(ReplayObserver& observer);

  std::unique_ptr<Impl, Release> impl_;
};

}  // namespace tb
