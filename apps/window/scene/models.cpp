#include "window/scene/models.hpp"

#include <algorithm>
#include <cmath>

namespace window {
namespace {

using arena::Model;
using arena::Weapon;

constexpr Colour gunmetal{0.22F, 0.24F, 0.28F};
constexpr Colour steel{0.52F, 0.55F, 0.60F};
constexpr Colour enamel{0.92F, 0.92F, 0.90F};

/// With its tubes standing on end.
Basis upright(Vec3 origin) { return {origin, {0, 0, 1}, {0, 1, 0}, {-1, 0, 0}}; }

void add_barrel(Solids& out, const Basis& grip, Weapon weapon) {
  const Colour paint = colour_of(weapon);
  const auto tube = [&](Vec3 centre, float half_length, float radius, Colour colour) {
    out.add(Shape::tube, grip, centre, {half_length, radius, radius}, colour);
  };
  switch (weapon) {
    case Weapon::machinegun:
      for (const Vec3 at : {Vec3{14, 0, 1.9F}, Vec3{14, 0.8F, 0.5F}, Vec3{14, -0.8F, 0.5F}})
        tube(at, 7, 0.6F, steel);
      for (const float x : {11.F, 18.F}) tube({x, 0, 1}, 0.7F, 1.9F, x < 15 ? paint : gunmetal);
      break;
    case Weapon::shotgun:
      for (const float y : {-1.F, 1.F}) tube({13, y, 1.4F}, 8, 1.05F, steel);
      out.add(Shape::box, grip, {12, 0, 0}, {3.5F, 2.3F, 1}, paint);
      break;
    case Weapon::lightning:
      tube({13, 0, 1}, 7, 0.7F, steel);
      for (const float x : {10.F, 13.F, 16.F}) tube({x, 0, 1}, 0.4F, 3.8F - x / 8, glowing(paint));
      out.add(Shape::ball, grip, {20, 0, 1}, {1.3F, 1.3F, 1.3F}, glowing(enamel));
      break;
    case Weapon::rail:
      for (const float y : {-1.3F, 1.3F}) out.add(Shape::box, grip, {15, y, 1}, {8, 0.35F, 1.1F}, steel);
      tube({14, 0, 1}, 7, 0.6F, glowing(paint));
      break;
    case Weapon::rocket:
      tube({11, 0, 1.2F}, 9, 2.4F, steel);
      tube({19.5F, 0, 1.2F}, 1.2F, 2.9F, paint);
      tube({12, 0, 1.2F}, 0.8F, 2.6F, gunmetal);
      break;
    case Weapon::grenade:
      tube({9.5F, 0, 0.3F}, 2.6F, 3.1F, paint);
      tube({15, 0, 1.2F}, 4, 1.9F, steel);
      break;
    case Weapon::laser:
      out.add(Shape::ball, grip, {11, 0, 1}, {6.5F, 2.2F, 2}, enamel);
      tube({18, 0, 1}, 3, 0.7F, glowing(paint));
      break;
  }
}

float crouch_share(const arena::Player& player) { return std::min(player.crouch / arena::full_crouch, 1.F); }

Basis chest_of(const arena::Player& player) {
  const float low = crouch_share(player);
  return Basis::facing(player.body.origin + Vec3{0, 0, 7 - 15 * low},
                       {player.aim.pitch / 8 + 22 * low, player.aim.yaw});
}

void add_legs(Solids& out, const arena::Player& player, Colour colour, float stride) {
  const Basis body = Basis::facing(player.body.origin, {0, player.aim.yaw});
  const Vec3 run{player.body.velocity.x, player.body.velocity.y, 0};
  const float pace = player.body.on_ground ? std::min(tb::length(run) / 280, 1.F) : 0;
  const float low = crouch_share(player);
  const float tuck = player.body.on_ground ? 0 : 4;
  for (const float side : {-1.F, 1.F}) {
    const auto [swing, lift] = tb::sin_cos(stride + 90 * side);
    const Vec3 hip = body.at({-3 * low, 4.5F * side, -4 - 11 * low});
    const Vec3 foot = body.at({0, 5 * side, -22 + tuck + std::max(lift, 0.F) * 5 * pace}) +
                      tb::normalize(run) * (swing * 9 * pace);
    const Vec3 knee =
        (hip + foot) / 2 + body.ahead * (1.5F + 7 * low + 2 * pace + tuck) + Vec3{0, 0, 3 * low};
    out.limb(hip, knee, 3.4F, colour.times(0.7F));
    out.limb(knee, foot, 2.8F, gunmetal);
    out.add(Shape::box, {foot, body.ahead, body.left, body.up}, {1.5F, 0, 0}, {5, 3.1F, 2}, colour);
  }
}

void add_pickup(Solids& out, const Basis& at, Model model, Colour colour) {
  if (model == Model::health || model == Model::mega_health) {
    const Basis sized = at.scaled(model == Model::health ? 1 : 1.45F);
    out.add(Shape::box, sized, {}, {2.8F, 9, 2.8F}, colour.with_alpha(0.5F));
    out.add(Shape::box, sized, {}, {2.7F, 2.8F, 9}, colour.with_alpha(0.5F));
  } else if (model == Model::armour) {
    out.add(Shape::ball, at, {}, {4, 9, 11}, colour);
    for (const float y : {-8.F, 8.F}) out.add(Shape::box, at, {0, y, 6}, {3.5F, 4, 2.4F}, enamel);
  } else {
    out.add(Shape::box, at, {0, 0, -3}, {5, 9, 4.5F}, gunmetal);
    out.add(Shape::box, at, {0, 0, -3}, {5.2F, 9.2F, 1.2F}, glowing(colour));
    const float radius = model == Model::bullets ? 1.3F : 2.3F;
    for (const float y : {-5.5F, 0.F, 5.5F})
      out.add(Shape::tube, upright(at.at({0, y, 4})), {},
              {model == Model::rockets ? 7.F : 4.F, radius, radius}, colour);
  }
}

}  // namespace

Colour colour_of(arena::Side side, tb::ClientId client) {
  constexpr std::array<Colour, 8> seats{{{1, 0.50F, 0.10F},
                                         {0.20F, 0.90F, 0.40F},
                                         {1, 0.30F, 0.65F},
                                         {0.15F, 0.80F, 1},
                                         {1, 0.86F, 0.15F},
                                         {0.68F, 0.45F, 1},
                                         {1, 0.27F, 0.22F},
                                         {0.65F, 1, 0.20F}}};
  switch (side) {
    case arena::Side::red: return {1, 0.27F, 0.22F};
    case arena::Side::blue: return {0.22F, 0.58F, 1};
    case arena::Side::spectator: return {0.7F, 0.72F, 0.76F};
    default: return seats[client.seat % seats.size()];
  }
}

Colour colour_of(Weapon weapon) {
  constexpr std::array<Colour, 7> colours{{{1, 0.82F, 0.30F},
                                           {1, 0.56F, 0.20F},
                                           {0.50F, 0.78F, 1},
                                           {0.25F, 1, 0.65F},
                                           {1, 0.32F, 0.22F},
                                           {0.50F, 0.78F, 0.25F},
                                           {1, 0.35F, 0.90F}}};
  return colours.at(static_cast<std::size_t>(weapon));
}

Colour colour_of(arena::Resource resource) {
  switch (resource) {
    case arena::Resource::health: return {0.35F, 1, 0.45F};
    case arena::Resource::armour: return {0.35F, 0.68F, 1};
    case arena::Resource::bullets: return colour_of(Weapon::machinegun);
    case arena::Resource::shells: return colour_of(Weapon::shotgun);
    case arena::Resource::cells: return colour_of(Weapon::lightning);
    default: return colour_of(Weapon::rocket);
  }
}

void add_weapon(Solids& out, const Basis& grip, Weapon weapon) {
  out.add(Shape::box, grip, {2.5F, 0, 0.6F}, {5, 1.6F, 1.8F}, gunmetal);
  out.add(Shape::box, grip, {-5, 0, 0}, {3, 1.1F, 1.4F}, gunmetal.times(0.7F));
  for (const float x : {-1.5F, -0.5F}) out.add(Shape::box, grip, {x, 0, 0.8F}, {0.2F, 1.75F, 1.75F}, steel);
  out.add(Shape::box, grip, {3, 0, 2.5F}, {4, 0.7F, 0.35F}, steel);
  out.add(Shape::box, grip, {3.5F, 0, 1.2F}, {3, 1.68F, 0.25F}, glowing(colour_of(weapon)));
  out.limb(grip.at({0.5F, 0, -1}), grip.at({-1, 0, -4.5F}), 1.1F * tb::length(grip.up), gunmetal);
  add_barrel(out, grip, weapon);
}

Basis grip_of(const arena::Player& player) {
  return Basis::facing(chest_of(player).at({0, -5, 4}), player.aim).moved({10, 0, 0});
}

void add_player(Solids& out, const arena::Player& player, Colour colour, float stride) {
  const Basis chest = chest_of(player);
  out.add(Shape::box, chest, {0, 0, 2.5F}, {5.5F, 8.5F, 6}, colour);
  out.add(Shape::box, chest, {0, 0, -7}, {4.5F, 7, 4.5F}, gunmetal);
  out.add(Shape::box, chest, {5.6F, 0, 3}, {0.5F, 4, 2}, enamel);
  out.add(Shape::box, chest, {-8, 0, 1}, {3, 6, 6.5F}, gunmetal);
  out.add(Shape::box, chest, {-11, 0, 1}, {0.4F, 1.5F, 5}, glowing(colour));
  add_legs(out, player, colour, stride);

  const Vec3 neck = player.body.origin + Vec3{0, 0, 24 - player.crouch};
  const Basis head = Basis::facing(neck, player.aim).moved({2 + player.crouch / 3, 0, 0});
  out.add(Shape::ball, head, {}, {7.6F, 7.4F, 7.6F}, colour);
  out.add(Shape::ball, head, {3.6F, 0, 0.3F}, {4.8F, 6, 3.8F}, {0.06F, 0.08F, 0.12F});
  for (const float y : {-2.F, 2.F})
    out.add(Shape::ball, head, {7.6F, y, 0.8F}, {0.8F, 1.2F, 0.9F}, glowing({0.7F, 0.95F, 1}));

  const Basis grip = grip_of(player);
  add_weapon(out, grip, player.weapon);
  for (const float side : {-1.F, 1.F}) {
    const Vec3 shoulder = chest.at({0, 10 * side, 5});
    const Vec3 hand = grip.at({side > 0 ? 6.F : 0.F, 0, -2});
    const Vec3 elbow = (shoulder + hand) / 2 + chest.left * (2 * side) - chest.up * 5;
    out.add(Shape::ball, {shoulder}, {}, {4.2F, 4.2F, 4.2F}, enamel);
    out.limb(shoulder, elbow, 2.2F, gunmetal);
    out.limb(elbow, hand, 2, colour.times(0.7F));
  }
}

void add_item(Picture& out, const arena::ItemSite& site, int amount) {
  const Colour colour = colour_of(site.supply.resource);
  const Vec3 floor = site.origin - Vec3{0, 0, arena::ItemSites::hover - 0.5F};
  const float share = static_cast<float>(amount) / static_cast<float>(std::max(site.supply.capacity, 1));
  out.decal(floor, 22, light(colour, amount > 0 ? 0.6F : 0.15F), Sprite::Kind::ring);
  if (site.model == Model::station) {
    const Basis pillar = upright(floor);
    for (const float z : {2.F, 44.F}) out.solids.add(Shape::tube, pillar, {z, 0, 0}, {2, 9, 9}, steel);
    out.solids.add(Shape::tube, pillar, {23, 0, 0}, {20, 1.5F, 1.5F}, gunmetal);
    out.solids.add(Shape::tube, pillar, {4 + 19 * share, 0, 0}, {0.2F + 19 * share, 5, 5}, glowing(colour));
  } else if (site.model == Model::cache) {
    out.solids.add(Shape::box, {floor}, {0, 0, 7}, {13, 13, 7}, gunmetal);
    if (amount > 0)
      out.solids.add(Shape::box, {floor}, {0, 0, 14}, {10, 10, 1 + 8 * share}, colour.with_alpha(0.5F));
  } else if (amount > 0) {
    const Vec3 centre = site.origin + Vec3{0, 0, 2 + 2 * std::sin(out.seconds * 2.5F + site.origin.x)};
    const Basis spun = Basis::facing(centre, {0, out.seconds * 90});
    if (site.model >= Model::machinegun && site.model <= Model::laser) {
      add_weapon(out.solids, spun.scaled(1.5F).moved({-9, 0, 0}),
                 static_cast<Weapon>(static_cast<int>(site.model) - static_cast<int>(Model::machinegun)));
    } else {
      add_pickup(out.solids, spun, site.model, colour);
    }
    out.decal(floor, 26, light(colour, 0.25F));
  }
}

void add_bolt(Picture& out, Weapon weapon, Vec3 position, Vec3 velocity) {
  const Basis nose = Basis::facing(position, tb::angles_of(velocity));
  const Colour colour = colour_of(weapon);
  if (weapon == Weapon::rocket) {
    constexpr Colour flame{1, 0.6F, 0.2F};
    out.solids.add(Shape::tube, nose, {-3, 0, 0}, {6, 2, 2}, enamel);
    out.solids.add(Shape::ball, nose, {3, 0, 0}, {4, 2.1F, 2.1F}, colour);
    out.blob(nose.at({-11, 0, 0}), 11, light(flame, 1.5F));
    out.flashes.push_back({position, 170, flame.times(0.7F)});
  } else if (weapon == Weapon::grenade) {
    out.solids.add(Shape::ball, nose, {}, {4, 4, 4}, gunmetal);
    out.solids.add(Shape::tube, nose, {}, {1, 4.2F, 4.2F}, glowing(colour));
    out.blob(position, 11, light(colour, 0.5F));
  } else {
    out.solids.add(Shape::ball, nose, {}, {16, 1.2F, 1.2F}, glowing(enamel));
    out.streak(nose.at({-40, 0, 0}), nose.at({12, 0, 0}), 4, light(colour));
    out.blob(position, 9, light(colour));
    out.flashes.push_back({position, 120, colour.times(0.6F)});
  }
}

}  // namespace window
