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

void Nearest::choose(std::span<Source> sources, bool backwards) {
  only_ = nullptr;
  picks_.clear();
  if (sources.empty()) return;
  if (Source& first = backwards ? sources.back() : sources.front(); first.layer->is_whole) {
    first.used = true;
    only_ = &first;
    return;
  }
  uncovered_.assign(1, {0, slots_});
  deferred_.clear();
  for (std::size_t i = 0; i < sources.size() && !(uncovered_.empty() && deferred_.empty()); ++i) {
    take_from(sources[backwards ? sources.size() - 1 - i : i]);
  }
  std::ranges::sort(picks_, {}, &Pick::entry);
}

void Nearest::take_from(Source& source) {
  const SlotRange covered = source.layer->slots();
  std::erase_if(deferred_, [&](Slot slot) {
    const Entry* entry = find_entry(source.entries, slot);
    if (!covered.contains(slot) || (entry != nullptr && entry->is_deferred())) return false;
    if (entry != nullptr) picks_.push_back({*entry, &source});
    source.used = true;
    return true;
  });
  for (std::size_t i = 0, count = uncovered_.size(); i < count; ++i) {
    const SlotRange open = uncovered_[i];
    const SlotRange shared{std::max(open.first, covered.first), std::min(open.end, covered.end)};
    if (shared.first >= shared.end) continue;
    source.used = true;
    for (const Entry entry : within(source.entries, shared)) {
      if (entry.is_deferred()) {
        deferred_.push_back(entry.slot());
      } else {
        picks_.push_back({entry, &source});
      }
    }
    uncovered_[i].end = shared.first;
    uncovered_.push_back({shared.end, open.end});
  }
  std::erase_if(uncovered_, [](SlotRange range) { return range.size() == 0; });
}

Nearest::Pick Nearest::find(Slot slot) const {
  if (only_ != nullptr) {
    const Entry* entry = find_entry(only_->entries, slot);
    return entry != nullptr ? Pick{*entry, only_} : Pick{};
  }
  const auto pick = std::ranges::lower_bound(picks_, Entry(slot), {}, &Pick::entry);
  return pick != picks_.end() && pick->entry.slot() == slot ? *pick : Pick{};
}

Sources::Sources(const History& seen) : seen_(&seen) { sources_.reserve(Stamp::span); }

bool Sources::add(const LayerLog& log, LayerId id) {
  const Layer* layer = log.find(id);
  const Codes frame = layer != nullptr ? seen_->find(layer->tick) : Codes{};
  if (frame.empty()) return false;
  sources_.push_back({layer, log.entries(*layer), frame});
  return true;
}

bool Sources::take_named(const LayerLog& log, const Stamp& stamp) {
  bool whole = true;
  sources_.clear();
  stamp.for_each_layer([&](LayerId id) { whole = add(log, id) && whole; });
  std::ranges::reverse(sources_);
  return whole;
}

void Sources::take_history(const LayerLog& log, Moment time, Bracket& bracket) {
  // Ticks are missing from before a level began, and where a stalled server skipped some.
  const std::size_t start = sources_.size();
  const Tick newest{std::max<LayerId>(0, log.newest())};
  Tick tick = std::clamp(time.tick(), newest - LayerLog::capacity, newest);
  while (!add(log, tick.number) && tick < newest) ++tick;
  bracket.time = std::clamp(time, Moment::at(tick), Moment::at(newest));
  const std::size_t middle = sources_.size();
  add(log, tick.number + 1);
  bracket.before.choose(std::span(sources_).subspan(start, middle - start), true);
  bracket.after.choose(std::span(sources_).subspan(middle), false);
}

void Sources::choose(Moment time, LayerId last, Bracket& bracket) {
  const auto end = std::ranges::find_if(sources_, [&](const Source& one) { return one.layer->id > last; });
  const auto later =
      std::find_if(sources_.begin(), end, [&](const Source& one) { return one.layer->tick > time.tick(); });
  bracket.time = time;
  bracket.before.choose({sources_.begin(), later}, true);
  bracket.after.choose({later, end}, false);
}

void Sources::gather(const LayerLog& log, LayerId first, LayerId end, int step) {
  for (LayerId id = first; id != end; id += step) {
    // Nothing beyond a whole layer can be needed.
    if (add(log, id) && sources_.back().layer->is_whole) return;
  }
}

void Sources::name_needed(const LayerLog& log, Moment time, LayerId last, Bracket& bracket, Stamp& stamp) {
  const Layer* reached =
      log.find_newest([&](const Layer& layer) { return layer.id <= last && layer.tick <= time.tick(); });
  const LayerId middle = reached != nullptr ? reached->id : last;
  sources_.clear();
  gather(log, middle, middle - Stamp::span / 2, -1);
  std::ranges::reverse(sources_);
  gather(log, middle + 1, std::min(last, middle + Stamp::span / 2) + 1, 1);
  choose(time, last, bracket);
  for (const Source& source : sources_) {
    if (source.used) name(source.layer->id, stamp);
  }
}

}  // namespace tb
