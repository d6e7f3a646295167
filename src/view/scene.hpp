#pragma once

#include <tickback/view.hpp>

#include "state/entities.hpp"
#include "view/sources.hpp"

namespace tb {

/// Poses a client's entities from the frames that its commands left, of which `newest` must be there. Returns
/// the nearest time that those cover.
Moment pose_own(Entities& entities, ClientId client, const History& own, Moment time, Tick newest);

/// Limits a view to the entities of one type whose last snapshot puts them near a point.
struct Vicinity {
  TypeKey type = nullptr;
  Vec3 centre;
  float radius = 0;
};

/// The poses behind a View. They are a pure function of recorded frames and a stamp, which is the whole of
/// "what you saw is what you hit": a client draws by calling `pose`, and the server calls it again.
class Scene {
 public:
  /// `slots` and `seen` must outlive it.
  Scene(const Slots& slots, const History& seen, TickRate rate);

  /// For the poses that follow.
  void limit_to(std::optional<Vicinity> vicinity) { vicinity_ = vicinity; }
  /// Poses other entities from the layers that the stamp names. False if some are no longer kept.
  bool pose(const LayerLog& log, const Stamp& stamp);
  /// Poses them at the stamp's times from every recorded tick, whatever the client was sent. `newest` is the
  /// last.
  void pose_from_history(const Stamp& stamp, Tick newest);
  /// Then poses the viewer's own entities, and lets the game place the others.
  void pose_own(ClientId viewer, const History& own, Moment time, Tick newest);

  void mark_clamped() { clamped_ = true; }

  [[nodiscard]] const Entities& entities() const { return entities_; }
  [[nodiscard]] Entities& entities() { return entities_; }
  [[nodiscard]] const Hitboxes& hitboxes() const;

 private:
  friend View;

  void reset(const Stamp& stamp);
  void pose_stage(const Stamp& stamp, std::size_t type, std::size_t stage);
  void pose_type(std::size_t type, Moment time, Entities& into) const;

  TickRate rate_;
  Sources sources_;
  Entities entities_, staged_;
  std::optional<Vicinity> vicinity_;
  ClientId viewer_;
  Moment time_, latest_time_, own_time_;
  bool clamped_ = false;
  mutable Hitboxes hitboxes_;
  mutable bool hitboxes_posed_ = false;
};

}  // namespace tb
