#pragma once

#include <tickback/hitboxes.hpp>

#include "c_api/fields.hpp"

namespace tb::c {

/// False, with nothing added, if its shape is unknown.
bool add_hitbox(const tb_hitbox& hitbox, Hitboxes& out);

/// A hitbox that follows an entity's fields.
class Shape {
 public:
  Shape(const tb_shape_def& def, const Fields& fields, const std::string& what);

  void pose(const std::byte* state, Hitboxes& out) const;

 private:
  tb_hitbox hitbox_;
  tb_field_def at_;
  std::optional<tb_field_def> turn_, when_;
  std::int64_t is_;
};

}  // namespace tb::c
