#pragma once

#include <btBulletCollisionCommon.h>

#include <deque>
#include <tickback/view.hpp>

#include "state.hpp"

// Bullet, behind `tb::Collision`. Steps are replayed, and the server runs each client's against another
// moment, so they only ask questions: nothing in Bullet is ever moved or stepped.

namespace tactical {

/// What stands still. Build it in the same order on every machine.
class Level {
 public:
  void add_box(const tb::Bounds& box);
  [[nodiscard]] const btCollisionWorld& world() const { return world_; }

 private:
  std::deque<btBoxShape> shapes_;
  std::deque<btCollisionObject> objects_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btCollisionWorld world_{&dispatcher_, &broadphase_, &configuration_};
};

/// The level, with the doors where one view has them. It lasts as long as that view.
class Surroundings final : public tb::Collision {
 public:
  Surroundings(const Level& level, const tb::View& view) : level_(level), doors_(view.all<Door>()) {}

  [[nodiscard]] tb::Trace sweep(tb::Vec3 from, tb::Vec3 to, const tb::Bounds& box) const override;
  [[nodiscard]] tb::Trace ray(tb::Vec3 from, tb::Vec3 to) const override;

 private:
  const Level& level_;
  tb::Rows<tb::EntityId, const Door> doors_;
};

}  // namespace tactical
