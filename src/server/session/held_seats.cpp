#include "server/session/held_seats.hpp"

namespace tb {

void HeldSeats::hold(ClientId client, const PublicKey& key, Team team, Time until) {
  const Slots& slots = entities_.slots();
  std::erase_if(held_, [&](const Held& held) { return held.key == key; });
  if (held_.size() == slots.max_clients() + spare_holds) held_.erase(held_.begin());
  Held& held = held_.emplace_back(
      Held{key, client, team, until, Vector<Code>(slots.memory()), Vector<std::byte>(slots.memory())});
  for (const Slots::OwnSlot& own : slots.own()) {
    const Slot slot = slots.slot_for(client, own);
    const bool is_kept = entities_.id(slot) && !slots.is_proxy(slot);
    held.lives.push_back(life_code(entities_.generation(slot), is_kept));
    if (is_kept)
      append(held.objects, {static_cast<const std::byte*>(entities_.object(slot)), slots.type_of(slot).size});
  }
}

void HeldSeats::drop_expired(Time now, const std::function<bool(const PublicKey&)>& is_connected) {
  std::erase_if(held_, [&](const Held& held) { return held.until < now && !is_connected(held.key); });
}

ClientId HeldSeats::seat_of(const PublicKey& key) const {
  const auto held = std::ranges::find(held_, key, &Held::key);
  return held != held_.end() ? held->seat : ClientId{};
}

std::optional<Team> HeldSeats::restore(const PublicKey& key, ClientId client) {
  const auto held = std::ranges::find(held_, key, &Held::key);
  if (held == held_.end()) return std::nullopt;
  const Slots& slots = entities_.slots();
  const std::byte* object = held->objects.data();
  for (std::size_t i = 0; i < slots.own().size(); ++i) {
    const Codes life = Codes(held->lives).subspan(i, 1);
    if (!is_live(life)) continue;
    const Slot slot = slots.slot_for(client, slots.own()[i]);
    // The old id comes back only if no other entity has lived in its slot since.
    const bool is_unused = client == held->seat &&
                           entities_.generation(slot) == static_cast<Generation>(generation_of(life) + 1);
    entities_.spawn_in(slot, object, is_unused ? std::optional(generation_of(life)) : std::nullopt);
    object += slots.type_of(slot).size;
  }
  const Team team = held->team;
  held_.erase(held);
  return team;
}

}  // namespace tb
