#include "arena/level/item_kinds.hpp"

#include <algorithm>
#include <tickback/settings.hpp>

namespace arena {
namespace {

using namespace std::chrono_literals;
using enum Resource;

struct PickupKind {
  std::string_view name;  ///< A Quake class, or the number of a Doom thing.
  Model model;
  Resource resource;
  int amount;
  tb::Duration period = 20s;
};

// Everyone carries every weapon, so one on the floor is its ammunition.
constexpr auto pickup_kinds = std::to_array<PickupKind>({
    {"item_health", Model::health, health, 25},
    {"item_armor1", Model::armour, armour, 50},
    {"item_armor2", Model::armour, armour, 75},
    {"item_armorinv", Model::armour, armour, 100, 30s},
    {"item_spikes", Model::bullets, bullets, 50},
    {"item_shells", Model::shells, shells, 10},
    {"item_cells", Model::cells, cells, 60},
    {"item_rockets", Model::rockets, rockets, 5},
    {"weapon_nailgun", Model::machinegun, bullets, 75, 10s},
    {"weapon_supernailgun", Model::laser, cells, 100, 10s},
    {"weapon_supershotgun", Model::shotgun, shells, 15, 10s},
    {"weapon_lightning", Model::lightning, cells, 100, 10s},
    {"weapon_rocketlauncher", Model::rocket_launcher, rockets, 10, 10s},
    {"weapon_grenadelauncher", Model::grenade_launcher, rockets, 10, 10s},
    {"2014", Model::health, health, 2},
    {"2011", Model::health, health, 10},
    {"2012", Model::health, health, 25},
    {"2013", Model::mega_health, health, 100, 60s},
    {"2023", Model::mega_health, health, 100, 60s},
    {"83", Model::mega_health, health, 100, 60s},
    {"2015", Model::armour, armour, 2},
    {"2018", Model::armour, armour, 50},
    {"2019", Model::armour, armour, 100, 30s},
    {"2007", Model::bullets, bullets, 20},
    {"2048", Model::bullets, bullets, 75},
    {"8", Model::bullets, bullets, 150, 30s},
    {"2008", Model::shells, shells, 4},
    {"2049", Model::shells, shells, 20},
    {"2047", Model::cells, cells, 40},
    {"17", Model::cells, cells, 150},
    {"2010", Model::rockets, rockets, 1},
    {"2046", Model::rockets, rockets, 5},
    {"2001", Model::shotgun, shells, 10, 10s},
    {"82", Model::shotgun, shells, 15, 10s},
    {"2002", Model::machinegun, bullets, 75, 10s},
    {"2003", Model::rocket_launcher, rockets, 10, 10s},
    {"2004", Model::laser, cells, 100, 10s},
    {"2006", Model::rail, cells, 150, 30s},
});

/// Those of Quake 2, Quake 3, Half-Life and Hexen II, where Quake has no class of the same name.
constexpr auto later_pickup_kinds = std::to_array<PickupKind>({
    {"item_health_small", Model::health, health, 5},
    {"item_health_medium", Model::health, health, 25},
    {"item_health_large", Model::health, health, 50},
    {"item_healthkit", Model::health, health, 15},
    {"item_health_mega", Model::mega_health, health, 100, 60s},
    {"item_armor_shard", Model::armour, armour, 5},
    {"item_armor_small", Model::armour, armour, 5},
    {"item_battery", Model::armour, armour, 15},
    {"item_armor_jacket", Model::armour, armour, 25},
    {"item_armor_combat", Model::armour, armour, 50},
    {"item_armor_body", Model::armour, armour, 100, 30s},
    {"item_armor_large", Model::armour, armour, 100, 30s},
    {"ammo_bullets", Model::bullets, bullets, 50},
    {"item_bullets", Model::bullets, bullets, 50},
    {"ammo_9mmclip", Model::bullets, bullets, 20},
    {"ammo_9mmar", Model::bullets, bullets, 50},
    {"item_mana_blue", Model::bullets, bullets, 50},
    {"ammo_shells", Model::shells, shells, 10},
    {"ammo_buckshot", Model::shells, shells, 10},
    {"ammo_cells", Model::cells, cells, 60},
    {"ammo_lightning", Model::cells, cells, 60},
    {"ammo_slugs", Model::cells, cells, 60},
    {"ammo_gaussclip", Model::cells, cells, 60},
    {"item_mana_green", Model::cells, cells, 60},
    {"ammo_rockets", Model::rockets, rockets, 5},
    {"ammo_grenades", Model::rockets, rockets, 5},
    {"ammo_rpgclip", Model::rockets, rockets, 5},
    {"weapon_machinegun", Model::machinegun, bullets, 75, 10s},
    {"weapon_chaingun", Model::machinegun, bullets, 75, 10s},
    {"weapon_9mmar", Model::machinegun, bullets, 75, 10s},
    {"weapon_shotgun", Model::shotgun, shells, 10, 10s},
    {"weapon_railgun", Model::rail, cells, 100, 10s},
    {"weapon_gauss", Model::rail, cells, 100, 10s},
    {"weapon_plasmagun", Model::laser, cells, 100, 10s},
    {"weapon_hyperblaster", Model::laser, cells, 100, 10s},
    {"weapon_egon", Model::lightning, cells, 100, 10s},
    {"weapon_rpg", Model::rocket_launcher, rockets, 10, 10s},
});

std::optional<ItemSite> pickup_named(std::string_view name, tb::Vec3 origin,
                                     std::span<const PickupKind> kinds = pickup_kinds) {
  const auto kind = std::ranges::find(kinds, name, &PickupKind::name);
  if (kind == kinds.end()) return std::nullopt;
  return ItemSite{origin, kind->model, {kind->resource, kind->amount, kind->amount, kind->period}};
}

int flags_in(const tb::MapEntity& entity, std::string_view key) {
  return static_cast<int>(std::clamp(entity.number(key).value_or(0), 0.F, 0x1p24F));
}

std::optional<ItemSite> doom_pickup(const tb::MapEntity& thing, tb::Vec3 origin) {
  constexpr int on_hard_skill = 4, not_in_deathmatch = 32;
  const tb::MapEntity::Key* type = thing.find("type");
  if (type == nullptr || (flags_in(thing, "flags") & (on_hard_skill | not_in_deathmatch)) != on_hard_skill)
    return std::nullopt;
  return pickup_named(type->value, origin);
}

std::optional<ItemSite> quake_pickup(const tb::MapEntity& entity, tb::Vec3 origin) {
  constexpr int large_box = 1, small_health = 1, mega_health = 2, not_in_deathmatch = 2048;
  const int flags = flags_in(entity, "spawnflags");
  std::optional<ItemSite> site = pickup_named(entity.classname, origin);
  if (!site || (flags & not_in_deathmatch) != 0) return std::nullopt;
  if (!entity.classname.starts_with("item_") || site->model == Model::armour) return site;

  site->origin += {16, 16, 0};  // A box is placed by its corner.
  Supply& supply = site->supply;
  if (supply.resource != health) {
    if ((flags & large_box) != 0) supply.regrowth = supply.capacity *= 2;
  } else if ((flags & small_health) != 0) {
    supply.regrowth = supply.capacity = 15;
  } else if ((flags & mega_health) != 0) {
    return ItemSite{site->origin, Model::mega_health, {health, 100, 100, 60s}};
  }
  return site;
}

/// A cache or a station, whose keys may change its supply.
tb::Result<std::optional<ItemSite>> with_keys(const tb::MapEntity& entity, ItemSite site) {
  Supply& supply = site.supply;
  auto seconds = static_cast<float>(tb::to_seconds(supply.period));
  tb::Settings keys;
  keys.add("resource", supply.resource,
           {{"health", health},
            {"armour", armour},
            {"bullets", bullets},
            {"shells", shells},
            {"cells", cells},
            {"rockets", rockets}},
           "");
  keys.add("capacity", supply.capacity, 1, Supply::max_capacity, "");
  keys.add("regrowth", supply.regrowth, 0, Supply::max_capacity, "");
  keys.add("period", seconds, 0.25F, 3600, "");
  keys.add("flow", supply.flow, 1, 100, "");
  for (const tb::MapEntity::Key& key : entity.keys) {
    if (!keys.get(key.name)) continue;
    if (const tb::Result<> set = keys.set(key.name, key.value); !set)
      return tb::fail(std::to_string(key.line) + ": " + set.error().message);
  }
  supply.period = tb::from_seconds(seconds);
  return site;
}

}  // namespace

tb::Result<std::optional<ItemSite>> item_from(const tb::MapEntity& entity, ItemRules rules) {
  if (entity.is_left_out && rules == ItemRules::current) return std::nullopt;
  const std::string& name = entity.classname;
  const tb::Vec3 origin = entity.vector("origin").value_or(tb::Vec3{});
  tb::Result<std::optional<ItemSite>> site =
      name == "item_cache"     ? with_keys(entity, {origin, Model::cache, {bullets, 600, 0, 10s, 12}})
      : name == "item_station" ? with_keys(entity, {origin, Model::station, {health, 150, 75, 10s, 6}})
      : name == "thing"        ? doom_pickup(entity, origin)
                               : quake_pickup(entity, origin);
  if (site && !*site && rules == ItemRules::current) site = pickup_named(name, origin, later_pickup_kinds);
  if (site && *site && (!entity.vector("origin") || tb::length(origin) > 2 * world_limit - 1024))
    return tb::fail(std::to_string(entity.line) + ": it needs an origin of three numbers, within the world");
  return site;
}

}  // namespace arena
