#pragma once

#include <tickback/game.hpp>

#include "entity/store/entities.hpp"
#include "protocol/control/session_parameters.hpp"
#include "server/replication/relevancy_grid.hpp"

namespace tb {

/// The entities that one client is to be sent.
class RelevancySet {
 public:
  /// How often the whole set is rebuilt. In between, only the entities that have changed are considered.
  static constexpr int reviews_per_second = 32;

  /// The chosen entities and their priority weights, in parallel lists.
  struct Choice {
    explicit Choice(const Slots& slots);

    Vector<Entry> entries;
    Vector<float> weights;
  };

  /// Space for the work of one task.
  struct Scratch {
    explicit Scratch(const Slots& slots) : draft(slots), in_focus(slots.memory()) {
      in_focus.reserve(slots.usual_count());
    }

    Choice draft;  ///< It is empty between calls.
    Vector<Entry> in_focus;
  };

  /// The inputs that all clients' relevancy sets share.
  struct World {
    GameRelevancy& game;
    Server& server;
    RelevancyGrid& grid;
    bool has_attachments;
    std::span<const Team> teams;  ///< By seat.
    Scratch& scratch;
  };

  /// `entities` must outlive it.
  RelevancySet(const Entities& entities, int max_clients);

  /// Call it once for each snapshot. Returns true if the set was rebuilt because one of the viewer's own
  /// `per_client = 1` entities spawned, despawned or teleported.
  [[nodiscard]] bool update(const World& world, const Viewer& viewer, bool review_is_due);
  /// Makes the next update rebuild the whole set.
  void invalidate() { is_valid_ = false; }

  /// True for a client with no focus and no team. It is sent every live entity, even its own, so that such
  /// clients can share one list.
  [[nodiscard]] bool takes_everything() const { return takes_everything_; }
  /// False only if the client is known to be sent every entity that it does not own.
  [[nodiscard]] bool may_withhold() const { return !is_valid_ || focus_; }
  /// Nothing if the client is sent everything.
  [[nodiscard]] const std::optional<Focus>& focus() const { return focus_; }
  /// The game's priority for an entity in focus. It is 0 or less if the entity is withheld.
  [[nodiscard]] float weight_of(const World& world, const Viewer& viewer, Slot slot) const;
  /// The relevant entities, sorted by slot. The list is empty if `takes_everything` is true.
  [[nodiscard]] Entries entries() const { return choice_.entries; }
  /// The priority weight of each element of `entries`.
  [[nodiscard]] std::span<const float> weights() const { return choice_.weights; }
  /// A client whose entities left the set stays included until this call, so its last events are sent.
  void forget_dropped_clients();
  /// Whether any of that client's entities is in the set. It is always true for a viewer with no focus.
  [[nodiscard]] bool includes_client(ClientId client) const {
    return !focus_ || (client.seat < included_clients_.size() && included_clients_[client.seat]);
  }

 private:
  void rebuild(const World& world, const Viewer& viewer);
  void apply_changes(const World& world, const Viewer& viewer);
  /// Whether any entity that has changed is in focus or in the set.
  [[nodiscard]] bool is_touched(const RelevancyGrid& grid) const;
  [[nodiscard]] bool has_changed_parent(const RelevancyGrid& grid, Slot slot) const;
  void consider(const World& world, const Viewer& viewer, Slot slot);
  [[nodiscard]] Entry entry_for(const World& world, const Viewer& viewer, Slot slot) const;
  /// Adds the parents of the viewer's entities and of those in the draft, wherever they are.
  void add_parents(const World& world, const Viewer& viewer);
  void adopt(Choice& draft);
  void mark_included_clients();

  const Entities* entities_;
  const Slots* slots_;
  bool is_valid_ = false, takes_everything_ = false;
  std::optional<Focus> focus_;
  Choice choice_{*slots_};
  Vector<bool> included_clients_;  ///< By seat.
  bool has_dropped_any_ = false;
};

}  // namespace tb
