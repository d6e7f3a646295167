#pragma once

#include <memory>

#include "entity/store/slots.hpp"
#include "protocol/control/session_parameters.hpp"
#include "tools/demo/numbers.hpp"

namespace tb::demo {

/// A game's types as a demo carries them. They have names and scalars, but no structs behind them.
struct Schemas {
  /// Of all clients' own entities together.
  static constexpr std::size_t max_predicted_codes = std::size_t{1} << 21;

  [[nodiscard]] static Result<std::shared_ptr<const Schemas>> read(Bytes bytes);

  Buffer bytes;
  SessionParameters params;
  TypeRegistry registry;
  Slots slots;
  /// What differences start from in each chunk: every slot vacant, and every field at its default.
  std::vector<Code> empty_snapshot, empty_predicted;
};

[[nodiscard]] Buffer write_schemas(const TypeRegistry& registry, const SessionParameters& params);
/// Whether a demo would describe the two alike, audiences aside.
[[nodiscard]] bool are_alike(const Type& one, const Type& other);

/// The id of the entity that a record of a predicted state holds, or is a proxy of.
[[nodiscard]] EntityId entity_in(const Slots& slots, Slot slot, Codes record);
/// The owner of the entity that a record of a snapshot state holds.
[[nodiscard]] ClientId owner_in(const Slots& slots, Slot slot, Codes record);

/// Whether the field is an `Array`, whose first scalar counts the items that follow.
[[nodiscard]] bool is_list(const Layout& layout, const FieldLayout& field);
/// A text field's bytes, up to the first zero.
[[nodiscard]] std::string text_of(std::span<const QuantizedScalar> scalars, Codes codes);

}  // namespace tb::demo
