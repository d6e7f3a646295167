#pragma once

#include <optional>
#include <tickback/result.hpp>
#include <tickback/types.hpp>

#include "base/memory.hpp"
#include "entity/schema/description.hpp"
#include "entity/schema/layout.hpp"
#include "entity/schema/ownership.hpp"

namespace tb {

using detail::key_of;
using detail::RawRows;
using detail::TypeKey;

struct Type {
  std::string name;
  TypeKey key = nullptr;
  std::vector<std::byte> prototype;  ///< A default object, which new objects are copied from.
  std::size_t size = 0;  ///< Of the game's struct. In a type that has proxies, an Ownership follows it.
  Layout exact;
  Layout for_others;  ///< The layout in which clients are sent an entity that they do not own.
  Layout for_team;    ///< The layout in which teammates are sent it. Snapshot states use this layout.
  Capacity capacity;
  Audience audience = Audience::everyone;
  std::function<void(const void*, Hitboxes&)> hitboxes;
  std::optional<Reckoning> reckoning;
  std::function<void(void*, float)> extrapolate;
  std::function<void(void*, const View&)> place;

  Predictors predictors = Predictors::first_owner;
  float sharing_radius = 0;
  std::function<void(void*, const SharedStep&)> move_shared;
  /// How slots are laid out. It follows `predictors`, except in a demo that was recorded with another choice.
  bool has_proxy_slots = false;

  [[nodiscard]] bool has_proxies() const { return predictors != Predictors::first_owner; }
  [[nodiscard]] bool is_transferable() const { return predictors == Predictors::current_owner; }
  [[nodiscard]] bool is_shared() const { return predictors == Predictors::nearby_clients; }
  /// Proxies that are leaving need room beside those that count towards `per_client`.
  [[nodiscard]] std::size_t slots_per_client() const {
    return static_cast<std::size_t>(capacity.per_client) * (has_proxy_slots ? 2 : 1);
  }
  /// The type must have proxies.
  [[nodiscard]] Ownership& ownership_in(void* object) const {
    return *reinterpret_cast<Ownership*>(static_cast<std::byte*>(object) + ownership_offset());
  }
  [[nodiscard]] std::size_t ownership_offset() const {
    return (size + alignof(Ownership) - 1) / alignof(Ownership) * alignof(Ownership);
  }
  /// The fields of an Ownership are named "#entity", "#owner" and so on. Null if `layout` lacks that one.
  [[nodiscard]] const FieldLayout* ownership_field(const Layout& layout, std::string_view field) const;

  /// Extrapolates an entity by the game's function, or else by its `moves_at` fields.
  void advance(void* object, float seconds) const {
    extrapolate ? extrapolate(object, seconds) : for_others.advance(object, seconds);
  }
  [[nodiscard]] bool has_team_fields() const { return for_team.size() > for_others.size(); }
  /// Whether a client whose `dead_reckon` setting is `choice` shows this type at the server's present.
  [[nodiscard]] bool is_dead_reckoned(bool choice) const {
    return reckoning && (reckoning->mode == Reckoning::Mode::dead_reckon ||
                         (choice && reckoning->mode == Reckoning::Mode::clients_choice));
  }
};

/// Returns the index of `key`'s type in `types`. If it is missing, the program aborts and names the type.
std::size_t index_of(std::span<const Type> types, TypeKey key);
/// Ends the program as `index_of` does, unless `key` is the game's one command type or tuning type.
inline void expect_type(std::span<const Type> only, TypeKey key) {
  if (only.empty() || only.front().key != key) index_of(only, key);
}

/// Every type of one game.
struct TypeRegistry {
  /// The most bytes on the wire for a command, for any other type, and for all of one client's own entities.
  /// The first two fit in a datagram, and a snapshot packet with the third is sent in fragments.
  static constexpr std::size_t max_command_size = 128;
  static constexpr std::size_t max_item_size = 1000;
  static constexpr std::size_t max_owned_size = 8000;
  static constexpr std::size_t max_scalars = 8000;  ///< Of one type.

  /// Runs a game's `describe`, and checks what it named. `recorded` has the entity types of the demo that is
  /// being opened, if one is.
  [[nodiscard]] static Result<TypeRegistry> build(const std::function<void(Types&)>& describe,
                                                  Memory memory = default_memory(),
                                                  std::span<const Type> recorded = {});

  [[nodiscard]] const Type& command() const { return commands.front(); }
  /// A hash of the types' wire formats. A client and a server must have the same fingerprint to connect.
  [[nodiscard]] std::uint64_t fingerprint() const;

  std::vector<Type> commands, entities, events, messages, tunings, effects;
  Memory memory = default_memory();  ///< The allocator for everything that is built on this registry.
  bool has_proxies = false, has_attachments = false;  ///< In any entity type.

  // These are used only while the game describes its types.
  std::vector<Description> entity_descriptions;
  std::span<const Type> recorded;
  std::optional<Error> error;  ///< The first mistake in a description.
};

}  // namespace tb
