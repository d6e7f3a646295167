#pragma once

#include <tickback/map.hpp>

#include "c_api/context.hpp"
#include "c_api/values.hpp"

namespace tb::c {

/// A map's brushes, or the host's own collision.
class HostWorld : public Object {
 public:
  static constexpr Kind kind = Kind::world;

  explicit HostWorld(Context& owner) : Object(owner, kind) {}

  [[nodiscard]] virtual const Collision& collision() const = 0;

  std::vector<Spawn> spawns;
  int uses = 0;                       ///< Calls in progress that were given it.
  mutable bool is_answering = false;  ///< One of its own callbacks is running.
};

/// A world's collision for one call, during which no callback can destroy it.
class Walls {
 public:
  Walls(const Context& context, tb_world world) : Walls(&context.find<HostWorld>(world.id)) {}
  /// The zero handle gives open space.
  [[nodiscard]] static Walls or_none(const Context& context, tb_world world) {
    return world.id != 0 ? Walls(context, world) : Walls(nullptr);
  }
  Walls(const Walls&) = delete;
  Walls& operator=(const Walls&) = delete;
  ~Walls();

  [[nodiscard]] const Collision& operator*() const { return world_ != nullptr ? world_->collision() : open_; }
  [[nodiscard]] const Collision* operator->() const { return &**this; }

 private:
  struct OpenSpace : Collision {
    [[nodiscard]] Trace sweep(Vec3 /*from*/, Vec3 to, const Bounds& /*box*/) const override {
      return {.end = to};
    }
  };

  explicit Walls(HostWorld* world);

  HostWorld* world_;
  OpenSpace open_;
};

}  // namespace tb::c
