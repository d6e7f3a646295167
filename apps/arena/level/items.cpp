#include "arena/level/items.hpp"

#include <algorithm>
#include <cmath>

#include "arena/level/item_kinds.hpp"

namespace arena {
namespace {

constexpr float item_cell_size = 128;

constexpr float longest_item_drop = 256;

int item_cell(float coordinate) { return static_cast<int>(std::floor(coordinate / item_cell_size)); }

std::size_t item_bucket(int x, int y) {
  return static_cast<std::size_t>(x + y * 37) % ItemSites::bucket_count;
}

/// From the item to a player's origin. There is room for several round a cache or a station.
tb::Vec3 reach_of(const ItemSite& site) {
  return site.supply.is_pickup() ? tb::Vec3{32, 32, 40} : tb::Vec3{56, 56, 40};
}

tb::Vec3 settled(tb::Vec3 origin, const tb::World& world) {
  constexpr tb::Vec3 lift{0, 0, ItemSites::hover};
  const tb::Trace fall = world.ray(origin + lift, origin - tb::Vec3{0, 0, longest_item_drop});
  const tb::Vec3 rest = (fall.blocked() && !fall.started_solid ? fall.end : origin) + lift;
  return {std::round(rest.x), std::round(rest.y), std::round(rest.z)};
}

}  // namespace

ItemSites::ItemSites(tb::Map& map, std::string_view name, ItemRules rules)
    : buckets_(ItemSites::bucket_count) {
  constexpr int max_warnings = 20;
  int warnings = 0;
  for (const tb::MapEntity& entity : map.entities) {
    const tb::Result<std::optional<ItemSite>> site = item_from(entity, rules);
    if (!site && ++warnings <= max_warnings) {
      map.warnings.push_back(std::string(name) + ":" + site.error().message + ", so " + entity.classname +
                             " is left out");
    }
    if (!site || !site->has_value()) continue;
    if (sites_.size() == max_items) {
      map.warnings.push_back(std::string(name) + ": items after the first " + std::to_string(max_items) +
                             " are left out");
      break;
    }
    add(**site, map.world);
  }
}

void ItemSites::add(ItemSite site, const tb::World& world) {
  site.origin = settled(site.origin, world);
  const tb::Vec3 low = site.origin - reach_of(site);
  const tb::Vec3 high = site.origin + reach_of(site);
  for (int y = item_cell(low.y); y <= item_cell(high.y); ++y) {
    for (int x = item_cell(low.x); x <= item_cell(high.x); ++x) {
      buckets_[item_bucket(x, y)].push_back(static_cast<ItemNumber>(sites_.size()));
      is_filled_.set(item_bucket(x, y));
    }
  }
  has_ammunition_ = has_ammunition_ || is_ammunition(site.supply.resource);
  sites_.push_back(site);
}

tb::Array<ItemNumber, 8> ItemSites::touched_from(tb::Vec3 origin) const {
  tb::Array<ItemNumber, 8> touched;
  const std::size_t bucket = item_bucket(item_cell(origin.x), item_cell(origin.y));
  if (!is_filled_[bucket]) return touched;
  for (const ItemNumber number : buckets_[bucket]) {
    const tb::Vec3 gap = sites_[number].origin - origin;
    const tb::Vec3 reach = reach_of(sites_[number]);
    if (std::abs(gap.x) < reach.x && std::abs(gap.y) < reach.y && std::abs(gap.z) < reach.z)
      touched.push_back(number);
  }
  return touched;
}

int amount_shown(const Item& item, const ItemSites& sites, const tb::View& view) {
  const ItemSite* site = sites.find(item.site);
  const auto* me = view.self<Player>();
  if (site == nullptr || (me != nullptr && me->has_grabbed(item.site))) return 0;
  return item.stock.at(view.own_time().tick(), site->supply, view.rate());
}

}  // namespace arena
