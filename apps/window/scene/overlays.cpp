#include "window/scene/overlays.hpp"

#include <algorithm>

namespace window {
namespace {

/// The outline of a sphere or capsule, as the camera sees it. Dashes let one show through another.
void outline(const tb::Hitbox& shape, Colour colour, bool dashed, Picture& out) {
  constexpr int links = 24;
  const Basis facing = Basis::facing(shape.centre, tb::angles_of(shape.centre - out.camera.eye));
  const auto point = [&](int link) {
    const auto [sin, cos] = tb::sin_cos((static_cast<float>(link) + 0.5F) * 360 / links);
    const Vec3 outward = facing.left * cos + facing.up * sin;
    return shape.centre + outward * shape.radius +
           (dot(outward, shape.reach) > 0 ? shape.reach : -shape.reach);
  };
  for (int link = 0; link < links; link += dashed ? 2 : 1)
    out.strokes.push_back({point(link), point(link + 1), colour});
}

void outline(const arena::Player& player, Colour colour, Picture& out) {
  tb::Hitboxes hitboxes;
  arena::hitboxes_of(player, hitboxes);
  for (const tb::Hitbox& shape : hitboxes.shapes()) outline(shape, colour, false, out);
}

}  // namespace

void HitboxOverlay::draw(const tb::Client& client, tb::Time now, Picture& out) {
  using namespace std::chrono_literals;
  const std::span<const tb::Hitbox> shapes = client.view().hitboxes().shapes();
  Kept& kept = frames_[client.frame() % frames_.size()];
  kept.frame = client.frame();
  kept.shapes.assign(shapes.begin(), shapes.end());
  for (const tb::Hitbox& shape : shapes) outline(shape, as_drawn.with_alpha(0.45F), false, out);

  for (const auto [from, shot] : client.messages<arena::TestedShot>()) {
    compare(client, shot);
    shown_until_ = now + 3s;
  }
  if (now >= shown_until_) return;
  for (const tb::Hitbox& shape : drawn_) outline(shape, as_drawn, false, out);
  for (const tb::Hitbox& shape : tested_) outline(shape, as_tested, true, out);
}

void HitboxOverlay::compare(const tb::Client& client, const arena::TestedShot& shot) {
  const std::uint64_t frame = client.frame_of(shot.tick);
  const Kept& kept = frames_[frame % frames_.size()];
  drawn_.clear();
  tested_.clear();
  error_.reset();
  for (std::size_t i = 0; i < shot.centres.size(); ++i) {
    tb::Hitbox& tested = tested_.emplace_back();
    tested.centre = shot.centres[i];
    tested.reach = shot.reaches[i];
    tested.radius = shot.radii[i];
    if (kept.frame != frame || kept.shapes.empty()) continue;
    const auto gap = [&](const tb::Hitbox& drawn) {
      return std::pair(drawn.radius != tested.radius, tb::distance(drawn.centre, tested.centre));
    };
    drawn_.push_back(std::ranges::min(kept.shapes, {}, gap));
    error_ = std::max(error_.value_or(0), gap(drawn_.back()).second);
  }
}

void draw_reckoning(tb::Client& client, Picture& out) {
  const tb::ClientId viewer = client.id();
  const tb::View received = client.received_view();
  for (const auto [id, player] : received.all<arena::Player>()) {
    if (received.owner(id) != viewer) outline(player, as_received, out);
  }
  const tb::View predicted = client.predicted_view();
  for (const auto [id, player] : predicted.all<arena::Player>()) {
    const auto* drawn = client.view().find<arena::Player>(id);
    if (predicted.owner(id) == viewer || drawn == nullptr || !drawn->alive) continue;
    outline(player, as_predicted, out);
    const Vec3 from = drawn->body.origin;
    const Vec3 to = player.body.origin;
    const Vec3 back = tb::normalize(from - to) * std::min(5.F, tb::distance(from, to) / 2);
    for (const Vec3 tail : {from, to + back + Vec3{0, 0, 3}, to + back - Vec3{0, 0, 3}})
      out.strokes.push_back({tail, to, {1, 1, 1}});
  }
}

}  // namespace window
