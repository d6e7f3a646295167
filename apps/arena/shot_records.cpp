#include "arena/shot_records.hpp"

namespace arena {

std::uint32_t number_of(tb::EntityId id, const tb::View& view) {
  const tb::ClientId owner = view.owner(id);
  return owner ? owner.seat : 10'000 + id.value;
}

void list_targets(const tb::View& view, tb::ClientId shooter, std::vector<tb::ShotRecord::Target>& targets) {
  targets.clear();
  for (const auto [id, player] : view.all<Player>()) {
    if (player.alive && view.owner(id) != shooter)
      targets.push_back({number_of(id, view), player.body.origin});
  }
}

void name_ray(const Muzzle& muzzle, std::size_t pellet, const tb::Ray& ray, tb::ShotRecord& record) {
  record.player = muzzle.shooter.seat;
  record.shot = shot_number(muzzle.tick, pellet);
  record.ray = ray;
}

}  // namespace arena
