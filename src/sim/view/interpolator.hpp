#pragma once

#include <tickback/view.hpp>

#include "base/paged.hpp"
#include "entity/store/entities.hpp"
#include "sim/view/coarse_positions.hpp"
#include "sim/view/packet_selection.hpp"

namespace tb {

/// Is told of each `View::raycast`.
class RayObserver {
 public:
  virtual ~RayObserver() = default;
  virtual void on_raycast(const View& view, const Ray& ray, const Hit& hit, const Hitboxes& tested) = 0;
};

/// Computes the entities that a View shows. They are a pure function of recorded snapshots and a view stamp,
/// which is why what you saw is what you hit: a client draws by calling `pose`, and the server calls it
/// again.
///
/// An entity is posed only when something asks for it, so a shot costs only the few that it passes near. The
/// log and the snapshot states must therefore not change until the view's last use, or until `finish`.
///
/// interpolator.cpp poses entities, and interpolator_queries.cpp finds those that a call of View asks for.
class Interpolator {
 public:
  /// `slots` and `snapshots` must outlive it.
  Interpolator(const Slots& slots, const History& snapshots, TickRate rate);

  /// Limits the lists of later poses to a vicinity, or lifts the limit.
  void limit_to(std::optional<Vicinity> vicinity) { vicinity_ = vicinity; }
  /// Leaves attached entities relative to their parents, as a step has them.
  void keep_relative_coordinates() { resolves_parents_ = false; }
  /// Speeds up the search of a vicinity. `places` may be null, and must outlive the interpolator.
  void use_coarse_positions(const CoarsePositions* places) { coarse_positions_ = places; }
  /// Starts a view of other entities from the packets that the stamp names. False if some are not kept.
  bool pose(const SnapshotLog& log, const ViewStamp& stamp);
  /// Starts a view at the stamp's times from the server's log of every tick, whatever the client was sent.
  void pose_from_history(const SnapshotLog& recorded, const ViewStamp& stamp);
  /// Adds the viewer's own entities, from its predicted states. Call it after `pose` or `pose_from_history`.
  void pose_own(ClientId viewer, const History& own, Moment time, Tick newest);
  /// Or takes them from an own pose, which must last as long as the view is used.
  void pose_own(ClientId viewer, Codes pose, Moment time);
  /// What `Step::history` shows where a step is predicted: nobody but the viewer, as the command `last_run`
  /// left it.
  void pose_viewer_alone(const SnapshotLog& log, Tick tick, ClientId viewer, const History& own,
                         Tick last_run);
  /// Makes this a finished view of the same entities as `other`, which is finished, at the times of `times`.
  void copy_entities(const Interpolator& other, const ViewStamp& times);
  /// Undoes `pose_own`, so that the view shows the snapshots alone.
  void drop_viewer() {
    viewer_ = {};
    own_ = nullptr;
    own_pose_ = {};
  }
  void mark_clamped() { clamped_ = true; }
  /// `observer` must last as long as views of this are used.
  void report_rays_to(RayObserver& observer) { ray_observer_ = &observer; }
  /// Poses every entity now, so that the view stops depending on the log and the histories. Sleepers stay
  /// posed from one finished view to the next, so only those that have changed cost time.
  void finish();

  /// These are complete only after `finish`.
  [[nodiscard]] Entities& entities() { return entities_; }
  [[nodiscard]] const Entities& entities() const { return entities_; }
  /// The slots that were posed for this view, in no order. Sleepers are mostly left out, and some slots are
  /// vacant.
  [[nodiscard]] std::span<const Slot> posed() const { return posed_; }
  /// Every other slot that may differ from the finished view before this one.
  [[nodiscard]] std::span<const Slot> reconsidered() const { return reconsidered_; }

  // These implement the calls of View.
  [[nodiscard]] RawRows<EntityId> all(TypeKey key);
  [[nodiscard]] RawRows<EntityId> own(TypeKey key);
  /// Poses the entity's slot if need be, and returns whether the view has that entity.
  [[nodiscard]] bool shows(EntityId id);
  /// The same for whichever entity is in the slot, which may be out of range.
  [[nodiscard]] EntityId id_in(Slot slot);
  [[nodiscard]] const Hitboxes& hitboxes();
  /// Returns the hitboxes that the ray can touch, and perhaps others. They last until the next call.
  [[nodiscard]] const Hitboxes& hitboxes_along(const Ray& ray);

 private:
  friend View;

  /// One version of a set of sleepers.
  struct SleeperVersion {
    const Sleepers* set = nullptr;
    std::uint32_t times_cleared = 0;
    Sleepers::Version version = 0;
  };

  /// Tells the observer of a ray, and returns `hit`.
  Hit reported(const Ray& ray, const Hit& hit, const Hitboxes& tested);
  void reset(const ViewStamp& stamp, const Sleepers* sleepers, Sleepers::Version version);
  [[nodiscard]] bool shows_present(const Type& type) const {
    return has_present_ && type.is_dead_reckoned(stamp_.dead_reckons);
  }
  /// The packets on either side of a type's time, in one stage of the extrapolation blends.
  [[nodiscard]] const Bracket& bracket(const Type& type, std::size_t stage) const {
    return brackets_[2 * stage + (shows_present(type) ? 1 : 0)];
  }
  [[nodiscard]] const Bracket& last_bracket(const Type& type) const {
    return bracket(type, stamp_.blends.size());
  }
  [[nodiscard]] bool is_own(Slot slot) const {
    return viewer_ && entities_.slots().owner_of(slot) == viewer_;
  }

  [[nodiscard]] bool is_posed(Slot slot) const { return posed_in_.get(slot) == view_number_; }
  [[nodiscard]] Codes record_of(const PacketEntry& pick) const {
    return entities_.slots().record_in(pick.source->state, pick.entry.slot());
  }

  void ensure_own_posed();
  void pose_viewers(std::size_t type);
  void pose_awake(std::size_t type);
  void ensure_type_posed(std::size_t type);
  void ensure_posed(Slot slot);
  /// `pick` is the slot's entry in the packet before the view's time, if it has one.
  void ensure_posed(Slot slot, const PacketEntry& pick);
  void pose_from_packets(const PacketEntry& pick);
  void pose_stage(const Bracket& bracket, const PacketEntry& from, Entities& into) const;
  void pose_sleeper(Slot slot);
  void apply_proxy(Slot slot);
  void resolve_parent(Slot slot);
  void update_kept_sleepers();
  /// Calls `visit(proxy, slot of its entity)` for each of the viewer's proxies of a type.
  template <class Visit>
  void for_each_proxy_of(std::size_t type, Visit visit);

  [[nodiscard]] RawRows<EntityId> list_near(std::size_t type);
  void find_near_in_packets(std::size_t type);
  void add_if_posed_near(Slot slot);
  void find_awake_along(const Ray& ray, std::size_t type);
  void pose_found();
  [[nodiscard]] bool may_touch(const Ray& ray, const Type& type, const PacketEntry& from) const;
  void find_what_viewer_rides();
  void add_hitboxes(Slot slot, Hitboxes& out) const;

  TickRate rate_;
  PacketSelection selection_;
  /// Two brackets for each stage of the extrapolation blends: at the stamp's `others` and at its `present`.
  std::array<Bracket, 2 * (ViewStamp::max_blends + 1)> brackets_;
  ViewStamp stamp_;
  bool has_present_ = false;
  std::optional<Vicinity> vicinity_;
  const CoarsePositions* coarse_positions_ = nullptr;
  ClientId viewer_;
  const History* own_ = nullptr;  ///< The viewer's predicted states; null once its entities are posed.
  Codes own_pose_;                ///< Used in place of `own_`, and empty once they are posed.
  Moment own_time_;
  bool clamped_ = false;
  RayObserver* ray_observer_ = nullptr;

  Entities entities_, staged_;
  Vector<Slot> posed_;
  Paged<std::uint32_t> posed_in_;  ///< By slot: the `view_number_` that it was last posed for.
  std::uint32_t view_number_ = 1;
  Vector<std::uint8_t> types_posed_;
  bool is_finished_ = false;
  bool resolves_parents_ = true;
  int attachment_depth_ = 0;

  SleeperVersion sleepers_;
  SleeperVersion kept_sleepers_;  ///< Those that are still posed from the last finished view.
  Vector<Slot> reconsidered_;

  // Scratch space for queries.
  Vector<Slot> found_, ridden_;
  Vector<PacketEntry> candidates_;
  Vector<EntityId> near_ids_;
  Vector<std::byte> near_objects_;
  Hitboxes hitboxes_, hitboxes_along_;
  bool hitboxes_posed_ = false;
};

template <class Visit>
void Interpolator::for_each_proxy_of(std::size_t type, Visit visit) {
  const Slots& slots = entities_.slots();
  if (!viewer_ || !slots.types()[type].has_proxies()) return;
  ensure_own_posed();
  const SlotRange proxies = slots.owned_by(viewer_, type);
  for (Slot proxy = proxies.first; proxy < proxies.end; ++proxy) {
    if (!entities_.id(proxy)) continue;
    // The id comes from a server or a demo, so it may be of any slot.
    const Slot slot = slot_of(entities_.ownership(proxy).entity);
    if (slots.entities_of(type).contains(slot)) visit(proxy, slot);
  }
}

}  // namespace tb
