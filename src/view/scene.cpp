#include "view/scene.hpp"

namespace tb {
namespace {

/// Gives each slot the first source from `source` to `end` that covers it.
template <class Iterator, class Choices>
void choose_nearest(Iterator source, Iterator end, Choices& choices) {
  std::ranges::fill(choices, nullptr);
  for (std::size_t left = choices.size(); source != end && left > 0; ++source) {
    for (Slot slot = source->layer.slots.first; slot < source->layer.slots.end; ++slot) {
      if (choices[slot] != nullptr) continue;
      choices[slot] = &*source;
      source->used = true;
      --left;
    }
  }
}

float fraction_between(Tick from, Tick to, Moment time) {
  return static_cast<float>(time.units - Moment::at(from).units) /
         static_cast<float>((to - from) * Moment::per_tick);
}

}  // namespace

void pose_own(Entities& entities, ClientId client, const History& own, Moment time, Tick newest) {
  while (!own.has(time.tick()) && time.tick() < newest) time = Moment::at(time.tick() + 1);
  const Tick tick = time.tick();
  entities.blend_own(client, own.find(tick), own.find(tick + 1), fraction_between(tick, tick + 1, time));
}

Scene::Scene(const Slots& slots, const History& seen)
    : seen_(&seen), entities_(slots), before_(slots.count()), after_(slots.count()) {
  sources_.reserve(Stamp::span);
  hitboxes_.shapes_.reserve(slots.count() * 4);
}

bool Scene::add_source(const Layer* layer) {
  if (layer == nullptr || !seen_->has(layer->tick)) return false;
  sources_.push_back({*layer, seen_->find(layer->tick)});
  return true;
}

void Scene::name_layers(const LayerLog& log, Stamp& stamp) {
  const Layer* reached =
      log.find_newest([&](const Layer& layer) { return layer.tick <= stamp.others.tick(); });
  const LayerId middle = reached != nullptr ? reached->id : log.newest();
  // Nothing beyond a layer of every slot can be needed, and most layers are such.
  const auto adds_whole = [&](LayerId id) {
    return add_source(log.find(id)) && sources_.back().layer.slots.size() == before_.size();
  };
  sources_.clear();
  for (LayerId id = middle; id > middle - Stamp::span / 2 && !adds_whole(id);) --id;
  std::ranges::reverse(sources_);
  for (LayerId id = middle + 1; id <= middle + Stamp::span / 2 && !adds_whole(id);) ++id;
  choose_sources(stamp.others);

  stamp.layers.reset();
  for (auto source = sources_.rbegin(); source != sources_.rend(); ++source) {
    if (!source->used) continue;
    if (stamp.layers.none()) stamp.newest = source->layer.id;
    stamp.layers.set(static_cast<std::size_t>(stamp.newest - source->layer.id));
  }
}

bool Scene::pose(const LayerLog& log, const Stamp& stamp) {
  bool whole = true;
  sources_.clear();
  for (int age = Stamp::span - 1; age >= 0; --age) {
    if (stamp.layers[static_cast<std::size_t>(age)] && !add_source(log.find(stamp.newest - age)))
      whole = false;
  }
  blend_sources(stamp.others);
  return whole;
}

void Scene::pose_from_history(Moment time, Tick newest) {
  // Ticks are missing from before a level began, and where a stalled server skipped some.
  Layer layer{.tick = std::min(time.tick(), newest), .slots = {0, before_.size()}};
  sources_.clear();
  while (!add_source(&layer) && layer.tick < newest) ++layer.tick;
  time = std::max(time, Moment::at(layer.tick));
  ++layer.tick;
  add_source(&layer);
  blend_sources(time);
}

void Scene::choose_sources(Moment time) {
  const auto later =
      std::ranges::find_if(sources_, [&](const Source& one) { return one.layer.tick > time.tick(); });
  choose_nearest(std::make_reverse_iterator(later), sources_.rend(), before_);
  choose_nearest(later, sources_.end(), after_);
}

void Scene::blend_sources(Moment time) {
  choose_sources(time);
  const Slots& slots = entities_.slots();
  for (Slot slot = 0; slot < slots.count(); ++slot) {
    const Source* from = before_[slot];
    const Source* to = after_[slot] != nullptr ? after_[slot] : from;
    if (from == nullptr) {
      entities_.vacate(slot);
      continue;
    }
    const float fraction = from == to ? 0 : fraction_between(from->layer.tick, to->layer.tick, time);
    entities_.blend(slot, slots.type_of(slot).seen, slots.seen(from->frame, slot),
                    slots.seen(to->frame, slot), fraction);
  }
  time_ = time;
  clamped_ = false;
  hitboxes_posed_ = false;
}

void Scene::pose_own(ClientId viewer, const History& own, Moment time, Tick newest) {
  viewer_ = viewer;
  tb::pose_own(entities_, viewer, own, time, newest);
}

const Hitboxes& Scene::hitboxes() const {
  if (hitboxes_posed_) return hitboxes_;
  hitboxes_posed_ = true;
  hitboxes_.shapes_.clear();
  const Slots& slots = entities_.slots();
  for (Slot slot = 0; slot < slots.count(); ++slot) {
    const Type& type = slots.type_of(slot);
    hitboxes_.entity_ = entities_.id(slot);
    if (hitboxes_.entity_ && type.hitboxes && slots.owner_of(slot) != viewer_) {
      type.hitboxes(entities_.object(slot), hitboxes_);
    }
  }
  return hitboxes_;
}

}  // namespace tb
