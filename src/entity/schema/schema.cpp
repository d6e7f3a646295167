#include <cmath>
#include <tickback/schema.hpp>
#include <utility>

#include "entity/schema/description.hpp"

namespace tb {
namespace {

using Kind = QuantizedScalar::Kind;
using Shape = FieldLayout::Shape;

bool is_power_of_two(float step) {
  int exponent = 0;
  return std::isnormal(step) && std::frexp(step, &exponent) == 0.5F;
}

QuantizedScalar integer_scalar(Kind kind, Range range) {
  const auto largest = static_cast<Code>(range.max - range.min);
  return {.kind = kind, .bits = bits_for(largest), .largest = largest, .min = range.min};
}

QuantizedScalar unsigned_scalar(std::size_t size) {
  return integer_scalar(size == 1   ? Kind::u8
                        : size == 2 ? Kind::u16
                                    : Kind::u32,
                        {0, low_mask(static_cast<int>(size) * 8)});
}

QuantizedScalar scalar_for(Description& description, Grid grid) {
  const float steps = grid.limit / grid.step;
  if (!description.expect(is_power_of_two(grid.step), "the step must be a power of two, such as 1.f / 256") ||
      !description.expect(steps >= 1 && steps <= 0x1p24F && steps == std::floor(steps),
                          "limit / step must be a whole number from 1 to 2^24")) {
    return {};
  }
  const auto most = static_cast<std::int64_t>(steps);
  QuantizedScalar scalar = integer_scalar(Kind::grid, {-most, most});
  scalar.step = grid.step;
  scalar.limit = grid.limit;
  return scalar;
}

QuantizedScalar scalar_for(Description& description, Raw raw) {
  description.expect(raw.limit > 0 && std::isfinite(raw.limit), "the limit must be positive and finite");
  return {.kind = Kind::raw, .limit = raw.limit};
}

QuantizedScalar scalar_for(Description& description, Angle angle) {
  if (!description.expect(angle.bits >= 2 && angle.bits <= 18, "an angle takes 2 to 18 bits")) return {};
  // Angles wrap; the limit only keeps the count of steps within an integer.
  return {.kind = Kind::angle,
          .bits = angle.bits,
          .largest = low_mask(angle.bits),
          .step = 360.F / static_cast<float>(1 << angle.bits),
          .limit = 1e9F};
}

void begin_field(Description& description, std::string_view name, Shape shape = Shape::numbers) {
  Description::Entry& entry = description.entries.emplace_back();
  entry.field.name = description.type_name + "." + std::string(name);
  entry.field.shape = shape;
}

std::optional<std::uint32_t> offset_of(Description& description, const void* member, std::size_t size) {
  const std::uintptr_t offset = reinterpret_cast<std::uintptr_t>(member) -
                                reinterpret_cast<std::uintptr_t>(description.prototype.data());
  const bool inside = offset < description.prototype.size() && size <= description.prototype.size() - offset;
  if (!description.expect(inside, "pass a member of the struct itself, not a copy or another variable"))
    return std::nullopt;
  return static_cast<std::uint32_t>(offset);
}

void add_scalar(Description& description, const void* member, std::size_t size, QuantizedScalar scalar) {
  scalar.offset = offset_of(description, member, size).value_or(0);
  description.entries.back().exact.push_back(scalar);
  description.entries.back().for_others.push_back(scalar);
}

/// Adds a field for a member that consists only of floats.
template <class Floats, class How>
Field add_floats(Description& description, std::string_view name, const Floats& member, How how,
                 Shape shape = Shape::numbers) {
  begin_field(description, name, shape);
  const QuantizedScalar scalar = scalar_for(description, how);
  for (std::size_t at = 0; at < sizeof member; at += sizeof(float)) {
    add_scalar(description, reinterpret_cast<const std::byte*>(&member) + at, sizeof(float), scalar);
  }
  return Field(description);
}

Field add_words(Description& description, std::string_view name, const void* member, std::size_t size,
                Shape shape) {
  begin_field(description, name, shape);
  for (std::size_t at = 0; at < size;) {
    const std::size_t word = size - at >= 4 ? 4 : 1;
    add_scalar(description, static_cast<const std::byte*>(member) + at, word, unsigned_scalar(word));
    at += word;
  }
  return Field(description);
}

/// Returns the fields from `first` on, for an option to be set on them. Records a mistake unless the type is
/// an entity.
std::span<Description::Entry> entity_fields(Description& description, std::size_t first) {
  description.expect(description.is_entity, "only an entity's field can have this option");
  return std::span(description.entries).subspan(first);
}

bool is_run_of_words(std::span<const QuantizedScalar> scalars) {
  return std::ranges::all_of(scalars, [offset = scalars[0].offset](const QuantizedScalar& scalar) mutable {
    return scalar.kind == Kind::u32 && scalar.largest == UINT32_MAX &&
           scalar.offset == std::exchange(offset, offset + 4);
  });
}

bool is_vector(const Description::Entry& entry) {
  return entry.exact.size() == 3 && std::ranges::all_of(entry.exact, &QuantizedScalar::is_float);
}

void set_latch(Description& description, std::size_t first, Latch latch) {
  description.expect(description.is_command, "look, button, trigger and impulse are for commands");
  for (Description::Entry& entry : std::span(description.entries).subspan(first)) {
    if (latch == Latch::button || latch == Latch::trigger) {
      description.expect(entry.exact.size() == 1 && entry.exact[0].largest == 1,
                         "a button or trigger must be a bool");
    }
    entry.field.latch = latch;
  }
}

void replace_keeping_offset(QuantizedScalar& scalar, QuantizedScalar with) {
  with.offset = scalar.offset;
  scalar = with;
}

}  // namespace

bool Description::expect(bool fine, std::string_view otherwise) {
  if (fine || error) return fine;
  error = Error{(entries.empty() ? "type " + type_name : "field " + entries.back().field.name) + ": " +
                std::string(otherwise)};
  return fine;
}

Layout Description::lay_out(Reader reader) const {
  Layout layout;
  const auto add = [&](const Entry& entry) {
    const std::vector<QuantizedScalar>& scalars = reader == Reader::owner ? entry.exact : entry.for_others;
    if (scalars.empty()) return;

    FieldLayout& field = layout.fields.emplace_back(entry.field);
    field.first = layout.scalars.size();
    field.count = scalars.size();
    field.widest_reader = entry.for_others.empty() ? Reader::owner
                          : entry.team_only        ? Reader::teammate
                                                   : Reader::other;
    field.is_verbatim = field.count > 4 && is_run_of_words(scalars);
    layout.scalars.insert(layout.scalars.end(), scalars.begin(), scalars.end());
  };
  for (const Entry& entry : entries) {
    if (reader == Reader::owner || !entry.team_only) add(entry);
  }
  for (const Entry& entry : entries) {
    if (reader == Reader::teammate && entry.team_only) add(entry);
  }

  layout.index(prototype.size());
  layout.defaults.resize(layout.size());
  layout.pack(prototype.data(), layout.defaults);
  return layout;
}

Field Schema::field(std::string_view name, const bool& member) {
  return integer(name, &member, 1, false, {0, 1});
}

Field Schema::field(std::string_view name, const float& member, Grid grid) {
  return add_floats(description_, name, member, grid);
}

Field Schema::field(std::string_view name, const float& member, Raw raw) {
  return add_floats(description_, name, member, raw);
}

Field Schema::field(std::string_view name, const float& member, Angle angle) {
  return add_floats(description_, name, member, angle);
}

Field Schema::field(std::string_view name, const Vec3& member, Grid grid) {
  return add_floats(description_, name, member, grid);
}

Field Schema::field(std::string_view name, const Vec3& member, Raw raw) {
  return add_floats(description_, name, member, raw);
}

Field Schema::field(std::string_view name, const Angles& member, Angle angle) {
  return add_floats(description_, name, member, angle);
}

Field Schema::field(std::string_view name, const Quat& member, float step) {
  return add_floats(description_, name, member, Grid{step, 1}, Shape::rotation);
}

Field Schema::field(std::string_view name, const Tick& member) {
  return add_words(description_, name, &member, sizeof member, Shape::tick);
}

Field Schema::field(std::string_view name, const Moment& member) {
  return add_words(description_, name, &member, sizeof member, Shape::tick);
}

Field Schema::field(std::string_view name, const EntityId& member) {
  return field(name, member.value, Range{0, UINT32_MAX});
}

Field Schema::field(std::string_view name, const ClientId& member) {
  return field(name, member.seat, Range{0, UINT16_MAX});
}

Field Schema::integer(std::string_view name, const void* member, std::size_t size, bool is_signed,
                      Range range) {
  begin_field(description_, name);
  const std::int64_t most =
      size == 8 ? INT64_MAX : low_mask(static_cast<int>(size) * 8 - (is_signed ? 1 : 0));
  const std::int64_t least = is_signed ? -most - 1 : 0;
  const std::uint64_t span = static_cast<std::uint64_t>(range.max) - static_cast<std::uint64_t>(range.min);
  if (description_.expect(range.min < range.max && span <= UINT32_MAX, "a range holds 2 to 2^32 values") &&
      description_.expect(range.min >= least && range.max <= most,
                          "the range is wider than the member's type")) {
    const Kind as_signed = size == 1 ? Kind::i8 : size == 2 ? Kind::i16 : Kind::i32;
    const Kind kind = size == 8 ? Kind::i64 : is_signed ? as_signed : unsigned_scalar(size).kind;
    add_scalar(description_, member, size, integer_scalar(kind, range));
  }
  return Field(description_);
}

Field Schema::text(std::string_view name, const void* member, std::size_t size) {
  return add_words(description_, name, member, size, Shape::text);
}

void Schema::join_last_two() {
  const Description::Entry last = description_.entries.back();
  description_.entries.pop_back();
  Description::Entry& joined = description_.entries.back();
  joined.exact.insert(joined.exact.end(), last.exact.begin(), last.exact.end());
  joined.for_others = joined.exact;
}

std::size_t Schema::field_count() const { return description_.entries.size(); }

Field Schema::group(std::string_view name, std::size_t first) {
  for (Description::Entry& entry : std::span(description_.entries).subspan(first))
    entry.field.name.insert(description_.type_name.size() + 1, std::string(name) + ".");
  return {description_, first};
}

bool Schema::was_recorded(std::string_view name) const {
  const std::string full_name = description_.type_name + "." + std::string(name);
  return description_.recorded != nullptr &&
         std::ranges::count(description_.recorded->fields, full_name, &FieldLayout::name) > 0;
}

Field::Field(Description& description) : Field(description, description.entries.size() - 1) {}

Field& Field::lerp() {
  for (Description::Entry& entry : entity_fields(description_, first_)) {
    entry.field.lerp = description_.expect(std::ranges::all_of(entry.exact, &QuantizedScalar::is_float),
                                           "only floats, vectors, angles and quaternions can be blended");
  }
  return *this;
}

Field& Field::owner_only() {
  for (Description::Entry& entry : entity_fields(description_, first_)) entry.for_others.clear();
  return *this;
}

Field& Field::shown_in_clips() {
  for (Description::Entry& entry : entity_fields(description_, first_)) entry.field.is_shown_in_clips = true;
  return *this;
}

Field& Field::set_by_server() {
  for (Description::Entry& entry : entity_fields(description_, first_)) entry.field.is_set_by_server = true;
  return *this;
}

Field& Field::team_only() {
  for (Description::Entry& entry : entity_fields(description_, first_)) entry.team_only = true;
  return *this;
}

Field& Field::others_see(float step) {
  for (Description::Entry& entry : entity_fields(description_, first_)) {
    for (QuantizedScalar& scalar : entry.for_others) {
      const bool coarser = scalar.kind == Kind::raw || (scalar.kind == Kind::grid && step >= scalar.step);
      description_.expect(coarser,
                          "others_see(step) takes a raw field, or a grid that is no coarser than step");
      replace_keeping_offset(scalar, scalar_for(description_, Grid{step, scalar.limit}));
    }
  }
  return *this;
}

Field& Field::others_see(Angle angle) {
  for (Description::Entry& entry : entity_fields(description_, first_)) {
    for (QuantizedScalar& scalar : entry.for_others) {
      description_.expect(scalar.kind == Kind::angle && angle.bits <= scalar.bits,
                          "others_see(Angle) takes an angle field of at least as many bits");
      replace_keeping_offset(scalar, scalar_for(description_, angle));
    }
  }
  return *this;
}

Field& Field::marks_teleports() {
  for (Description::Entry& entry : entity_fields(description_, first_)) entry.field.marks_teleports = true;
  return *this;
}

Field& Field::locates(float reach) {
  for (Description::Entry& entry : entity_fields(description_, first_)) {
    entry.field.locates = description_.expect(is_vector(entry), "only a vector can locate an entity");
    description_.expect(reach >= 0, "the reach must not be negative");
    entry.field.reach = reach;
  }
  return *this;
}

Field& Field::orients() {
  for (Description::Entry& entry : entity_fields(description_, first_)) {
    const bool is_angles =
        !entry.exact.empty() && entry.exact.size() <= 2 && entry.exact[0].kind == Kind::angle;
    const bool is_quaternion = entry.field.shape == Shape::rotation && entry.exact.size() == 4;
    entry.field.orients = description_.expect(
        is_angles || is_quaternion, "only a quaternion, a pair of angles or a yaw can orient an entity");
  }
  return *this;
}

Field& Field::attaches() {
  for (Description::Entry& entry : entity_fields(description_, first_)) {
    entry.field.attaches = description_.expect(entry.exact.size() == 1 && is_run_of_words(entry.exact),
                                               "only an EntityId can attach an entity");
    // Coordinates mean something else under another parent, so nothing is blended across a change of parent.
    entry.field.marks_teleports = entry.field.displaces = true;
  }
  return *this;
}

Field& Field::displaces() {
  for (Description::Entry& entry : entity_fields(description_, first_)) entry.field.displaces = true;
  return *this;
}

Field& Field::moves_at(const Vec3& rate) {
  for (Description::Entry& entry : entity_fields(description_, first_)) {
    description_.expect(is_vector(entry) || entry.field.shape == Shape::rotation,
                        "only a vector or a quaternion can move at a rate");
    entry.field.rate_offset = offset_of(description_, &rate, sizeof rate);
  }
  return *this;
}

Field& Field::look() {
  set_latch(description_, first_, Latch::look);
  return *this;
}

Field& Field::button() {
  set_latch(description_, first_, Latch::button);
  return *this;
}

Field& Field::trigger() {
  set_latch(description_, first_, Latch::trigger);
  return *this;
}

Field& Field::impulse() {
  set_latch(description_, first_, Latch::impulse);
  return *this;
}

}  // namespace tb
