#include <tickback/view.hpp>

#include "view/scene.hpp"

namespace tb {

RawRows<EntityId> View::all(TypeKey key) const { return scene_->entities_.all(key); }

RawRows<EntityId> View::own(TypeKey key) const {
  return scene_->viewer_ ? scene_->entities_.owned_by(scene_->viewer_, key) : RawRows<EntityId>{};
}

const void* View::find(TypeKey key, EntityId id) const { return scene_->entities_.find(key, id); }

ClientId View::owner(EntityId id) const { return scene_->entities_.owner(id); }

ClientId View::viewer() const { return scene_->viewer_; }

Moment View::time() const { return scene_->time_; }

Moment View::latest_time() const { return scene_->latest_time_; }

Moment View::own_time() const { return scene_->own_time_; }

TickRate View::rate() const { return scene_->rate_; }

const Hitboxes& View::hitboxes() const { return scene_->hitboxes(); }

bool View::clamped() const { return scene_->clamped_; }

}  // namespace tb
