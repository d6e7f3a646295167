#include "arena/arena.hpp"

// What each client is sent, by `interest_radius` and `cull_hidden`.

namespace arena {
namespace {

/// From 4 at the centre to 0.8 at the rim.
float weight_at(tb::Vec3 place, const tb::Focus& focus) {
  if (focus.radius == tb::Focus{}.radius) return 1;
  return focus.radius / (focus.radius / 4 + tb::distance(place, focus.centre));
}

}  // namespace

void Arena::update_culler(tb::Server& server) {
  if (!rules_.cull_hidden) return;
  if (!culler_) culler_.emplace(*level_, server);
  culler_->note_tick(server);
}

std::optional<tb::Focus> Arena::focus(tb::Server& server, const tb::Viewer& viewer) {
  if (!rules_.cull_hidden && rules_.interest_radius == 0) return std::nullopt;
  const Player* me = server.owned_by<Player>(viewer.client).first();
  if (me == nullptr) return tb::Focus{{}, 0};
  const bool spectates = me->side == Side::spectator;
  const bool culls = rules_.cull_hidden && culler_ && !(spectates && rules_.spectators_see_all);
  CurrentViewer& current = current_viewers_[viewer.task];
  current = {{me->body.origin}, me->side, culls};
  if (rules_.interest_radius > 0) current.focus.radius = rules_.interest_radius;
  if (culls && !spectates) culler_->look_from(server, viewer, *me);
  return current.focus;
}

float Arena::relevance(tb::Server& server, const tb::Viewer& viewer, tb::EntityId entity) {
  const tb::ClientId owner = server.owner(entity);
  if (!owner) return 1;
  const CurrentViewer& current = current_viewers_[viewer.task];
  // A spectator flies through walls, so culling by what it can see would hide nothing.
  if (current.culls && current.side == Side::spectator) return 0;
  const bool may_withhold =
      current.culls && (current.side == Side::free || server.team(owner) != viewer.team);
  if (const Player* player = server.find<Player>(entity)) {
    if (may_withhold &&
        (player->side == Side::spectator || !culler_->notices(server, viewer, owner, *player)))
      return 0;
    return weight_at(player->body.origin, current.focus);
  }
  const Bolt* bolt = server.find<Bolt>(entity);
  if (bolt == nullptr) return 1;
  return may_withhold && !culler_->notices(viewer, owner, *bolt)
             ? 0
             : weight_at(bolt->flight.position, current.focus);
}

}  // namespace arena
