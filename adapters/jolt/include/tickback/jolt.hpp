#pragma once

// Jolt Physics for a Tickback game. The game starts Jolt and owns the `JPH::PhysicsSystem`, and nothing here
// changes that system. docs/engines.md has the rules.

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Physics/PhysicsSystem.h>

#include <cstdint>
#include <limits>
#include <memory>
#include <tickback/collision.hpp>
#include <tickback/result.hpp>
#include <tickback/schema.hpp>

namespace tb::jolt {

enum class Up : std::uint8_t { y, z };

/// How the game's coordinates relate to Jolt's. Both are right-handed and share x. If they differ in which
/// way is up, then (x, y, z) with z up is (x, z, -y) with y up, as for glTF levels.
struct Space {
  /// The default suits the bundled movement. A power of two converts without rounding.
  float units_per_metre = 32;
  Up game_up = Up::z;
  Up jolt_up = Up::y;

  /// For positions, velocities and whatever else has a length in its unit.
  [[nodiscard]] JPH::Vec3 to_jolt(Vec3 v) const;
  [[nodiscard]] Vec3 to_game(JPH::Vec3Arg v) const;
  /// For normals and other directions, which are turned but not scaled.
  [[nodiscard]] JPH::Vec3 direction_to_jolt(Vec3 v) const;
  [[nodiscard]] Vec3 direction_to_game(JPH::Vec3Arg v) const;
  /// A body's own axes are converted as the world's are, so convert the sizes of its shape too.
  [[nodiscard]] JPH::Quat rotation_to_jolt(Quat q) const;
  [[nodiscard]] Quat rotation_to_game(JPH::QuatArg q) const;
};

/// The static bodies of a Jolt world, in the game's coordinates. It ignores sensors and all that can move,
/// and its answers do not depend on the order in which the bodies were added. A move that is blocked ends
/// 1/1024 m off the surface.
class StaticWorld final : public Collision {
 public:
  /// `layers`, if given, leaves out further bodies. It and `system` must outlive the result and its copies.
  [[nodiscard]] static Result<StaticWorld> create(JPH::PhysicsSystem& system, Space space,
                                                  const JPH::ObjectLayerFilter* layers = nullptr);

  /// To a box, a curved shape is the triangles that Jolt makes of it.
  [[nodiscard]] Trace sweep(Vec3 from, Vec3 to, const Bounds& box) const override;
  [[nodiscard]] Trace ray(Vec3 from, Vec3 to) const override;

  [[nodiscard]] const Space& space() const { return space_; }

 private:
  friend class CharacterMover;

  StaticWorld(JPH::PhysicsSystem& system, Space space, const JPH::ObjectLayerFilter* layers)
      : system_(&system), space_(space), layers_(layers) {}

  JPH::PhysicsSystem* system_;
  Space space_;
  const JPH::ObjectLayerFilter* layers_;
};

/// All of a character that lasts from one command to the next, in the game's coordinates.
struct Character {
  Vec3 feet;
  Vec3 velocity;  ///< What it is trying to do: a wall stops the feet, and leaves this as it is.
  bool on_ground = false;
  bool jump_held = false;  ///< The button must come up before the next jump.

  /// Call this from your entity's `describe`. The feet are kept to a quarter of a millimetre or better, out
  /// to at least 2 km. Others see them and `on_ground`. For `hitbox_reach`, see `Field::locates`.
  void describe(Schema& schema, const Space& space,
                float hitbox_reach = std::numeric_limits<float>::infinity()) const;

  friend constexpr bool operator==(const Character&, const Character&) = default;
};

struct CharacterCommand {
  Vec3 wish;  ///< The velocity to reach, in the game's units a second. Its upward part is ignored.
  bool jump = false;
};

/// These are in metres and seconds, whatever the game's units. The character is an upright capsule.
struct CharacterSettings {
  float radius = 0.3F;
  float height = 1.8F;
  float step_height = 0.4F;   ///< How far it steps up, and how far down it follows the ground.
  float steepest_slope = 46;  ///< In degrees. It slides down anything steeper.
  float acceleration = 50;
  float air_acceleration = 8;
  float jump_speed = 5;
  float gravity = 15;
  float top_fall_speed = 50;
};

/// Runs Jolt's `CharacterVirtual` as a step that can be predicted. It remembers nothing between calls, so one
/// serves all the characters of a game, on one thread at a time.
class CharacterMover {
 public:
  /// The error names the setting that is wrong.
  [[nodiscard]] static Result<CharacterMover> create(const StaticWorld& world,
                                                     const CharacterSettings& settings = {});

  CharacterMover(CharacterMover&& other) noexcept;
  CharacterMover& operator=(CharacterMover&& other) noexcept;
  ~CharacterMover();

  /// Runs one command of `dt` seconds against the static bodies. It does nothing unless `dt` is above zero.
  void move(Character& character, const CharacterCommand& command, float dt) const;

 private:
  class Impl;
  explicit CharacterMover(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace tb::jolt
