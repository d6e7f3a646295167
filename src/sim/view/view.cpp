#include <tickback/view.hpp>

#include "sim/view/interpolator.hpp"

namespace tb {

RawRows<EntityId> View::all(TypeKey key) const { return interpolator_->all(key); }

RawRows<EntityId> View::own(TypeKey key) const { return interpolator_->own(key); }

const void* View::find(TypeKey key, EntityId id) const {
  return interpolator_->shows(id) ? interpolator_->entities_.find(key, id) : nullptr;
}

EntityId View::nth(TypeKey key, std::size_t number) const {
  return interpolator_->id_in(interpolator_->entities_.nth_slot(key, number));
}

ClientId View::owner(EntityId id) const {
  return interpolator_->shows(id) ? interpolator_->entities_.owner(id) : ClientId{};
}

ClientId View::viewer() const { return interpolator_->viewer_; }

Moment View::time() const {
  return interpolator_->stamp_.dead_reckons ? latest_time() : interpolator_->stamp_.others;
}

Moment View::latest_time() const { return interpolator_->stamp_.present(); }

Moment View::own_time() const { return interpolator_->own_time_; }

TickRate View::rate() const { return interpolator_->rate_; }

const Hitboxes& View::hitboxes() const { return interpolator_->hitboxes(); }

Hit View::raycast(const Ray& ray) const {
  const Hitboxes& tested = interpolator_->hitboxes_along(ray);
  return interpolator_->reported(ray, tested.raycast(ray), tested);
}

Hit View::raycast(const Ray& ray, const Collision& world) const {
  const Hitboxes& tested = interpolator_->hitboxes_along(ray);
  return interpolator_->reported(ray, tested.raycast(ray, world), tested);
}

Hit Interpolator::reported(const Ray& ray, const Hit& hit, const Hitboxes& tested) {
  if (ray_observer_ != nullptr) ray_observer_->on_raycast(View(*this), ray, hit, tested);
  return hit;
}

bool View::clamped() const { return interpolator_->clamped_; }

}  // namespace tb
