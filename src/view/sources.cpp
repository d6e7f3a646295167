#include "view/sources.hpp"

namespace tb {
namespace {

/// A layer too far from those already named is left out, and the frame is then drawn without it.
void name(LayerId layer, Stamp& stamp) {
  if (stamp.layers.none()) stamp.newest = layer;
  if (layer > stamp.newest) {
    const auto shift = static_cast<std::size_t>(layer - stamp.newest);
    if ((stamp.layers << shift).count() < stamp.layers.count()) return;
    stamp.layers <<= shift;
    stamp.newest = layer;
  }
  if (stamp.newest - layer < Stamp::span) stamp.layers.set(static_cast<std::size_t>(stamp.newest - layer));
}

}  // namespace

template <class Iterator>
void Sources::Nearest::choose(Iterator source, Iterator end) {
  same_for_all_ = nullptr;
  if (source == end) return;
  if (source->layer.slots.size() == by_slot_.size()) {
    source->used = true;
    same_for_all_ = &*source;
    return;
  }
  same_for_all_.reset();
  std::ranges::fill(by_slot_, nullptr);
  for (std::size_t left = by_slot_.size(); source != end && left > 0; ++source) {
    for (Slot slot = source->layer.slots.first; slot < source->layer.slots.end; ++slot) {
      if (by_slot_[slot] != nullptr) continue;
      by_slot_[slot] = &*source;
      source->used = true;
      --left;
    }
  }
}

Sources::Sources(std::size_t slots, const History& seen)
    : seen_(&seen), slots_(slots), before_(slots), after_(slots) {
  sources_.reserve(Stamp::span);
}

bool Sources::add(const Layer* layer) {
  const Codes frame = layer != nullptr ? seen_->find(layer->tick) : Codes{};
  if (frame.empty()) return false;
  sources_.push_back({*layer, frame});
  return true;
}

bool Sources::take_named(const LayerLog& log, const Stamp& stamp) {
  bool whole = true;
  sources_.clear();
  for (std::size_t age = 0, left = stamp.layers.count(); left > 0; ++age) {
    if (!stamp.layers[age]) continue;
    whole = add(log.find(stamp.newest - static_cast<LayerId>(age))) && whole;
    --left;
  }
  std::ranges::reverse(sources_);
  return whole;
}

Moment Sources::take_history(Moment time, Tick newest) {
  // Ticks are missing from before a level began, and where a stalled server skipped some.
  Layer layer{.tick = std::min(time.tick(), newest), .slots = {0, slots_}};
  sources_.clear();
  while (!add(&layer) && layer.tick < newest) ++layer.tick;
  time = std::clamp(time, Moment::at(layer.tick), Moment::at(newest));
  ++layer.tick;
  add(&layer);
  return time;
}

void Sources::choose(Moment time, LayerId last) {
  const auto end = std::ranges::find_if(sources_, [&](const Source& one) { return one.layer.id > last; });
  const auto later =
      std::find_if(sources_.begin(), end, [&](const Source& one) { return one.layer.tick > time.tick(); });
  before_.choose(std::make_reverse_iterator(later), sources_.rend());
  after_.choose(later, end);
}

void Sources::gather(const LayerLog& log, LayerId first, LayerId end, int step) {
  for (LayerId id = first; id != end; id += step) {
    // Nothing beyond a layer of every slot can be needed, and most layers are such.
    if (add(log.find(id)) && sources_.back().layer.slots.size() == slots_) return;
  }
}

void Sources::name_needed(const LayerLog& log, Moment time, LayerId last, Stamp& stamp) {
  const Layer* reached =
      log.find_newest([&](const Layer& layer) { return layer.id <= last && layer.tick <= time.tick(); });
  const LayerId middle = reached != nullptr ? reached->id : last;
  sources_.clear();
  gather(log, middle, middle - Stamp::span / 2, -1);
  std::ranges::reverse(sources_);
  gather(log, middle + 1, std::min(last, middle + Stamp::span / 2) + 1, 1);

  choose(time, last);
  for (const Source& source : sources_) {
    if (source.used) name(source.layer.id, stamp);
  }
}

}  // namespace tb
