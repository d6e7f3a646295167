#include "tools/demo/adapter.hpp"

#include <cmath>

#include "tools/demo/own_pose.hpp"

namespace tb::demo {
namespace {

bool mean_the_same(const QuantizedScalar& one, const QuantizedScalar& other) {
  return (one.kind == other.kind || (!one.is_float() && !other.is_float())) && one.min == other.min &&
         one.largest == other.largest && one.step == other.step && one.limit == other.limit;
}

Code convert_scalar(const QuantizedScalar& from, Code code, const QuantizedScalar& to) {
  if (mean_the_same(from, to)) return code;
  bool clamped = false;
  if (to.is_float())
    return to.encode(from.is_float() ? from.decode(code) : static_cast<float>(from.min + code), clamped);
  const std::int64_t value =
      from.is_float() ? std::llround(std::clamp(from.decode(code), -1e18F, 1e18F)) : from.min + code;
  return static_cast<Code>(std::clamp(value, to.min, to.min + to.largest) - to.min);
}

void put_text(std::string_view text, std::span<const QuantizedScalar> scalars, std::span<Code> codes) {
  std::size_t next = 0;
  for (std::size_t i = 0; i < scalars.size(); ++i) {
    codes[i] = 0;
    for (int shift = 0; shift < scalars[i].bits && next < text.size(); shift += 8)
      codes[i] |= Code{static_cast<std::uint8_t>(text[next++])} << shift;
    codes[i] = scalars[i].sanitize(codes[i]);
  }
}

/// Without its type's, so that a command or a tuning type may be renamed.
std::string_view short_name(const FieldLayout& field) {
  return std::string_view(field.name).substr(field.name.find('.') + 1);
}

/// The game's types in the demo's order, and then those that are new. One that the game has dropped keeps its
/// place, with no fields and no key. `changes` may be null.
std::vector<Type> arrange(const std::vector<Type>& recorded, std::vector<Type> own, const std::string& role,
                          std::vector<std::string>* changes) {
  const auto tell = [&](const Type& type, const char* what) {
    if (changes != nullptr) changes->push_back(role + " " + type.name + what);
  };
  const bool is_sole = role == "command" || role == "tuning";
  std::vector<Type> types;
  for (const Type& old : recorded) {
    const auto match = is_sole ? own.begin() : std::ranges::find(own, old.name, &Type::name);
    Type& type = types.emplace_back();
    if (match == own.end()) {
      tell(old, " is gone");
      type.name = old.name;
      type.prototype.resize(type.size = 1);
    } else {
      if (!are_alike(old, *match)) tell(old, " has changed");
      type = std::move(*match);
      own.erase(match);
    }
    type.capacity = old.capacity;
    type.has_proxy_slots = old.has_proxy_slots;
    if (type.predictors != old.predictors) type.predictors = Predictors::first_owner;
  }
  for (Type& type : own) {
    if (role != "effect") tell(type, " is new");  // A new effect never runs in a demo.
    type.capacity = {.unowned = 1};
    types.push_back(std::move(type));
  }
  return types;
}

std::vector<Conversion> conversions(const std::vector<Type>& from, const std::vector<Type>& to,
                                    Layout Type::*layout = &Type::exact) {
  std::vector<Conversion> all;
  for (std::size_t type = 0; type < from.size(); ++type)
    all.emplace_back(from[type].*layout, to[type].*layout);
  return all;
}

}  // namespace

Conversion::Conversion(const Layout& from, const Layout& to)
    : from_(&from), to_(&to), is_copy_(std::ranges::equal(from.scalars, to.scalars, mean_the_same)) {
  for (const FieldLayout& field : to.fields) {
    // A game may use a name twice, so the field in the same place is tried first.
    const auto is_match = [&](const FieldLayout& old) {
      return short_name(old) == short_name(field) && old.shape == field.shape &&
             is_list(from, old) == is_list(to, field);
    };
    const auto same_place = std::ranges::find(from.fields, field.first, &FieldLayout::first);
    const auto old = same_place != from.fields.end() && is_match(*same_place)
                         ? same_place
                         : std::ranges::find_if(from.fields, is_match);
    if (old != from.fields.end()) matches_.emplace_back(&*old, &field);
    is_copy_ = is_copy_ && old != from.fields.end() && old->first == field.first && old->count == field.count;
  }
}

void Conversion::apply(Codes from, std::span<Code> to) const {
  if (is_copy_) return copy_all(from, to.begin());
  copy_all(to_->defaults, to.begin());
  for (const auto& [old, field] : matches_) {
    if (field->shape == FieldLayout::Shape::text && old->count != field->count) {
      put_text(text_of(old->of(std::span(from_->scalars)), old->of(from)), field->of(std::span(to_->scalars)),
               field->of(to));
      continue;
    }
    for (std::size_t i = 0; i < std::min(old->count, field->count); ++i) {
      to[field->first + i] = convert_scalar(from_->scalars[old->first + i], from[old->first + i],
                                            to_->scalars[field->first + i]);
    }
  }
}

void Conversion::apply_to_pose(Codes from, std::span<Code> to) const {
  std::vector<Code> rounded(from.begin(), from.end());
  round_to_codes(*from_, rounded);
  apply(rounded, to);
  make_floats(*to_, to);
  // A field that is blended in both layouts needs no rounding.
  for (const auto& [old, field] : matches_) {
    for (std::size_t i = 0; old->lerp && field->lerp && i < std::min(old->count, field->count); ++i) {
      if (from_->scalars[old->first + i].is_float()) to[field->first + i] = from[old->first + i];
    }
  }
}

Result<std::unique_ptr<Adapter>> Adapter::create(const Schemas& schemas, const Game& game) {
  Result<TypeRegistry> own = TypeRegistry::build([&](Types& types) { game.describe(types); },
                                                 default_memory(), schemas.registry.entities);
  if (!own) return fail(own.error());
  const TypeRegistry& recorded = schemas.registry;
  auto adapter = std::make_unique<Adapter>();
  TypeRegistry& registry = adapter->registry_;
  std::vector<std::string>* changes = &adapter->changes_;
  registry.commands = arrange(recorded.commands, std::move(own->commands), "command", changes);
  registry.entities = arrange(recorded.entities, std::move(own->entities), "entity", changes);
  registry.events = arrange(recorded.events, std::move(own->events), "event", changes);
  registry.tunings = arrange(recorded.tunings, std::move(own->tunings), "tuning", changes);
  registry.effects = arrange(recorded.effects, std::move(own->effects), "effect", changes);
  registry.messages = arrange(recorded.messages, std::move(own->messages), "message", nullptr);
  const auto is_shared = [&](const Type& type) { return type.key != nullptr; };
  if (!recorded.entities.empty() &&
      std::ranges::none_of(std::span(registry.entities).first(recorded.entities.size()), is_shared))
    return fail("it is a demo of another game: they have no type of entity in common");

  Result<Slots> slots = Slots::create(registry, schemas.params.max_clients);
  if (!slots) return fail(slots.error());
  if (slots->predicted_size() * static_cast<std::size_t>(schemas.params.max_clients) >
      Schemas::max_predicted_codes)
    return fail("with this game's types, its clients own too much");
  adapter->slots_ = std::move(*slots);
  adapter->schemas_ = &schemas;
  adapter->commands_ = conversions(recorded.commands, registry.commands);
  adapter->snapshots_ = conversions(recorded.entities, registry.entities, &Type::for_team);
  adapter->own_ = conversions(recorded.entities, registry.entities);
  adapter->events_ = conversions(recorded.events, registry.events);
  adapter->effects_ = conversions(recorded.effects, registry.effects);
  adapter->messages_ = conversions(recorded.messages, registry.messages);
  adapter->tunings_ = conversions(recorded.tunings, registry.tunings);
  return adapter;
}

void Adapter::convert_snapshot(const SnapshotStateRecord& record, std::span<Code> state) const {
  for (const Entry entry : record.live)
    convert_record(record.codes, entry.slot(), slots_.record_in(state, entry.slot()));
}

void Adapter::convert_record(Codes recorded_state, Slot slot, std::span<Code> record) const {
  const Codes from = schemas_->slots.record_in(recorded_state, slot);
  record[0] = from[0];
  snapshots_[slots_.type_index(slot)].apply(scalars_of(from), scalars_of(record));
}

Codes Adapter::sleeper(const SleepersRecord& record, Slot slot) {
  const Type& type = slots_.type_of(slot);
  item_.resize(1 + type.for_team.size());
  convert_record(record.codes, slot, item_);
  return Codes(item_).first(1 + type.for_others.size());
}

void Adapter::convert_predicted(Codes recorded, std::span<Code> state) const {
  convert_own(recorded, state, &Conversion::apply);
}

void Adapter::convert_own_pose(Codes recorded, std::span<Code> pose) const {
  convert_own(recorded, pose, &Conversion::apply_to_pose);
}

void Adapter::convert_own(Codes recorded, std::span<Code> converted,
                          void (Conversion::*apply)(Codes, std::span<Code>) const) const {
  for (std::size_t i = 0; i < slots_.own().size(); ++i) {
    const Codes from = schemas_->slots.own()[i].in(recorded);
    const std::span<Code> to = slots_.own()[i].in(converted);
    to[0] = from[0];
    (own_[slots_.own()[i].type].*apply)(scalars_of(from), scalars_of(to));
  }
}

Item Adapter::convert(const std::vector<Conversion>& conversions, const std::vector<Type>& types,
                      const Item& item) {
  item_.resize(types[item.type].exact.size());
  conversions[item.type].apply(item.codes, item_);
  return {item.type, item_};
}

}  // namespace tb::demo
