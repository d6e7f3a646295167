#include "arena/screen.hpp"

#include <algorithm>

namespace arena {

void Screen::capture(const tb::Client& client) {
  const tb::View view = client.view();
  const auto* me = view.self<Player>();
  if (me == nullptr) return;
  Frame& frame = frames_[captured_++ % frames_.size()];
  frame.number = client.frame();
  frame.eye = eye_of(*me);
  frame.camera = camera_of(*me, client.look<Input>().aim);
  frame.hitboxes = view.hitboxes();
  list_targets(view, client.id(), frame.targets);
  frame.numbers.clear();
  for (const auto [id, player] : view.all<Player>()) frame.numbers.emplace_back(id, number_of(id, view));
}

void Screen::judge_shots(const tb::Client& client, const tb::Collision& world) {
  for (const auto [event, shot] : client.events<Shot>()) {
    // One that was not predicted has no frame, and will show as fired on the server only.
    if (!event.started() || event.frame == 0) continue;
    const auto frame = std::ranges::find(frames_, event.frame, &Frame::number);
    if (frame == frames_.end()) continue;

    const Muzzle muzzle{frame->eye, frame->camera, client.id(), event.tick};
    record_.targets = frame->targets;
    for (std::size_t pellet = 0; pellet < spec_of(shot.weapon).pellets; ++pellet) {
      name_ray(muzzle, pellet, pellet_ray(shot.weapon, muzzle, pellet), record_);
      const tb::EntityId hit = frame->hitboxes.raycast(record_.ray, world).entity;
      record_.hit.reset();
      for (const auto& [id, number] : frame->numbers) {
        if (id == hit) record_.hit = number;
      }
      sink_(record_);
    }
  }
}

}  // namespace arena
