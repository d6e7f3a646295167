#pragma once

#include <tickback/view.hpp>

#include "state/entities.hpp"
#include "state/history.hpp"
#include "view/stamp.hpp"

namespace tb {

/// Poses a client's entities from the frames that its commands left, of which `newest` must be there.
void pose_own(Entities& entities, ClientId client, const History& own, Moment time, Tick newest);

/// The poses behind a View. They are a pure function of recorded frames and a stamp, which is the whole of
/// "what you saw is what you hit": a client draws by calling `pose`, and the server calls it again.
class Scene {
 public:
  /// `slots` and `seen` must outlive it.
  Scene(const Slots& slots, const History& seen);

  /// For a client's next frame: names those of its layers that a view at `stamp.others` needs.
  void name_layers(const LayerLog& log, Stamp& stamp);

  /// Poses other entities from the layers that the stamp names. False if some are no longer kept.
  bool pose(const LayerLog& log, const Stamp& stamp);
  /// Poses them from every recorded tick, whatever the client was sent. `newest` is the last such tick.
  void pose_from_history(Moment time, Tick newest);
  /// Then poses the viewer's own entities.
  void pose_own(ClientId viewer, const History& own, Moment time, Tick newest);

  void mark_clamped() { clamped_ = true; }

  [[nodiscard]] const Entities& entities() const { return entities_; }
  [[nodiscard]] Entities& entities() { return entities_; }
  [[nodiscard]] const Hitboxes& hitboxes() const;

 private:
  friend View;

  struct Source {
    Layer layer;
    Codes frame;
    bool used = false;
  };

  /// False if the layer or its frame is missing.
  bool add_source(const Layer* layer);
  void choose_sources(Moment time);
  void blend_sources(Moment time);

  const History* seen_;
  Entities entities_;
  std::vector<Source> sources_;  ///< Oldest first.
  /// By slot: the sources on either side of the view's time.
  std::vector<const Source*> before_, after_;
  ClientId viewer_;
  Moment time_;
  bool clamped_ = false;
  mutable Hitboxes hitboxes_;
  mutable bool hitboxes_posed_ = false;
};

}  // namespace tb
