#pragma once

#include <functional>
#include <optional>
#include <tickback/captured_shot.hpp>
#include <tickback/datagram.hpp>
#include <tickback/disconnect.hpp>
#include <tickback/events.hpp>
#include <tickback/export.hpp>
#include <tickback/result.hpp>
#include <tickback/types.hpp>
#include <tickback/view.hpp>
#include <vector>

namespace tb {

class Server;
class Stepper;
class Tunings;

/// One tick of a shared entity's own motion.
class TB_API SharedStep {
 public:
  SharedStep(const Tunings& tunings, TickRate rate, Tick tick)
      : tunings_(&tunings), rate_(rate), tick_(tick) {}

  template <class T>
  [[nodiscard]] const T& tuning() const {
    return *static_cast<const T*>(tuning(detail::key_of<T>()));
  }
  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] TickRate rate() const { return rate_; }
  /// One tick, in seconds.
  [[nodiscard]] float dt() const { return rate_.dt(); }

  /// As `Step`'s, for the C ABI.
  [[nodiscard]] const void* tuning(detail::TypeKey key) const;

 private:
  const Tunings* tunings_;
  TickRate rate_;
  Tick tick_;
};

/// One command of one client. It reaches only what that client can know, which is why it can be predicted,
/// and its outcome must not depend on which end it runs on or on whether it is a replay.
class TB_API Step {
 public:
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;

  template <class T>
  [[nodiscard]] const T& input() const {
    return *static_cast<const T*>(input(detail::key_of<T>()));
  }

  /// The game's tuning at this command's tick.
  template <class T>
  [[nodiscard]] const T& tuning() const {
    return *static_cast<const T*>(tuning(detail::key_of<T>()));
  }

  /// The effects of a type that this command runs, oldest first. Each row's key is the tick at which the
  /// server applied it.
  template <class T>
  [[nodiscard]] Rows<Tick, const T> effects() const {
    return Rows<Tick, const T>(effects(detail::key_of<T>()));
  }

  /// The client's entities of a type.
  template <class T>
  [[nodiscard]] Rows<EntityId, T> own() const {
    return Rows<EntityId, T>(own(detail::key_of<T>()));
  }

  /// The client's first entity of a type, or null if it has none.
  template <class T>
  [[nodiscard]] T* self() const {
    return own<T>().first();
  }

  /// Makes an entity that the client owns. Returns the empty id if its capacity for that type is used up.
  template <class T>
  EntityId spawn(const T& state) {
    return spawn(detail::key_of<T>(), &state);
  }

  /// Despawns an entity. It does nothing unless the client owns that entity.
  void despawn(EntityId id);

  /// Makes the client the owner of a transferable entity that its view shows, as when it enters a car.
  /// Returns null if another client owns it, or this one owns as many as it may. If another was first and the
  /// client could not know, the server's step gets null, and the client is corrected.
  template <class T>
  T* claim(EntityId id) {
    return static_cast<T*>(claim(detail::key_of<T>(), id));
  }
  /// Leaves one of the client's transferable entities with no owner, in the state that this step ends with.
  void release(EntityId id);

  /// The shared entities of a type that the client is predicting: those nearby, and those that it touched
  /// lately.
  template <class T>
  [[nodiscard]] Rows<EntityId, const T> shared() const {
    return Rows<EntityId, const T>(shared(detail::key_of<T>()));
  }
  /// One shared entity, as predicted or else as the view shows it. Null if the view does not show it.
  template <class T>
  [[nodiscard]] const T* shared(EntityId id) const {
    return static_cast<const T*>(shared(detail::key_of<T>(), id));
  }
  /// Returns a shared entity for this step to change, or null if it is gone. The server's step gets it with
  /// every earlier touch applied, so decide from this state. It lasts until the next call.
  template <class T>
  [[nodiscard]] T* touch(EntityId id) {
    return static_cast<T*>(touch(detail::key_of<T>(), id));
  }
  /// As `View::nth`, without the cost of building the whole view.
  template <class T>
  [[nodiscard]] EntityId nth(std::size_t number) const {
    return nth(detail::key_of<T>(), number);
  }

  template <class T>
  void emit(const T& event) {
    emit(detail::key_of<T>(), &event);
  }

  /// The frame that the player was looking at when giving this command. It is built on first use, and each
  /// entity is posed when it is asked for, so ask only for what the step needs.
  [[nodiscard]] View view() const;
  /// The client's first entity of a type as that frame drew it, which is where a shot starts. Null if the
  /// frame did not show it, as just after a spawn or a respawn. `view().self` would then give the life
  /// before.
  template <class T>
  [[nodiscard]] const T* drawn() const {
    return view().find<T>(own<T>().first_key());
  }
  /// Like `view`, but its `all` lists only others' entities of one type whose `locates` field was within
  /// `radius` in their last snapshot. It is cheap enough for every step, as for players who block each other.
  /// The type must have such a field. The view lasts until the next call.
  template <class T>
  [[nodiscard]] View view_near(Vec3 centre, float radius) const {
    return view_near(detail::key_of<T>(), centre, radius);
  }
  /// The view of the previous command, for sweeping between that view and this command's.
  [[nodiscard]] View previous_view() const;
  /// The world as the server had it at an earlier tick. A client cannot know that, so on a client it shows no
  /// other entities. The views of two consecutive ticks can be held at once.
  [[nodiscard]] View history(Tick tick) const;

  [[nodiscard]] ClientId client() const;
  /// The tick at which the command is due. It is the same on both ends, even if the command runs late.
  [[nodiscard]] Tick tick() const;
  [[nodiscard]] TickRate rate() const;
  /// One tick, in seconds.
  [[nodiscard]] float dt() const { return rate().dt(); }
  /// True for the one run of this command whose outcome stands. A client predicts and replays it, and the
  /// server may replay it too, to find out what the client saw. Use this only to write logs and the like: the
  /// outcome must not depend on it.
  [[nodiscard]] bool is_authoritative() const;

  // The type-erased interface, for types that are known only at run time. The templates above call it, and so
  // does the C ABI. Games in C++ have no need of it, and it may change between releases.

  [[nodiscard]] const void* input(detail::TypeKey key) const;
  [[nodiscard]] const void* tuning(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<EntityId> own(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<Tick> effects(detail::TypeKey key) const;
  EntityId spawn(detail::TypeKey key, const void* state);
  void* claim(detail::TypeKey key, EntityId id);
  [[nodiscard]] detail::RawRows<EntityId> shared(detail::TypeKey key) const;
  [[nodiscard]] const void* shared(detail::TypeKey key, EntityId id) const;
  [[nodiscard]] void* touch(detail::TypeKey key, EntityId id);
  [[nodiscard]] EntityId nth(detail::TypeKey key, std::size_t number) const;
  void emit(detail::TypeKey key, const void* event);
  [[nodiscard]] View view_near(detail::TypeKey key, Vec3 centre, float radius) const;
  [[nodiscard]] bool is_located(detail::TypeKey key) const;

  // For `launch` and `fly`, which tell the library of their impacts. These too may change between releases.

  /// Whether anyone is listening for the shots of this run of the step.
  [[nodiscard]] bool captures_shots() const;
  void capture_impact(ShotKind kind, Tick launched, const Ray& ray, const Hit& hit, const View& tested) const;

 private:
  friend Stepper;

  explicit Step(Stepper& stepper) : stepper_(stepper) {}

  Stepper& stepper_;
};

/// A client for which the server is choosing what to send. The choice lasts for some ticks, and what is sent
/// is drawn later still, so look ahead by `own_lead` and `others_lead`.
struct Viewer {
  ClientId client;
  Team team = Team::none;
  /// How far past now its own entities may be shown in a frame that this choice affects.
  Duration own_lead{};
  Duration others_lead{};  ///< How far past now other entities may be shown in such a frame.
  /// Which of `ServerConfig::tasks` is asking. It is 0 unless `Game::has_parallel_relevancy`.
  std::size_t task = 0;
};

/// Entities that are located further than `radius` from `centre` are not sent.
struct Focus {
  Vec3 centre;
  float radius = std::numeric_limits<float>::infinity();
};

/// The part of a Game that runs on the server and on every client.
class TB_API GameOnBothEnds {
 public:
  virtual ~GameOnBothEnds() = default;

  /// Names the game's command, entities, events and messages.
  virtual void describe(Types& types) const = 0;
  /// Takes the level, a blob of the game's own making that the server sends to each client. A client should
  /// not trust it. On failure, keep the level that was loaded before.
  virtual Result<> load(Bytes /*level*/) { return {}; }
  /// For a game that loads in the background. After `load`, a client calls this in each frame until it
  /// returns 1 or fails, or the connection ends. The level's bytes last until then, or else as long as the
  /// Client, so stop a loading thread before that goes. A server never calls this, so there `load` must
  /// finish.
  virtual Result<float> load_progress() { return 1.F; }
  /// Runs one command. The outcome must depend only on `step`, on described fields and on the level.
  virtual void step(Step& step) const = 0;

  /// If set, it is called from within the step with each shot of this instance's end, once however often the
  /// command is replayed. A shot that a correction moves to another command counts as a new one. It is for
  /// logs, and must not change what the step does.
  std::function<void(const CapturedShot&)> on_shot;
};

/// The hooks of a Game that run on the server only. A tick runs `join`, `tick_world`, each client's steps,
/// `resolve` and `leave`, in that order. While the game is paused, only the last two run. A Server can be
/// moved, so keep no reference to it between calls.
class TB_API GameOnServer {
 public:
  virtual ~GameOnServer() = default;

  /// A level has begun, with no entities in it.
  virtual void begin(Server& /*server*/) {}
  /// A client has loaded the level, so spawn its player. This is called again after each change of level.
  virtual void join(Server& /*server*/, ClientId /*client*/) {}
  /// A client that joined has gone. Its entities are despawned after this returns.
  virtual void leave(Server& /*server*/, ClientId /*client*/, const Disconnect& /*why*/) {}
  /// Moves the entities that no client owns.
  virtual void tick_world(Server& /*server*/) {}
  /// Acts on the steps' events. Apply damage here, so that the order of the clients never decides who wins
  /// when two shoot each other in one tick.
  virtual void resolve(Server& /*server*/) {}
  /// Three corners for each triangle of the level that is loaded, for the inspector to draw. It is called
  /// only while a demo is being written, which keeps the first 500,000 triangles.
  [[nodiscard]] virtual std::vector<Vec3> level_triangles() const { return {}; }
};

/// The part of a Game that tells the server which entities to send to each client. The server asks about 32
/// times a second for each client, and at once for whatever has spawned or teleported. These hooks must
/// change no entity.
class TB_API GameRelevancy {
 public:
  virtual ~GameRelevancy() = default;

  /// Limits the entities that `relevance` is then asked about for this viewer. By default it is asked about
  /// all. Return none to send the viewer everything without asking, which is cheapest.
  virtual std::optional<Focus> focus(Server& /*server*/, const Viewer& /*viewer*/) {
    return lacks_relevance_ ? std::nullopt : std::optional(Focus{});
  }
  /// Return true if `ServerConfig::tasks` may call `focus` and `relevance` for several viewers at once. They
  /// may then only read entities, teams and the tuning, and must keep scratch space for each `Viewer::task`.
  [[nodiscard]] virtual bool has_parallel_relevancy() const { return false; }

 private:
  friend class RelevancySet;
  friend class StepCheck;

  /// Returns the priority of an entity in focus, and 0 withholds it. When not all entities fit in a snapshot,
  /// one with twice the priority is sent about twice as often. It is private, but is overridden as usual.
  virtual float relevance(Server& /*server*/, const Viewer& /*viewer*/, EntityId /*entity*/) {
    // An override cannot call a private function, so getting here proves that the game has none.
    if (!has_parallel_relevancy()) lacks_relevance_ = true;
    return 1;
  }

  bool lacks_relevance_ = false;
};

/// A game's rules. Derive from this, and override the hooks of its three parts. The server and each client
/// have an instance of their own.
class TB_API Game : public GameOnBothEnds, public GameOnServer, public GameRelevancy {};

/// A point in an update at which the game has something to do. `update` turns each into a call on the Game,
/// and the C ABI can instead hand them one by one to a host that takes no callbacks.
struct GameCallback {
  enum class Kind : std::uint8_t { none, load, join, tick_world, step, resolve, leave };

  Kind kind = Kind::none;
  ClientId client{};                ///< The client that joins, steps or leaves.
  Step* step = nullptr;             ///< This and the next two last until the next callback is asked for.
  const Disconnect* why = nullptr;  ///< Why the client leaves.
  Bytes level{};                    ///< The level to load.

  explicit operator bool() const { return kind != Kind::none; }
};

}  // namespace tb
