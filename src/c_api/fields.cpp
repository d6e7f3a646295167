#include "c_api/fields.hpp"

#include <bit>

#include "c_api/library_fields.hpp"

namespace tb::c {
namespace {

constexpr std::uint32_t most_items = 4096;

std::uint32_t items_in(const tb_field_def& field) { return std::max(field.count, 1U); }

std::uint32_t item_size(const tb_field_def& field) { return field.bytes / items_in(field); }

struct Form {
  std::size_t size, alignment;
};

template <class T>
constexpr Form form_of{sizeof(T), alignof(T)};

/// What one item must be like. Integers and text take their size from the member.
Form form_for(const tb_field_def& field) {
  const std::size_t size = item_size(field);
  switch (field.kind) {
    case TB_BOOL: return form_of<bool>;
    case TB_INT:
    case TB_UINT: return {std::has_single_bit(size) && size <= 8 ? size : 4, 1};
    case TB_FLOAT:
    case TB_ANGLE: return form_of<float>;
    case TB_VEC3: return form_of<Vec3>;
    case TB_ANGLES: return form_of<Angles>;
    case TB_QUAT: return form_of<Quat>;
    case TB_TEXT: return {std::max<std::size_t>(size, 1), 1};
    case TB_TICK: return form_of<Tick>;
    case TB_MOMENT: return form_of<Moment>;
    case TB_ENTITY_ID: return form_of<EntityId>;
    case TB_CLIENT_ID: return form_of<ClientId>;
    case TB_FLIGHT: return form_of<tb_flight>;
    case TB_QUAKE_BODY: return form_of<tb_quake_body>;
    case TB_BLITZ_BODY: return form_of<tb_blitz_body>;
    case TB_DOOM_BODY: return form_of<tb_doom_body>;
    case TB_RIDE: return form_of<tb_ride>;
  }
  return {};
}

/// Marks which bytes of a struct its fields have.
void claim(std::vector<bool>& taken, std::uint64_t offset, std::uint64_t size, const std::string& what) {
  require(offset + size <= taken.size(), what + ": it lies outside its struct");
  for (auto at = static_cast<std::size_t>(offset); at < offset + size; ++at) {
    require(!taken[at], what + ": it overlaps another field");
    taken[at] = true;
  }
}

void check_field(const tb_field_def& field, std::vector<bool>& taken, const std::string& what) {
  within(field.kind, TB_BOOL, TB_RIDE, what + ": kind");
  within(field.latch, TB_LATCH_LATEST, TB_LATCH_IMPULSE, what + ": latch");
  require(field.count <= most_items, what + ": count must be at most 4,096");
  require(field.count == 0 || !is_library_struct(field.kind), what + ": this kind cannot be an array");
  const Form form = form_for(field);
  if (field.bytes != form.size * items_in(field)) {
    refuse(TB_WRONG_SIZE, what + ": the member has " + std::to_string(field.bytes) +
                              " bytes, where its kind and count need " +
                              std::to_string(form.size * items_in(field)));
  }
  require(field.offset % form.alignment == 0, what + ": the member is not aligned");
  claim(taken, field.offset, field.bytes, what);
  if (!field.is_list) return;
  require(field.count > 0, what + ": a list needs a count");
  claim(taken, field.length_offset, sizeof(std::uint32_t), what + "'s length");
}

/// The core only takes the address of a member.
template <class T>
const T& member_at(const std::byte* address) {
  return *reinterpret_cast<const T*>(address);
}

template <class T>
Field describe_floats(Schema& schema, std::string_view name, const T& member, const tb_field_def& field) {
  if (field.step != 0) return schema.field(name, member, Grid{field.step, field.limit});
  return schema.field(name, member, field.limit != 0 ? Raw{field.limit} : Raw{});
}

Field describe_item(Schema& schema, std::string_view name, const std::byte* at, const tb_field_def& field) {
  const Angle angle = field.bits != 0 ? Angle{field.bits} : Angle{};
  const std::size_t size = item_size(field);
  switch (field.kind) {
    case TB_BOOL: return schema.field(name, member_at<bool>(at));
    case TB_INT:
    case TB_UINT: return schema.integer(name, at, size, field.kind == TB_INT, Range{field.min, field.max});
    case TB_FLOAT: return describe_floats(schema, name, member_at<float>(at), field);
    case TB_VEC3: return describe_floats(schema, name, member_at<Vec3>(at), field);
    case TB_ANGLE: return schema.field(name, member_at<float>(at), angle);
    case TB_ANGLES: return schema.field(name, member_at<Angles>(at), angle);
    case TB_QUAT:
      return field.step != 0 ? schema.field(name, member_at<Quat>(at), field.step)
                             : schema.field(name, member_at<Quat>(at));
    case TB_TICK: return schema.field(name, member_at<Tick>(at));
    case TB_MOMENT: return schema.field(name, member_at<Moment>(at));
    case TB_ENTITY_ID: return schema.field(name, member_at<EntityId>(at));
    case TB_CLIENT_ID: return schema.field(name, member_at<ClientId>(at));
    default: return schema.text(name, at, size);
  }
}

/// Lays out arrays and lists as the C++ templates do, so that a C game and a C++ game can be one game.
Field describe_items(Schema& schema, const Fields::Entry& entry, const std::byte* prototype) {
  const tb_field_def& def = entry.def;
  const auto item = [&](std::uint32_t index) {
    return describe_item(schema, entry.name, prototype + def.offset + index * item_size(def), def);
  };
  const Field field = def.is_list ? schema.integer(entry.name, prototype + def.length_offset,
                                                   sizeof(std::uint32_t), false, Range{0, def.count})
                                  : item(0);
  for (std::uint32_t index = def.is_list ? 0 : 1; index < def.count; ++index) {
    item(index);
    schema.join_last_two();
  }
  return field;
}

bool has_options(const tb_field_def& def) {
  return def.lerp || def.owner_only || def.team_only || def.marks_teleports || def.locates || def.displaces ||
         def.set_by_server || def.orients || def.attaches || def.shown_in_clips || def.step != 0 ||
         def.others_bits != 0 || def.latch != TB_LATCH_LATEST || def.moves_at != nullptr;
}

void set_options(Field field, const tb_field_def& def) {
  if (def.lerp) field.lerp();
  if (def.others_step != 0) field.others_see(def.others_step);
  if (def.others_bits != 0) field.others_see(Angle{def.others_bits});
  if (def.owner_only) field.owner_only();
  if (def.team_only) field.team_only();
  if (def.marks_teleports) field.marks_teleports();
  if (def.locates) def.reach != 0 ? field.locates(def.reach) : field.locates();
  if (def.displaces) field.displaces();
  if (def.set_by_server) field.set_by_server();
  if (def.orients) field.orients();
  if (def.attaches) field.attaches();
  if (def.shown_in_clips) field.shown_in_clips();
  switch (def.latch) {
    case TB_LATCH_LATEST: break;
    case TB_LATCH_LOOK: field.look(); break;
    case TB_LATCH_BUTTON: field.button(); break;
    case TB_LATCH_TRIGGER: field.trigger(); break;
    case TB_LATCH_IMPULSE: field.impulse(); break;
  }
}

}  // namespace

Fields::Fields(const tb_type_def& type) {
  const std::string owner = type.name;
  std::vector<bool> taken(type.bytes);
  for (const tb_field_def& def : read_table(type.fields, type.field_count, owner + "'s fields")) {
    const Entry& entry =
        entries_.emplace_back(Entry{def, present(def.name, "a field's name in " + owner), {}});
    check_field(def, taken, "field " + owner + "." + entry.name);
    require(!is_library_struct(def.kind) || !has_options(def),
            "field " + owner + "." + entry.name +
                ": a body, a ride or a flight has its own options, and takes only a limit, a step for "
                "others, and a reach");
  }
  for (Entry& entry : entries_) {
    if (entry.def.moves_at == nullptr) continue;
    entry.rate_offset =
        named(entry.def.moves_at, {TB_VEC3}, "field " + owner + "." + entry.name + ": moves_at").offset;
  }
}

void Fields::describe(const std::byte* prototype, Schema& schema) const {
  for (const Entry& entry : entries_) {
    if (is_library_struct(entry.def.kind)) {
      describe_library_struct(schema, entry.def, prototype + entry.def.offset);
      continue;
    }
    Field field = describe_items(schema, entry, prototype);
    set_options(field, entry.def);
    if (entry.rate_offset) field.moves_at(member_at<Vec3>(prototype + *entry.rate_offset));
  }
}

tb_field_def Fields::named(const char* name, std::initializer_list<tb_field_kind> kinds,
                           const std::string& use) const {
  const auto entry = std::ranges::find(entries_, std::string_view(present(name, use)), &Entry::name);
  require(entry != entries_.end(), use + " names no field: " + name);
  tb_field_def found = entry->def;
  // A body and a flight each begin with their position.
  if (is_library_struct(found.kind) && found.kind != TB_RIDE) found.kind = TB_VEC3;
  require(found.count == 0 && std::ranges::count(kinds, found.kind) > 0,
          use + " names a field of the wrong kind: " + name);
  return found;
}

}  // namespace tb::c
