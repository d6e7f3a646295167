#pragma once

#include "base/memory.hpp"
#include "entity/store/slot_set.hpp"
#include "entity/store/slots.hpp"

namespace tb {

/// The game's own structs, one for each slot. They hold the server's world, a client's prediction or a view.
class Entities {
 public:
  /// Entities that are stepped keep a second copy of each struct, to tell which have changed.
  enum class Use : std::uint8_t { stepped, shown };

  /// `slots` must outlive it.
  explicit Entities(const Slots& slots, Use use = Use::stepped);

  [[nodiscard]] const Slots& slots() const { return *slots_; }
  [[nodiscard]] EntityId id(Slot slot) const {
    const Page* page = find_page(slot);
    return page != nullptr ? page->ids[slot % Slots::page_size] : EntityId{};
  }
  /// The generation of the slot's entity or, if the slot is vacant, of the next entity to live in it.
  [[nodiscard]] Generation generation(Slot slot) const {
    const Page* page = find_page(slot);
    return page != nullptr ? page->generations[slot % Slots::page_size] : Generation{};
  }
  [[nodiscard]] Code life(Slot slot) const {
    return life_code(generation(slot), static_cast<bool>(id(slot)));
  }
  [[nodiscard]] bool is_live(EntityId entity) const {
    return slot_of(entity) < slots_->count() && id(slot_of(entity)) == entity;
  }
  [[nodiscard]] const SlotSet& live() const { return live_; }
  /// Returns a live slot's struct. Constness is left to the public classes: a View adds it, and a Step does
  /// not.
  [[nodiscard]] void* object(Slot slot) const {
    return find_page(slot)->objects() + slots_->object_offset(slot);
  }
  /// The slot must be live, and of a type that has proxies.
  [[nodiscard]] Ownership& ownership(Slot slot) const {
    return slots_->type_of(slot).ownership_in(object(slot));
  }
  [[nodiscard]] void* find(TypeKey key, EntityId id) const;
  /// The slot of the entity that `View::nth` asks for, or an out-of-range slot if there is none.
  [[nodiscard]] Slot nth_slot(TypeKey key, std::size_t number) const;
  [[nodiscard]] ClientId owner(EntityId id) const { return is_live(id) ? owner_of(slot_of(id)) : ClientId{}; }
  /// The slot must be live.
  [[nodiscard]] ClientId owner_of(Slot slot) const;

  /// Spawns in the owner's lowest vacant slot of that type, which keeps the used part of its predicted state
  /// short. Returns the empty id if no slot is vacant.
  EntityId spawn(TypeKey key, ClientId owner, const void* value);
  /// `value` is the game's struct. With no `generation`, the slot's next is used.
  EntityId spawn_in(Slot slot, const void* value, std::optional<Generation> generation = std::nullopt);
  void despawn(EntityId id);
  /// Gives a live entity a new id, and keeps its state.
  EntityId renew(EntityId id);
  void despawn_all_of(ClientId client);

  /// Rounds a slot's object in place, and writes its exact record. Returns a field that was clamped, if any.
  const FieldLayout* quantize(Slot slot, std::span<Code> record);
  /// Quantizes all of a client's slots into `state`, skipping those that have not changed. `state` must be as
  /// the last call for that client left it, or filled with `unknown_life`. Returns a field that was clamped,
  /// if any.
  const FieldLayout* quantize_own(ClientId client, std::span<Code> state);
  /// Whether an object is as `quantize` last left it.
  [[nodiscard]] bool is_as_quantized(Slot slot) const;
  /// The same for all of a client's slots, including whether each is live.
  [[nodiscard]] bool are_own_as_quantized(ClientId client) const;
  /// How many codes of a client's predicted state it takes to reach the end of its last live entity.
  [[nodiscard]] std::size_t predicted_size_in_use(ClientId client) const;
  void prefetch_own(ClientId client) const;
  /// Writes a live slot's record into a snapshot state.
  void pack_for_snapshot(Slot slot, std::span<Code> state) const;

  /// Fills a slot by interpolating two records of `layout`. If `to` is empty, vacant or of another
  /// generation, only `from` is used.
  void blend(Slot slot, const Layout& layout, Codes from, Codes to, float fraction);
  void blend_own(ClientId client, Codes from, Codes to, float fraction);
  /// Fills a client's slots from an own pose, as ErrorSmoothing makes them.
  void show_own(ClientId client, Codes pose);
  /// Moves a slot `fraction` of the way to its state in `newer`, or all the way across a teleport or a
  /// respawn. It uses that slot of `newer` as scratch space.
  void fade_to(Slot slot, const Entities& newer, float fraction);
  /// Makes a slot hold the entity `id`, with the struct of a live slot of `from` that is of the same type.
  void copy(EntityId id, const Entities& from, Slot from_slot);
  void vacate(Slot slot);

 private:
  friend class EntityRows;

  /// What is kept for `Slots::page_size` slots. Their structs follow it, and then their copies as last
  /// quantized.
  struct alignas(std::max_align_t) Page {
    std::array<EntityId, Slots::page_size> ids;
    std::array<Generation, Slots::page_size> generations;  ///< For a vacant slot, that of its next entity.
    Memory memory;
    std::size_t allocated_bytes, object_bytes;

    [[nodiscard]] std::byte* objects() { return reinterpret_cast<std::byte*>(this + 1); }
  };
  struct FreePage {
    void operator()(Page* page) const { page->memory->deallocate(page, page->allocated_bytes); }
  };

  [[nodiscard]] Page* find_page(Slot slot) const { return pages_[slot / Slots::page_size].get(); }
  /// Allocates the slot's page if it is not there yet.
  [[nodiscard]] Page& page_of(Slot slot);
  EntityId occupy(Slot slot, EntityId id);
  [[nodiscard]] std::byte* as_quantized(Slot slot) const {
    return static_cast<std::byte*>(object(slot)) + find_page(slot)->object_bytes;
  }
  [[nodiscard]] bool has_quantized_life(Slot slot) const { return !new_lives_.contains(slot); }

  const Slots* slots_;
  Use use_;
  Vector<std::unique_ptr<Page, FreePage>> pages_;
  SlotSet live_;
  /// The slots that may have been filled or vacated since they were last quantized. The rest need not be read
  /// if vacant.
  SlotSet new_lives_;
};

}  // namespace tb
