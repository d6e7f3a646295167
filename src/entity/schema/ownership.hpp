#pragma once

#include <tickback/ids.hpp>
#include <tickback/time.hpp>

namespace tb {

/// Who predicts the entities of a type.
enum class Predictors : std::uint8_t {
  first_owner,    ///< The client in whose slot an entity lives, if any.
  current_owner,  ///< The type is transferable.
  nearby_clients  ///< The type is shared.
};

/// Fields that the library stores after the game's struct, in each entity of a transferable or shared type.
///
/// Such an entity lives in an unowned slot. A client that predicts it has a *proxy* of it: a copy in one of
/// the client's own slots. Proxies are part of the predicted state, so they are sent, rolled back, smoothed
/// and recorded like any own entity. Snapshots have only `owner`, and the other fields are about the proxy.
struct Ownership {
  enum class Role : std::uint8_t {
    reserved,  ///< It holds no entity yet, but has an id for a step to spawn with.
    owned,
    nearby,   ///< It holds a shared entity that is near the player.
    leaving,  ///< Views are going back to the entity's snapshots, and the proxy ends when they have.
    gone,     ///< The entity was despawned. It is hidden until the view's snapshots have caught up.
  };
  /// What the step that is running has done with the proxy.
  enum class Change : std::uint8_t { none, touched, released, despawned };

  /// How long views take to go from an entity's snapshots to its proxy, or back.
  static constexpr Duration handover = 400ms;

  Tick since;  ///< `weight` starts to change once the view has reached this tick.
  EntityId entity;
  float weight = 1;  ///< At 0 views show the entity's snapshots, and at 1 the proxy.
  ClientId owner;
  Role role = Role::reserved;
  Change change = Change::none;

  /// Whether a step may treat it as the client's own.
  [[nodiscard]] bool is_owned() const { return role == Role::owned && change == Change::none; }
  [[nodiscard]] bool is_visible() const { return role != Role::reserved && role != Role::gone; }
};

}  // namespace tb
