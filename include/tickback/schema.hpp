#pragma once

#include <concepts>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <tickback/containers.hpp>
#include <tickback/export.hpp>
#include <tickback/ids.hpp>
#include <tickback/math.hpp>
#include <tickback/time.hpp>
#include <type_traits>

namespace tb {

/// Whole numbers from `min` to `max`, at most 2^32 of them.
struct Range {
  std::int64_t min, max;
};

/// Multiples of `step` within +/- `limit`. `step` is a power of two and `limit / step` a whole number of at
/// most 2^24, so that every value is exact as a float.
struct Grid {
  float step, limit;
};

/// Any float within +/- `limit`, for what a grid would stall, such as light drag.
struct Raw {
  float limit = std::numeric_limits<float>::max();
};

/// Degrees within [-180, 180), in 2^`bits` steps to the turn; 2 to 18 bits.
struct Angle {
  int bits = 16;
};

struct Description;
class Schema;

/// A struct that lists its members in a `describe` function.
template <class T>
concept Describable = requires(const T value, Schema& schema) {
  value.describe(schema);
};

/// Options of the field that was just described. For a struct, they apply to each of its fields.
class TB_API Field {
 public:
  explicit Field(Description& description);
  Field(Description& description, std::size_t first) : description_(description), first_(first) {}

  // Options for the fields of entities.

  /// Views blend it between snapshots. Other fields change when the view reaches the newer snapshot.
  Field& lerp();
  /// Other clients are never sent it; their views show its default.
  Field& owner_only();
  /// Clients outside the owner's team are never sent it; their views show its default.
  Field& team_only();
  /// Lets a killcam clip keep an `owner_only` or `team_only` field of the player whose view it shows, and
  /// keep an `others_see` field exact. It is for what is no secret and is needed to draw that view, such as
  /// the height of the eye.
  Field& shown_in_clips();
  /// Other clients get a coarser copy, and that copy is what they draw and shoot at. With `lerp`, it may be
  /// sent as a curve, which is up to a step from the exact value, and tells a cheat that value to a
  /// quarter of a step.
  Field& others_see(float step);
  Field& others_see(Angle angle);
  /// Only the server's hooks change it, as with health or a score. A change is then news and no
  /// misprediction, so it costs no rollback. A step sees the value that its client knew, and what a step
  /// writes to it is undone.
  Field& set_by_server();
  /// A counter to change at each teleport. Nothing is blended across a change.
  Field& marks_teleports();

  /// This vector is where the entity is, for `Step::view_near` and `Game::focus`. If all its hitboxes lie
  /// within `reach` of it, say so: the server then poses only the entities that a ray comes near.
  Field& locates(float reach = std::numeric_limits<float>::infinity());
  /// This quaternion, pair of angles or yaw is which way the entity is turned. What is attached turns with
  /// it.
  Field& orients();
  /// This id is the entity's parent. While it is not empty, the `locates` and `orients` fields are relative
  /// to the parent, and views turn them into world coordinates. If the parent is despawned, the server
  /// detaches the entity.
  Field& attaches();
  /// While this field is not at its default, `Types::place` may put the entity out of that reach.
  Field& displaces();
  /// For dead reckoning without an extrapolator of your own: a vector changes by `rate` each second, and a
  /// quaternion turns about `rate` by as many degrees as it is long. Describe `rate` too, for others to see.
  Field& moves_at(const Vec3& rate);

  // Options for the fields of commands.

  /// Where the player looks. A command carries the value that its frame was drawn with, and a neutral
  /// command keeps the last one.
  Field& look();
  /// A button: if it was down at any time since the last command, the next command has it down.
  Field& button();
  /// A button that shoots. A press between ticks also fixes the look, eye and view of the next command as
  /// those of the frame that was on screen.
  Field& trigger();
  /// A one-off, such as a change of weapon: each value given to `Client::input` reaches one command only.
  Field& impulse();

 private:
  Description& description_;
  std::size_t first_;  ///< The options apply to the description's fields from this one on.
};

/// Lists the members of a struct that travel. The struct passes its own members to it:
///
///     void describe(tb::Schema& s) const { s.field("health", health, tb::Range{0, 100}); }
///
/// Values are rounded to what their field can hold after every step, on both ends. One out of range is
/// clamped, and NaN becomes 0. A mistake in a description makes `create` fail with the field's name.
class TB_API Schema {
 public:
  Field field(std::string_view name, const bool& member);
  Field field(std::string_view name, const float& member, Grid grid);
  Field field(std::string_view name, const float& member, Raw raw);
  Field field(std::string_view name, const float& member, Angle angle);
  Field field(std::string_view name, const Vec3& member, Grid grid);
  Field field(std::string_view name, const Vec3& member, Raw raw);
  Field field(std::string_view name, const Angles& member, Angle angle = {});
  /// Each component is rounded to a multiple of `step`, a power of two.
  Field field(std::string_view name, const Quat& member, float step = 0x1p-14F);
  Field field(std::string_view name, const Tick& member);
  Field field(std::string_view name, const Moment& member);
  Field field(std::string_view name, const EntityId& member);
  Field field(std::string_view name, const ClientId& member);

  template <std::integral T>
  Field field(std::string_view name, const T& member, Range range) {
    return integer(name, &member, sizeof(T), std::is_signed_v<T>, range);
  }

  /// An enum whose values run from 0 to `last`.
  template <class T>
  requires std::is_enum_v<T> Field field(std::string_view name, const T& member, T last) {
    return integer(name, &member, sizeof(T), std::is_signed_v<std::underlying_type_t<T>>,
                   {0, static_cast<std::int64_t>(last)});
  }

  template <std::size_t Capacity>
  Field field(std::string_view name, const Text<Capacity>& member) {
    return text(name, &member, Capacity);
  }

  /// A struct within this one. Its fields are named like "stats.kills".
  template <Describable T>
  Field field(std::string_view name, const T& member) {
    const std::size_t first = field_count();
    member.describe(*this);
    return group(name, first);
  }
  /// Describes an array. `how` is the Range, Grid or other argument that a single item would take. The fields
  /// of an array of structs are named like "items[30].count".
  template <class T, std::size_t Size, class... How>
  Field field(std::string_view name, const std::array<T, Size>& member, How... how) {
    const std::size_t first = field_count();
    add_items(name, first, member, how...);
    return {description_, first};
  }
  template <class T, std::size_t Capacity, class... How>
  Field field(std::string_view name, const Array<T, Capacity>& member, How... how) {
    const std::size_t first = field_count();
    field(std::string(name) + (Describable<T> ? ".size" : ""), member.size_, Range{0, Capacity});
    add_items(name, first, member.items_, how...);
    return {description_, first};
  }

  /// True only while a demo is being opened in which this type has a field of that name. A game that has
  /// dropped the field can then describe it, and so read what its old demos hold.
  [[nodiscard]] bool was_recorded(std::string_view name) const;

  // The type-erased interface, for types that are known only at run time. The templates above call it, and so
  // does the C ABI. Games in C++ have no need of it, and it may change between releases.

  Field integer(std::string_view name, const void* member, std::size_t size, bool is_signed, Range range);
  Field text(std::string_view name, const void* member, std::size_t size);
  void join_last_two();

 private:
  friend class Types;
  explicit Schema(Description& description) : description_(description) {}

  [[nodiscard]] std::size_t field_count() const;
  /// Puts `name` in front of the names of the fields from `first` on.
  Field group(std::string_view name, std::size_t first);

  /// Structs get fields of their own. Other items all go into the field `first`.
  template <class T, std::size_t Size, class... How>
  void add_items(std::string_view name, std::size_t first, const std::array<T, Size>& items, How... how) {
    for (std::size_t i = 0; i < Size; ++i) {
      if constexpr (Describable<T>) {
        field(std::string(name) + '[' + std::to_string(i) + ']', items[i]);
      } else {
        field(name, items[i], how...);
        while (field_count() > first + 1) join_last_two();
      }
    }
  }

  Description& description_;
};

}  // namespace tb
