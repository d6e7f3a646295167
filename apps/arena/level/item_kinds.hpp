#pragma once

#include <optional>

#include "arena/level/items.hpp"

namespace arena {

/// The item that an entity of a map stands for, at the place that the map gives. Nothing if it is no item in
/// deathmatch. A failure reads `line: cause`.
[[nodiscard]] tb::Result<std::optional<ItemSite>> item_from(const tb::MapEntity& entity, ItemRules rules);

}  // namespace arena
