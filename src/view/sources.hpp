#pragma once

#include "state/history.hpp"
#include "view/stamp.hpp"

namespace tb {

/// Some layers with their frames, and for each slot the two of them that lie on either side of a moment.
class Sources {
 public:
  struct Source {
    Layer layer;
    Codes frame;
    bool used = false;
  };

  /// `seen` must outlive it.
  Sources(std::size_t slots, const History& seen);

  /// Takes the layers that a stamp names. False if some are no longer kept.
  bool take_named(const LayerLog& log, const Stamp& stamp);
  /// Takes the recorded ticks about `time`, whatever a client was sent, and returns the nearest time that
  /// they cover. `newest` is the last such tick.
  Moment take_history(Moment time, Tick newest);
  /// Chooses among the layers up to `last`.
  void choose(Moment time, LayerId last);

  /// For a client: adds to the stamp those of its layers up to `last` that a pose at `time` needs.
  void name_needed(const LayerLog& log, Moment time, LayerId last, Stamp& stamp);

  /// Null if there is none.
  [[nodiscard]] const Source* before(Slot slot) const { return before_.of(slot); }
  [[nodiscard]] const Source* after(Slot slot) const { return after_.of(slot); }

 private:
  /// For each slot, the first of some sources that covers it.
  class Nearest {
   public:
    explicit Nearest(std::size_t slots) : by_slot_(slots) {}

    template <class Iterator>
    void choose(Iterator source, Iterator end);
    [[nodiscard]] const Source* of(Slot slot) const {
      return same_for_all_ ? *same_for_all_ : by_slot_[slot];
    }

   private:
    std::optional<const Source*> same_for_all_ = nullptr;
    std::vector<const Source*> by_slot_;
  };

  /// False if the layer or its frame is missing.
  bool add(const Layer* layer);
  void gather(const LayerLog& log, LayerId first, LayerId end, int step);

  const History* seen_;
  std::vector<Source> sources_;  ///< Oldest first.
  std::size_t slots_;
  Nearest before_, after_;
};

}  // namespace tb
