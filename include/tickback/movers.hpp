#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <tickback/export.hpp>
#include <tickback/time.hpp>
#include <tickback/world.hpp>
#include <vector>

// The parts of a map that move, and what sets them off. Distances are map units and times are seconds.

namespace tb {

/// An index into a map's movers.
using MoverId = std::uint16_t;

struct Mover {
  static constexpr std::size_t max_count = 1024;
  /// A journey, a wait or a full turn that would take longer is shortened to this.
  static constexpr float max_seconds = 3600;

  enum class Kind : std::uint8_t {
    shuttle,    ///< A door, lift or button: it rests until started, travels, waits and returns.
    train,      ///< Runs round its path for ever.
    turntable,  ///< Turns about the vertical through its pivot for ever.
  };

  struct Stop {
    Vec3 offset;
    float wait = 0;
  };

  Kind kind = Kind::shuttle;
  std::vector<Brush> brushes;  ///< At rest, in world coordinates.
  float speed = 100;           ///< Units a second; for a turntable, degrees a second anticlockwise.

  Vec3 travel;         ///< A shuttle's offset at its far end.
  float wait = 3;      ///< How long a shuttle waits at its far end.
  bool stays = false;  ///< The shuttle never returns from its far end.

  std::vector<Stop> path;  ///< A train's stops. The last stop leads back to the first.
  Vec3 pivot;              ///< A point on a turntable's axis.
};

struct Trigger {
  static constexpr std::size_t max_count = 4096;
  static constexpr float use_reach = 64;
  static constexpr float usual_gravity = 800;

  enum class Cause : std::uint8_t {
    touch,  ///< The player's box meets `volume`.
    cross,  ///< The player's origin crosses `line`, at any height.
    use,    ///< The player presses use in front of `line`, which is straight ahead within `use_reach`.
    ride,   ///< As `touch`, while the player stands on one of `movers`.
  };
  enum class Effect : std::uint8_t { start, teleport, push, hurt };

  /// Seen from above; z is ignored. Its front is on the right of the way from `from` to `to`.
  struct Line {
    Vec3 from, to;
  };

  struct Teleport {
    Vec3 origin;  ///< Where a Quake player's origin goes, 24 above the feet.
    float yaw = 0;
    float speed = 0;   ///< Along `yaw`, on arrival.
    float freeze = 0;  ///< How long the player then has no control.
  };

  Cause cause = Cause::touch;
  Bounds volume;
  Line line;
  bool front_only = false;  ///< Crossing from the back does nothing.
  bool once = false;        ///< It fires once in all, not once for each player.

  Effect effect = Effect::start;
  std::vector<MoverId> movers;  ///< The shuttles to start. One on its way back turns round.
  bool holds = false;           ///< It also keeps shuttles that are at their far end from leaving.
  Teleport teleport;
  Vec3 push;         ///< Replaces the player's velocity.
  float damage = 0;  ///< Damage a second.
  /// `push` is meant to reach a certain point under `usual_gravity`, and is scaled to reach it under any
  /// other.
  bool is_aimed = false;
  std::vector<Plane> sides = {};  ///< Slanted planes that cut corners off `volume`.
  bool continues = false;  ///< It is more of the volume of the trigger before it, and together they act once.
};

/// Where a mover is: turned by `yaw` degrees about its pivot, or shifted by `offset`.
struct MoverPose {
  Vec3 offset;
  float yaw = 0;

  friend constexpr bool operator==(const MoverPose&, const MoverPose&) = default;
};

/// The last change to one shuttle, from which all its later poses follow. A once-only trigger has one too, to
/// say that it has fired. `<tickback/shared_movers.hpp>` keeps each in a shared entity.
struct MoverRun {
  Tick since;
  std::int32_t progress = 0;  ///< How many ticks of travel from its rest it was then.
  bool has_started = false;
  bool is_returning = false;  ///< It has turned back from a squeeze.
};

/// Where a MovingWorld finds its map's runs, which are numbered from 0 to `MovingMap::run_count`.
struct MoverRuns {
  /// Null stands for a run that has not started.
  std::function<const MoverRun*(std::size_t)> read;
  /// Returns a run to change, or null if it cannot be changed. It may be empty.
  std::function<MoverRun*(std::size_t)> change = {};
};

/// An alternative to MoverRuns for small maps, which needs no entities. It holds which shuttles are moving,
/// and which one-time shuttles and triggers have fired. Each player's replicated state holds a copy. It
/// starts as all zero, and equal states have equal words. It belongs to one map and one tick rate.
struct MoverState {
  /// No further shuttle starts until the oldest of this many has been at rest for a second.
  static constexpr std::size_t max_runs = 12;
  /// Past this many, shuttles that stay are at their far end from the start, and once-only triggers repeat.
  static constexpr std::size_t max_latches = 192;

  std::array<std::uint32_t, 32> words{};

  friend constexpr bool operator==(const MoverState&, const MoverState&) = default;
};

/// Combines two states. Where both have changed a shuttle, the later change wins. Merging is commutative,
/// associative and idempotent, and merging a state with an earlier copy of itself leaves it as it is.
[[nodiscard]] TB_API MoverState merge(const MoverState& a, const MoverState& b);

enum class MoverMode : std::uint8_t {
  triggered,
  cycling,  ///< Shuttles go to and fro by the clock, and the state is neither read nor changed.
};

}  // namespace tb
