#pragma once

#include <functional>
#include <string_view>
#include <tickback/export.hpp>
#include <tickback/rows.hpp>
#include <tickback/schema.hpp>

namespace tb {

class Hitboxes;
class SharedStep;
class View;
struct TypeRegistry;

/// A plain struct with a `describe` member. Its default values are what a new one starts from.
template <class T>
concept Described =
    std::is_trivially_copyable_v<T> && alignof(T) <= alignof(std::max_align_t) && Describable<T>;

/// How many entities of a type can live at once.
struct Capacity {
  int per_client = 0;  ///< Owned, and so predicted, by each client.
  int unowned = 0;     ///< Moved by the server alone.
};

/// How clients show the entities of one type that are not their own.
struct Reckoning {
  enum class Mode : std::uint8_t {
    interpolate,     ///< In the past, between snapshots. Extrapolation only bridges gaps.
    dead_reckon,     ///< At the server's present, as predicted from the newest snapshots.
    clients_choice,  ///< As `ClientConfig::dead_reckon` says.
  };

  Mode mode = Mode::dead_reckon;
  /// How long the extrapolation blend to each new snapshot takes, so that nothing jumps. Up to 250 ms.
  Duration convergence = 50ms;
  /// An entity stops when it is this far past its newest snapshot. Up to 1 s.
  Duration limit = 300ms;
};

/// Who is sent an event, besides the client that it is about.
enum class Audience : std::uint8_t {
  everyone,
  interested,  ///< The clients that are being sent one of that client's entities.
  team,
  owner,  ///< Nobody else.
};

/// Where a game names its types. A client and a server must name the same, in the same order.
class TB_API Types {
 public:
  /// What a player asks for in one tick. A game has exactly one.
  template <Described T>
  void command(std::string_view name) {
    add<T>(Role::command, name);
  }

  /// `hitboxes` gives the shapes that shots can hit, from the state as a view shows it and nothing else.
  template <Described T>
  void entity(std::string_view name, Capacity capacity,
              std::function<void(const T&, Hitboxes&)> hitboxes = {}) {
    add<T>(Role::entity, name);
    if (!hitboxes) return equip(capacity, {});
    equip(capacity,
          [hitboxes](const void* state, Hitboxes& out) { hitboxes(*static_cast<const T*>(state), out); });
  }

  /// Lets entities of a type change owner under one id, by `Server::transfer`, `Step::claim` and
  /// `Step::release`. `per_client` is then how many a client may own at once. Those of a client who leaves
  /// stay, with no owner.
  template <Described T>
  void transferable() {
    set_transferable(detail::key_of<T>());
  }

  /// Lets any step change an entity of this type with `Step::touch`, as for a door or a switch. Nobody owns
  /// them, and `per_client` is how many each client can predict at once.
  template <Described T>
  void shared() {
    set_shared(detail::key_of<T>(), 0, {});
  }
  /// The same for something that moves by itself, such as a ball. `move` runs after each tick's steps, on the
  /// server and on each client whose player is within `radius`. It must depend only on its arguments and the
  /// level.
  template <Described T>
  void shared(float radius, std::function<void(T&, const SharedStep&)> move) {
    set_shared(detail::key_of<T>(), radius,
               [move](void* state, const SharedStep& step) { move(*static_cast<T*>(state), step); });
  }

  /// Lets views extrapolate an entity type past its newest snapshot; without this it holds still.
  /// `extrapolate` advances a state by so many seconds, from that state and the level alone. The default
  /// follows `moves_at`.
  template <Described T>
  void reckon(const Reckoning& reckoning, std::function<void(T&, float)> extrapolate = {}) {
    if (!extrapolate) return set_reckoning(detail::key_of<T>(), reckoning, {});
    set_reckoning(detail::key_of<T>(), reckoning, [extrapolate](void* state, float seconds) {
      extrapolate(*static_cast<T*>(state), seconds);
    });
  }

  /// `adjust` changes another client's entity after a view has posed it, such as to keep a rider on the
  /// viewer's lift. It may read the view's times and the viewer's own entities.
  template <Described T>
  void place(std::function<void(T&, const View&)> adjust) {
    set_placing(detail::key_of<T>(),
                [adjust](void* state, const View& view) { adjust(*static_cast<T*>(state), view); });
  }

  /// Something that happens at a tick, such as a shot. One that a step emits is about that step's client.
  /// By default it is withheld from whoever is sent none of that client's entities, since it could give them
  /// away.
  template <Described T>
  void event(std::string_view name, Audience audience = Audience::interested) {
    add<T>(Role::event, name);
    set_audience(audience);
  }

  /// A change that `Server::apply` sends to one player, such as a knock. Both ends run it in the step of the
  /// same command, so it causes no correction.
  template <Described T>
  void effect(std::string_view name) {
    add<T>(Role::effect, name);
  }

  /// Settings that steps depend on, and that `Server::retune` can change during play. A game has at most one.
  template <Described T>
  void tuning(std::string_view name) {
    add<T>(Role::tuning, name);
  }

  /// Names a message, which either end may send, and which is delivered once and in order.
  template <Described T>
  void message(std::string_view name) {
    add<T>(Role::message, name);
  }

  // The type-erased interface, for types that are known only at run time. The templates above call it, and so
  // does the C ABI. Games in C++ have no need of it, and it may change between releases.

  enum class Role : std::uint8_t { command, entity, event, message, tuning, effect };
  using Describe = void (*)(detail::TypeKey key, const void* prototype, Schema& schema);

  void add(Role role, std::string_view name, detail::TypeKey key, const void* prototype, std::size_t size,
           Describe describe);
  /// These two apply to the type that was added last.
  void equip(Capacity capacity, std::function<void(const void*, Hitboxes&)> hitboxes);
  void set_audience(Audience audience);
  void set_reckoning(detail::TypeKey key, const Reckoning& reckoning,
                     std::function<void(void*, float)> extrapolate);
  void set_transferable(detail::TypeKey key);
  void set_shared(detail::TypeKey key, float radius, std::function<void(void*, const SharedStep&)> move);
  void set_placing(detail::TypeKey key, std::function<void(void*, const View&)> adjust);

 private:
  friend TypeRegistry;

  explicit Types(TypeRegistry& registry) : registry_(registry) {}

  void add_ownership(detail::TypeKey key, bool is_shared);

  template <class T>
  void add(Role role, std::string_view name) {
    const T prototype{};
    add(role, name, detail::key_of<T>(), &prototype, sizeof(T),
        [](detail::TypeKey /*key*/, const void* value, Schema& schema) {
          static_cast<const T*>(value)->describe(schema);
        });
  }

  TypeRegistry& registry_;
};

}  // namespace tb
