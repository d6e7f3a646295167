#pragma once

#include <compare>
#include <cstdint>

namespace tb {

/// A seat on the server, from 0 to its `max_clients` - 1. A seat is used again after its client leaves.
struct ClientId {
  static constexpr std::uint16_t nobody = 0xFFFF;

  std::uint16_t seat = nobody;

  explicit constexpr operator bool() const { return seat != nobody; }
  friend constexpr auto operator<=>(ClientId, ClientId) = default;
};

/// Clients of one team share what the game marks for teams. A game casts its own numbers to this.
enum class Team : std::uint8_t { none };

/// One life of one entity, the same on every machine. Once the entity is gone its id finds nothing, until
/// 65,536 more have lived in its slot, or 8,192 in a game with room for over 32,767 entities.
struct EntityId {
  std::uint32_t value = 0;

  explicit constexpr operator bool() const { return value != 0; }
  friend constexpr auto operator<=>(EntityId, EntityId) = default;
};

}  // namespace tb
