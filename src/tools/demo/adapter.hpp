#pragma once

#include "tools/demo/records.hpp"

namespace tb::demo {

/// Turns codes of a recorded layout into those of the game's, matching fields by name.
class Conversion {
 public:
  /// Both must outlive it.
  Conversion(const Layout& from, const Layout& to);

  void apply(Codes from, std::span<Code> to) const;
  /// The same for the scalars of an own pose.
  void apply_to_pose(Codes from, std::span<Code> to) const;

 private:
  const Layout* from_;
  const Layout* to_;
  std::vector<std::pair<const FieldLayout*, const FieldLayout*>> matches_;
  bool is_copy_;
};

/// A game's types, put in the order and given the capacities that a demo has. So every slot, id and type
/// number in the demo means the same to the game, however its description has changed.
class Adapter {
 public:
  /// `schemas` must outlive the result.
  [[nodiscard]] static Result<std::unique_ptr<Adapter>> create(const Schemas& schemas, const Game& game);

  [[nodiscard]] const TypeRegistry& registry() const { return registry_; }
  [[nodiscard]] const Slots& slots() const { return slots_; }
  [[nodiscard]] Slots& slots() { return slots_; }
  [[nodiscard]] const SessionParameters& params() const { return schemas_->params; }
  [[nodiscard]] std::size_t recorded_slots() const { return schemas_->slots.count(); }
  /// Those that can alter a step's outcome.
  [[nodiscard]] std::span<const std::string> changes() const { return changes_; }

  void convert_snapshot(const SnapshotStateRecord& record, std::span<Code> state) const;
  void convert_predicted(Codes recorded, std::span<Code> state) const;
  void convert_own_pose(Codes recorded, std::span<Code> pose) const;

  // What these return lasts until the next call of any.

  [[nodiscard]] Codes input(Codes recorded) {
    return convert(commands_, registry_.commands, {0, recorded}).codes;
  }
  [[nodiscard]] Codes tuning(Codes recorded) {
    return convert(tunings_, registry_.tunings, {0, recorded}).codes;
  }
  [[nodiscard]] Codes sleeper(const SleepersRecord& record, Slot slot);
  [[nodiscard]] Item event(const Item& recorded) { return convert(events_, registry_.events, recorded); }
  [[nodiscard]] Item effect(const Item& recorded) { return convert(effects_, registry_.effects, recorded); }
  [[nodiscard]] Item message(const Item& recorded) {
    return convert(messages_, registry_.messages, recorded);
  }

 private:
  void convert_record(Codes recorded_state, Slot slot, std::span<Code> record) const;
  void convert_own(Codes recorded, std::span<Code> converted,
                   void (Conversion::*apply)(Codes, std::span<Code>) const) const;
  [[nodiscard]] Item convert(const std::vector<Conversion>& conversions, const std::vector<Type>& types,
                             const Item& item);

  const Schemas* schemas_ = nullptr;
  TypeRegistry registry_;
  Slots slots_;
  std::vector<std::string> changes_;
  std::vector<Conversion> commands_, snapshots_, own_, events_, messages_, tunings_, effects_;
  std::vector<Code> item_;
};

}  // namespace tb::demo
