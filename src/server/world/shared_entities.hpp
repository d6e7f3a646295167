#pragma once

#include <functional>

#include "entity/store/proxies.hpp"
#include "protocol/control/session_parameters.hpp"
#include "server/world/sleeping_entities.hpp"
#include "sim/step/tunings.hpp"

namespace tb {

/// Moves the shared entities, and keeps them in step with the proxies of the clients that predict them.
///
/// A proxy moves once for each of its client's commands, so while those are late it trails the entity. That
/// is no difference as long as it would get to the same state, and a touch made then is carried forward to
/// the present.
class SharedEntities {
 public:
  /// Says whether a client may have a proxy of the entity in a slot. A proxy must not give away one that is
  /// withheld.
  using MayPredict = std::function<bool(Slot)>;

  /// The references must outlive it.
  SharedEntities(Entities& entities, SleepingEntities& sleeping, const Tunings& tunings,
                 const SessionParameters& params);

  void begin_tick(Tick tick) { next_move_ = tick; }
  /// Brings what others have done to the entities into a client's proxies.
  void update_proxies(ClientId client, const MayPredict& may_predict);
  /// Brings what a step has touched into the entities. `due` is the tick of its command.
  void apply_step(ClientId client, Tick due);
  /// Runs each awake entity's own motion. Call it after the tick's steps.
  void move_all();
  /// Gives a client proxies of the nearest of `awake`, and starts to take away the others.
  void choose_nearby(ClientId client, Entries awake, const MayPredict& may_predict);

 private:
  struct ProxyTime {
    EntityId life;   ///< That of the proxy itself.
    Tick next_move;  ///< The proxy holds the entity as it was before the move of this tick.
  };

  /// Runs an entity's motion for the ticks from `from` up to the present.
  void catch_up(const Type& type, void* object, Tick from) const;
  [[nodiscard]] bool is_at_rest(Slot slot);
  /// Whether a proxy would be the same as its entity, if it caught up.
  [[nodiscard]] bool leads_to(Slot proxy, Slot slot);
  [[nodiscard]] std::optional<Vec3> position_of_player(ClientId client) const;
  void choose_nearby(Proxies proxies, Entries candidates, std::optional<Vec3> centre,
                     const MayPredict& may_predict);

  Entities& entities_;
  SleepingEntities& sleeping_;
  const Tunings& tunings_;
  const SessionParameters& params_;
  Tick next_move_;
  Paged<ProxyTime> times_;  ///< By proxy.
  Vector<std::byte> scratch_;
  Vector<Code> codes_;
  Vector<std::pair<float, Slot>> nearest_;
};

}  // namespace tb
