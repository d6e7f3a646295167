#pragma once

#include "state/history.hpp"
#include "view/stamp.hpp"

namespace tb {

/// A layer that a view may draw from.
struct Source {
  const Layer* layer;
  Entries entries;
  Codes frame;
  bool used = false;
};

/// For each slot, the first of some sources that tells of it, if that one has it.
class Nearest {
 public:
  struct Pick {
    Entry entry;
    const Source* source = nullptr;
  };

  explicit Nearest(std::size_t slots) : slots_(slots) {}

  /// Takes the sources in the order given, or the reverse, and marks those that it needs.
  void choose(std::span<Source> sources, bool backwards);

  /// With a null source if there is none.
  [[nodiscard]] Pick find(Slot slot) const;
  /// Calls `visit(pick)` in the order of slots.
  template <class Visit>
  void for_each(SlotRange range, Visit visit) const {
    if (only_ != nullptr) {
      for (const Entry entry : within(only_->entries, range)) visit(Pick{entry, only_});
    }
    for (const Pick& pick : picks_) {
      if (range.contains(pick.entry.slot())) visit(pick);
    }
  }

 private:
  void take_from(Source& source);

  std::size_t slots_;
  const Source* only_ = nullptr;  ///< If the first was whole. Otherwise there are picks.
  std::vector<Pick> picks_;
  /// While choosing: what no source has covered yet, and what some have deferred.
  std::vector<SlotRange> uncovered_;
  std::vector<Slot> deferred_;
};

/// For each slot, the layers on either side of a moment.
struct Bracket {
  explicit Bracket(std::size_t slots) : before(slots), after(slots) {}

  Moment time;
  Nearest before, after;
};

/// Some layers with their frames. They last until the log's next `add`.
class Sources {
 public:
  /// `seen` must outlive it.
  explicit Sources(const History& seen);

  /// Takes the layers that a stamp names. False if some are no longer kept.
  bool take_named(const LayerLog& log, const Stamp& stamp);
  /// From a log with a layer for each tick, by number: takes those about `time` as well, and fills `bracket`
  /// for the nearest time that they cover.
  void take_history(const LayerLog& log, Moment time, Bracket& bracket);
  void clear() { sources_.clear(); }
  /// Chooses among the layers up to `last`.
  void choose(Moment time, LayerId last, Bracket& bracket);
  /// For a client: adds to the stamp those of its layers up to `last` that a pose at `time` needs.
  void name_needed(const LayerLog& log, Moment time, LayerId last, Bracket& bracket, Stamp& stamp);

 private:
  /// False if the layer or its frame is missing.
  bool add(const LayerLog& log, LayerId id);
  void gather(const LayerLog& log, LayerId first, LayerId end, int step);

  const History* seen_;
  std::vector<Source> sources_;  ///< Oldest first. It never moves, as brackets point into it.
};

}  // namespace tb
