#include <tickback/solid_boxes.hpp>

#include "world/bounds.hpp"
#include "world/hull.hpp"

namespace tb {

Trace SolidBoxes::sweep(Vec3 from, Vec3 to, const Bounds& box) const {
  Trace best = world_.sweep(from, to, box);
  for (const Bounds& solid : boxes_) {
    // A box that is overlapped by no more than a rounding error still blocks, by its core.
    for (const float rind : {0.F, 0.25F}) {
      world::Crossing<false> crossing;
      if (!crossing.test({world::grown(solid, {-rind, -rind, -rind}), Material::solid, {}}, from, to, box))
        break;
      if (crossing.starts_inside()) continue;
      const float fraction = crossing.fraction();
      best = world::shorter(best, {fraction, from + (to - from) * fraction, crossing.normal()});
      break;
    }
  }
  return best;
}

}  // namespace tb
