#pragma once

#include <tickback/hitboxes.hpp>
#include <tickback/schema.hpp>

// All that travels.

namespace tactical {

inline constexpr tb::Grid metres{1.F / 4096, 1024};  // Far finer than the collision skin.
inline constexpr tb::Grid share{1.F / 1024, 1};

struct Input {
  tb::Angles aim{};
  float forward = 0, side = 0, lean = 0;  ///< From -1 to 1. Right is positive.
  bool crouch = false, dash = false, use = false, fire = false;

  void describe(tb::Schema& s) const {
    s.field("aim", aim).look();
    s.field("forward", forward, share);
    s.field("side", side, share);
    s.field("lean", lean, share);
    s.field("crouch", crouch);
    s.field("dash", dash).button();
    s.field("use", use).button();
    s.field("fire", fire).trigger();
  }
};

struct Soldier {
  // What the animation takes. These are sent and blended; bones never are.
  tb::Vec3 feet;
  tb::Angles aim{};
  float crouch = 0;  ///< From 0 to 1.
  float lean = 0;    ///< From -1 to 1.
  float stride = 0;  ///< The phase of the walk, in degrees.

  // What only the next step needs.
  tb::Vec3 velocity{};
  tb::Tick dash_ends{}, next_dash{}, next_shot{};

  void describe(tb::Schema& s) const {
    s.field("feet", feet, metres).others_see(1.F / 512).lerp().locates(2);
    s.field("aim", aim).others_see(tb::Angle{12}).lerp();
    s.field("crouch", crouch, share).lerp();
    s.field("lean", lean, share).lerp();
    s.field("stride", stride, tb::Angle{}).others_see(tb::Angle{8}).lerp();
    s.field("velocity", velocity, metres).owner_only();
    s.field("dash_ends", dash_ends).owner_only();
    s.field("next_dash", next_dash).owner_only();
    s.field("next_shot", next_shot).owner_only();
  }
};

/// The server slides it. A player collides with it, and shoots past it, where their own frame drew it.
struct Door {
  tb::Vec3 centre;  ///< When shut.
  float open = 0;   ///< From 0 to 1.
  tb::Tick shuts_at{};

  void describe(tb::Schema& s) const {
    s.field("centre", centre, metres).locates();
    s.field("open", open, share).lerp();
    s.field("shuts_at", shuts_at).owner_only();
  }
};

struct Use {
  tb::EntityId door;

  void describe(tb::Schema& s) const { s.field("door", door); }
};

struct Shot {
  tb::EntityId victim;
  tb::Part part = tb::Part::body;
  tb::Vec3 end;

  void describe(tb::Schema& s) const {
    s.field("victim", victim);
    s.field("part", part, tb::Part::limb);
    s.field("end", end, tb::Raw{});
  }
};

}  // namespace tactical
