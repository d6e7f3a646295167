#pragma once

#include <tickback/export.hpp>
#include <tickback/hitboxes.hpp>
#include <tickback/rows.hpp>
#include <tickback/time.hpp>

namespace tb {

class Interpolator;

/// The world as one frame of one client shows it: its own entities as predicted, and the rest blended between
/// snapshots. The client draws this, and a step on the server is given the same, bit for bit.
///
/// What it hands out lasts until the client's next `update`, or to the end of the step.
class TB_API View {
 public:
  explicit View(Interpolator& interpolator) : interpolator_(&interpolator) {}

  /// Every entity of a type, the viewer's own among them.
  template <class T>
  [[nodiscard]] Rows<EntityId, const T> all() const {
    return Rows<EntityId, const T>(all(detail::key_of<T>()));
  }

  /// The viewer's own entities of a type.
  template <class T>
  [[nodiscard]] Rows<EntityId, const T> own() const {
    return Rows<EntityId, const T>(own(detail::key_of<T>()));
  }

  /// The viewer's first entity of a type, or null if it has none.
  template <class T>
  [[nodiscard]] const T* self() const {
    return own<T>().first();
  }

  /// Null unless the view shows that entity, and it is a T.
  template <class T>
  [[nodiscard]] const T* find(EntityId id) const {
    return static_cast<const T*>(find(detail::key_of<T>(), id));
  }

  /// Finds an entity that belongs to the level, such as a door. The unowned entities of a type that
  /// `Game::begin` spawns are numbered from 0, in that order. The id is empty if the view does not show that
  /// one.
  template <class T>
  [[nodiscard]] EntityId nth(std::size_t number) const {
    return nth(detail::key_of<T>(), number);
  }
  [[nodiscard]] ClientId owner(EntityId id) const;
  [[nodiscard]] ClientId viewer() const;
  /// The server's moment at which others are shown: the past, or the present if the client chose dead
  /// reckoning.
  [[nodiscard]] Moment time() const;
  /// The latest moment at which any entity is shown. It is the present if any type is dead-reckoned.
  [[nodiscard]] Moment latest_time() const;
  /// The moment, on the clock of the viewer's commands, at which its own entities are shown.
  [[nodiscard]] Moment own_time() const;
  [[nodiscard]] TickRate rate() const;

  /// The hitboxes of every entity but the viewer's own, and what those are attached to. They are posed on
  /// first use.
  [[nodiscard]] const Hitboxes& hitboxes() const;
  /// Returns what `hitboxes().raycast` would, but poses only the entities that the ray comes near.
  [[nodiscard]] Hit raycast(const Ray& ray) const;
  [[nodiscard]] Hit raycast(const Ray& ray, const Collision& world) const;

  /// True on the server if the client claimed a view past the limits, and this is the nearest allowed.
  [[nodiscard]] bool clamped() const;

  // The type-erased interface, for types that are known only at run time. The templates above call it, and so
  // does the C ABI. Games in C++ have no need of it, and it may change between releases.

  [[nodiscard]] detail::RawRows<EntityId> all(detail::TypeKey key) const;
  [[nodiscard]] detail::RawRows<EntityId> own(detail::TypeKey key) const;
  [[nodiscard]] EntityId nth(detail::TypeKey key, std::size_t number) const;
  [[nodiscard]] const void* find(detail::TypeKey key, EntityId id) const;

 private:
  Interpolator* interpolator_;
};

}  // namespace tb
