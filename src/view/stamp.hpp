#pragma once

#include <bitset>
#include <tickback/time.hpp>
#include <vector>

#include "state/slots.hpp"

namespace tb {

/// The sequence number of the packet that carried a layer.
using LayerId = std::int64_t;

/// One datagram's share of a snapshot: all there is to know of some slots at one tick.
struct Layer {
  LayerId id = -1;
  Tick tick;
  SlotRange slots;
  bool has_report = false;  ///< The first of a snapshot also bears the client's own state.
};

/// Newer layers are steered in, where entities had been carried on past the older ones.
struct Handover {
  LayerId last = 0;  ///< Of the older layers.
  Moment began;      ///< On the clock of `Stamp::others`.

  friend bool operator==(const Handover&, const Handover&) = default;
};

/// All that a view depends on. It stands alone, so no loss or outage can put the two ends out of step.
struct Stamp {
  static constexpr int span = 128;
  static constexpr std::size_t max_handovers = 3;

  Moment others;  ///< When interpolated entities are shown.
  Moment own;     ///< When the viewer's own are, between the states that two commands left.
  LayerId newest = 0;
  std::bitset<span> layers;  ///< Bit i: the frame drew from layer `newest - i`.

  std::int64_t ahead = 0;     ///< How much later than `others` dead-reckoned entities are shown.
  bool dead_reckons = false;  ///< The client's choice, for types that leave it one.
  Array<Handover, max_handovers> handovers{};  ///< Those under way, oldest first.

  [[nodiscard]] Moment present() const { return {others.units + ahead}; }
  /// The last layer that counts in each stage of the handovers. The final stage has them all.
  [[nodiscard]] LayerId last_of_stage(std::size_t stage) const {
    return stage < handovers.size() ? handovers[stage].last : INT64_MAX;
  }

  friend bool operator==(const Stamp&, const Stamp&) = default;
};

/// The layers that a server sent to one client lately, or that the client applied.
class LayerLog {
 public:
  static constexpr LayerId capacity = 1024;

  void add(const Layer& layer) {
    layers_[index(layer.id)] = layer;
    newest_ = std::max(newest_, layer.id);
  }

  [[nodiscard]] const Layer* find(LayerId id) const {
    return id >= 0 && layers_[index(id)].id == id ? &layers_[index(id)] : nullptr;
  }

  /// -1 while there is none.
  [[nodiscard]] LayerId newest() const { return newest_; }

  /// The newest layer that `wanted` accepts, or null.
  template <class Predicate>
  [[nodiscard]] const Layer* find_newest(Predicate wanted) const {
    for (LayerId id = newest_; id > newest_ - capacity; --id) {
      if (const Layer* layer = find(id); layer != nullptr && wanted(*layer)) return layer;
    }
    return nullptr;
  }

 private:
  [[nodiscard]] static std::size_t index(LayerId id) { return static_cast<std::size_t>(id % capacity); }

  std::vector<Layer> layers_ = std::vector<Layer>(capacity);
  LayerId newest_ = -1;
};

}  // namespace tb
