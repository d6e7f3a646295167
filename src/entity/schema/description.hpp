#pragma once

#include <optional>
#include <tickback/result.hpp>

#include "entity/schema/layout.hpp"

namespace tb {

/// A struct's fields as its `describe` lists them, before they are laid out.
struct Description {
  struct Entry {
    FieldLayout field;
    std::vector<QuantizedScalar> exact;
    std::vector<QuantizedScalar> for_others;  ///< Empty if other clients are not sent the field.
    bool team_only = false;
  };

  std::string type_name;
  std::span<const std::byte> prototype;  ///< The object whose members the fields name.
  /// While a demo is being opened: its layout of this type, if it has one.
  const Layout* recorded = nullptr;
  bool is_entity = false, is_command = false;
  std::vector<Entry> entries;
  std::optional<Error> error;  ///< The first mistake found in the description.

  /// Builds the layout for one reader. The teammates' layout is the other clients' with the team fields
  /// appended.
  [[nodiscard]] Layout lay_out(Reader reader) const;
  /// Returns `fine`. If it is false, `otherwise` is recorded as a mistake in the last field.
  bool expect(bool fine, std::string_view otherwise);
};

}  // namespace tb
