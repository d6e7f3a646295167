#include "window/scene/effects.hpp"

#include <algorithm>
#include <cmath>

#include "window/scene/models.hpp"

namespace window {
namespace {

constexpr std::size_t max_effects = 4096;
constexpr float bullet_speed = 7000;
constexpr Colour white_hot{1, 0.95F, 0.85F};
constexpr Colour fire{1, 0.48F, 0.12F};

}  // namespace

void Effects::add(const Effect& effect) {
  if (effects_.size() < max_effects) effects_.push_back(effect);
}

Vec3 Effects::scatter(float reach) {
  return Vec3{random_.between(-1, 1), random_.between(-1, 1), random_.between(-1, 1)} * reach;
}

void Effects::muzzle_flash(tb::EventId cause, arena::Weapon weapon, Vec3 muzzle) {
  add({Effect::Kind::flash, cause, 0.08F, muzzle, {}, 190, colour_of(weapon).times(0.55F)});
}

void Effects::tracer(tb::EventId cause, arena::Weapon weapon, Vec3 muzzle, Vec3 end) {
  using enum Effect::Kind;
  const Colour colour = colour_of(weapon);
  if (weapon == arena::Weapon::rail) {
    add({beam, cause, 0.7F, muzzle, end, 2.6F, colour.times(0.9F).with_alpha(0.6F)});
    add({beam, cause, 0.3F, muzzle, end, 0.8F, light(white_hot)});
    add({ring, cause, 0.4F, end, {}, 26, light(colour)});
  } else if (weapon == arena::Weapon::lightning) {
    add({arc, cause, 0.06F, muzzle, end, 1.8F, {0.2F, 0.45F, 1, 0.7F}});
  } else {
    add({bullet, cause, 0.04F + tb::distance(muzzle, end) / bullet_speed, muzzle, end, 0.8F, light(colour)});
  }
  sparks(cause, end + tb::normalize(muzzle - end) * 3, colour, 3, 120);
}

void Effects::sparks(tb::EventId cause, Vec3 point, Colour colour, int count, float speed) {
  add({Effect::Kind::puff, cause, 0.16F, point, {}, speed / 14, light(colour)});
  for (int i = 0; i < count; ++i)
    add({Effect::Kind::spark, cause, random_.between(0.2F, 0.45F), point, scatter(speed), 0.9F,
         light(colour, 1.3F)});
}

void Effects::explosion(tb::EventId cause, Vec3 point) {
  using enum Effect::Kind;
  for (int i = 0; i < 4; ++i)
    add({puff, cause, 0.9F, point + scatter(20), scatter(25), 55, {0.04F, 0.04F, 0.04F, 0.3F}});
  for (int i = 0; i < 6; ++i)
    add({puff, cause, 0.42F, point + scatter(14), scatter(70), 58, fire.times(0.7F).with_alpha(0.5F)});
  add({puff, cause, 0.2F, point, {}, 70, light(white_hot)});
  add({ring, cause, 0.25F, point, {}, 140, light(fire, 0.6F)});
  add({flash, cause, 0.4F, point, {}, 340, fire.times(1.8F)});
  sparks(cause, point, fire, 18, 420);
}

void Effects::smoke(Vec3 point) {
  add({Effect::Kind::puff, {}, 0.6F, point, scatter(8), 10, {0.2F, 0.2F, 0.2F, 0.3F}});
}

void Effects::wreck(tb::EventId cause, Vec3 origin, Colour colour) {
  for (int i = 0; i < 16; ++i) {
    add({Effect::Kind::shard, cause, random_.between(0.6F, 1), origin + scatter(14),
         scatter(130) + Vec3{0, 0, 170}, random_.between(2, 5), colour.times(i % 3 == 0 ? 0.3F : 1)});
  }
  add({Effect::Kind::ring, cause, 0.35F, origin, {}, 70, light(colour)});
}

void Effects::shimmer(tb::EventId cause, Vec3 origin) {
  constexpr Colour pale{0.45F, 0.75F, 1};
  add({Effect::Kind::beam, cause, 0.45F, origin - Vec3{0, 0, 24}, origin + Vec3{0, 0, 40}, 22,
       light(pale, 0.7F)});
  sparks(cause, origin, pale, 12, 160);
}

void Effects::cancel(tb::EventId cause) {
  std::erase_if(effects_, [&](const Effect& effect) { return effect.cause == cause; });
}

void Effects::draw(float elapsed, Picture& out) {
  for (Effect& effect : effects_) {
    draw(effect, out);
    effect.age += elapsed;
  }
  std::erase_if(effects_, [](const Effect& effect) { return effect.age >= effect.life; });
}

void Effects::draw(const Effect& effect, Picture& out) {
  const auto& [kind, cause, life, from, to, size, colour, age] = effect;
  const float left = 1 - age / life;
  const Colour faded = colour.times(left).with_alpha(colour.a * left);
  const Vec3 fallen = from + to * age - Vec3{0, 0, 350 * age * age};
  const float range = tb::distance(from, out.camera.eye);
  switch (kind) {
    case Effect::Kind::beam: out.streak(from, to, size * (0.4F + 0.6F * left), faded); break;
    case Effect::Kind::arc: {
      constexpr int links = 10;
      Vec3 last = from;
      for (int i = 1; i <= links; ++i) {
        const Vec3 next =
            from + (to - from) * (static_cast<float>(i) / links) + scatter(i < links ? 3.5F : 0);
        out.streak(last, next, size, colour);
        out.streak(last, next, size / 3, light(white_hot));
        last = next;
      }
      break;
    }
    case Effect::Kind::bullet: {
      const float length = tb::distance(from, to);
      const Vec3 way = tb::normalize(to - from);
      out.streak(from + way * std::min(length, age * bullet_speed),
                 from + way * std::min(length, age * bullet_speed + 260), size, colour);
      break;
    }
    case Effect::Kind::spark:
      out.streak(fallen, fallen + to * 0.02F, std::min(size, range / 250), faded);
      break;
    case Effect::Kind::puff: {
      // Drawn nearer and smaller, so that no floor cuts it off; and not at all in the viewer's face.
      const float shrink = std::max(0.3F, 1 - size / (range + 1));
      if (range > 40)
        out.blob(out.camera.eye + (from + to * age - out.camera.eye) * shrink,
                 size * shrink * (1 - 0.6F * left * left), faded);
      break;
    }
    case Effect::Kind::ring: out.blob(from, size * (1.1F - left * left), faded, Sprite::Kind::ring); break;
    case Effect::Kind::shard:
      out.solids.add(Shape::box, Basis::facing(fallen, {to.x * age * 5, to.y * age * 5}), {},
                     Vec3{1, 0.8F, 0.6F} * (size * std::sqrt(left)), colour);
      break;
    case Effect::Kind::flash: out.flashes.push_back({from, size, faded}); break;
  }
}

}  // namespace window
