#include "arena/server/supplies.hpp"

#include <algorithm>
#include <tickback/server.hpp>

#include "arena/shared/messages.hpp"
#include "arena/shared/weapons.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

/// Longer than a view can lag, and shorter than any pickup takes to renew.
constexpr tb::Duration grab_memory = 2s;

Sound grab_sound(const Supply& supply) {
  if (!supply.is_pickup()) return Sound::charge;
  if (is_ammunition(supply.resource)) return Sound::ammunition;
  return supply.resource == Resource::health ? Sound::health : Sound::armour;
}

/// What the player's frame says can be had from an item.
int on_offer(const tb::Step& step, ItemNumber number, const ItemSite& site) {
  const Supply& supply = site.supply;
  for (const auto [id, item] : step.view_near<Item>(site.origin, 1).all<Item>()) {
    if (item.site != number) continue;
    const int held = item.stock.at(step.tick(), supply, step.rate());
    return supply.is_pickup() ? held : std::min(held, std::max(1, supply.flow / item.users));
  }
  return 0;
}

}  // namespace

void grab_items(tb::Step& step, Player& me, const ItemSites& sites) {
  if (me.grabbed.size() > 0 && step.tick() - me.grabbed_at > step.rate().ticks_in(grab_memory))
    me.grabbed.clear();
  if (!me.alive) return;
  for (const ItemNumber number : sites.touched_from(me.body.origin)) {
    const ItemSite& site = sites.all()[number];
    const Supply& supply = site.supply;
    const int room = me.room_for(supply.resource);
    const bool is_due = supply.is_pickup() ? !me.has_grabbed(number)
                                           : step.tick().number % step.rate().ticks_in(Supply::beat) == 0;
    const int amount = room > 0 && is_due ? std::min(room, on_offer(step, number, site)) : 0;
    if (amount == 0) continue;
    // Health and armour come with the server's ruling, since only it may change them.
    if (is_ammunition(supply.resource)) me.carried(supply.resource) += amount;
    step.emit(Grab{number, amount, grab_sound(supply)});
    if (!supply.is_pickup()) continue;
    if (me.grabbed.size() == Player::max_grabbed) me.grabbed.erase(0);
    me.grabbed.push_back(number);
    me.grabbed_at = step.tick();
  }
}

void ItemManager::stock(tb::Server& server, const ItemSites& sites) {
  item_states_.clear();
  claims_.reserve(max_items);
  for (const ItemSite& site : sites.all()) {
    const auto number = static_cast<ItemNumber>(item_states_.size());
    item_states_.push_back({server.spawn(Item{number, site.origin, site.model, {site.supply.capacity, {}}})});
  }
}

void ItemManager::resolve_grabs(tb::Server& server, const ItemSites& sites, tb::Random& random) {
  claims_.clear();
  for (const auto [event, grab] : server.events<Grab>())
    claims_.push_back({grab, event.tick, random.next(), event.source});
  std::ranges::sort(claims_, {},
                    [](const Claim& claim) { return std::tuple(claim.grab.site, claim.tick, claim.lot); });

  for (auto claim = claims_.begin(), others = claim; claim != claims_.end(); ++claim) {
    while (others != claims_.end() && others->grab.site == claim->grab.site) ++others;
    const Supply& supply = sites.all()[claim->grab.site].supply;
    Player& player = *server.owned_by<Player>(claim->client).first();
    const int predicted = is_ammunition(supply.resource) ? claim->grab.amount : 0;
    claim->grab.amount = std::min(claim->grab.amount, player.room_for(supply.resource) + predicted);
    const int granted =
        claim->grab.amount > 0 ? serve(server, *claim, static_cast<int>(others - claim) - 1, supply) : 0;
    player.carried(supply.resource) += granted - predicted;
    server.emit(Gain{supply.resource, granted, {}}, claim->client);
  }
}

int ItemManager::serve(tb::Server& server, const Claim& claim, int rivals, const Supply& supply) {
  ItemState& item_state = item_states_[claim.grab.site];
  Item& item = *server.find<Item>(item_state.item);
  const auto draw = [&](int wanted) { return item.stock.draw(wanted, server.tick(), supply, server.rate()); };
  if (supply.is_pickup()) return std::min(claim.grab.amount, draw(supply.capacity));

  // A claim that comes a beat late shares the present one's flow.
  if (const std::int64_t beat = claim.tick.number / server.rate().ticks_in(Supply::beat);
      beat > item_state.beat)
    item_state = {item_state.item, beat, 0, 0, beat == item_state.beat + 1 ? item_state.users : 0};
  ++item_state.users;
  item.users = static_cast<std::uint8_t>(std::min(255, std::max(item_state.users, item_state.users_before)));
  const int share = (supply.flow - item_state.flowed + rivals) / (rivals + 1);
  const int drawn = draw(std::min(claim.grab.amount, share));
  item_state.flowed += drawn;
  return drawn;
}

void give_ammunition(tb::Server& server, tb::ClientId from, tb::ClientId to) {
  constexpr int gifts_in_a_full_load = 8;
  Player* giver = server.owned_by<Player>(from).first();
  Player* taker = server.owned_by<Player>(to).first();
  if (giver == nullptr || taker == nullptr || giver == taker || !giver->alive || !taker->alive) return;
  if (tb::distance(giver->body.origin, taker->body.origin) > Give::reach) return;
  const Resource resource = cost_of(giver->weapon).resource;
  const int amount = std::min(
      {giver->carried(resource), taker->room_for(resource), most_carried(resource) / gifts_in_a_full_load});
  if (amount <= 0) return;
  giver->carried(resource) -= amount;
  taker->carried(resource) += amount;
  server.emit(Gain{resource, amount, from}, to);
  server.emit(Noise{Sound::ammunition, giver->body.origin}, from);
}

}  // namespace arena
