#pragma once

#include <bitset>

#include <span>
#include <tickback/map.hpp>
#include <vector>

#include "arena/shared/state.hpp"

namespace arena {

/// Which entities are items. A demo names its items by number, so its level must be read as it was then.
enum class ItemRules : std::uint8_t {
  current,
  of_level_2,  ///< Only Quake's and Doom's, and even those that the map leaves out.
};

/// What never changes about an item.
struct ItemSite {
  tb::Vec3 origin;  ///< Of its middle, `ItemSites::hover` above the floor.
  Model model = Model::health;
  Supply supply;
};

/// A map's items, numbered as `Item::site` counts them.
class ItemSites {
 public:
  static constexpr float hover = 16;
  static constexpr std::size_t bucket_count = 1024;

  ItemSites() = default;
  /// Adds what is amiss to the map's warnings, under `name`.
  ItemSites(tb::Map& map, std::string_view name, ItemRules rules = ItemRules::current);

  [[nodiscard]] std::span<const ItemSite> all() const { return sites_; }
  /// Null for a number that the map does not have.
  [[nodiscard]] const ItemSite* find(ItemNumber number) const {
    return number < sites_.size() ? &sites_[number] : nullptr;
  }
  /// Those within reach of a player. It takes the same time however many the map has.
  [[nodiscard]] tb::Array<ItemNumber, 8> touched_from(tb::Vec3 origin) const;
  [[nodiscard]] bool has_ammunition() const { return has_ammunition_; }

 private:
  void add(ItemSite site, const tb::World& world);

  std::vector<ItemSite> sites_;
  std::vector<std::vector<ItemNumber>> buckets_;  ///< A hashed grid.
  std::bitset<bucket_count> is_filled_;           ///< Most are not, and this stays in the cache.
  bool has_ammunition_ = false;
};

/// What to draw an item as holding: nothing, for a pickup that the viewer has just grabbed.
[[nodiscard]] int amount_shown(const Item& item, const ItemSites& sites, const tb::View& view);

}  // namespace arena
