#include "tools/demo/schemas.hpp"

#include <cmath>

namespace tb::demo {
namespace {

constexpr std::size_t longest_name = 256, most_types = 1024, most_scalars_of_a_type = 8192,
                      most_scalars_in_all = std::size_t{1} << 18;

enum class ScalarKind : std::uint8_t { integer, grid, raw, angle };
enum FieldMark : std::uint8_t {
  list_mark = 1,
  lerp_mark = 2,
  teleport_mark = 4,
  rate_mark = 8,
  all_marks = 15
};

// The format stores these by number.
static_assert(static_cast<int>(FieldLayout::Shape::rotation) == 1 &&
              static_cast<int>(FieldLayout::Shape::text) == 3);
static_assert(static_cast<int>(Audience::interested) == 1 && static_cast<int>(Audience::owner) == 3);
static_assert(static_cast<int>(Reckoning::Mode::clients_choice) == 2);

void write_scalar(const QuantizedScalar& scalar, Code default_code, NumberWriter& out) {
  const ScalarKind kind = scalar.kind == QuantizedScalar::Kind::grid    ? ScalarKind::grid
                          : scalar.kind == QuantizedScalar::Kind::raw   ? ScalarKind::raw
                          : scalar.kind == QuantizedScalar::Kind::angle ? ScalarKind::angle
                                                                        : ScalarKind::integer;
  out.number(static_cast<std::uint64_t>(kind));
  out.number(scalar.largest);
  out.difference(0, scalar.min);
  out.number(std::bit_cast<Code>(scalar.step));
  out.number(std::bit_cast<Code>(scalar.limit));
  out.number(default_code);
}

void write_layout(const Layout& layout, NumberWriter& out) {
  out.number(layout.fields.size());
  for (const FieldLayout& field : layout.fields) {
    out.text(field.name);
    out.number(static_cast<std::uint64_t>(field.shape));
    out.number(static_cast<std::uint64_t>(
        (is_list(layout, field) ? list_mark : 0) | (field.lerp ? lerp_mark : 0) |
        (field.marks_teleports ? teleport_mark : 0) | (field.rate_offset ? rate_mark : 0)));
    out.number(field.count);
    for (std::size_t i = field.first; i < field.first + field.count; ++i)
      write_scalar(layout.scalars[i], layout.defaults[i], out);
  }
}

bool is_entity(const Type& type) { return type.capacity.per_client > 0 || type.capacity.unowned > 0; }

void write_type(const Type& type, NumberWriter& out) {
  out.text(type.name);
  out.number(static_cast<std::uint64_t>(type.audience));
  out.number(static_cast<std::uint64_t>(type.capacity.per_client));
  out.number(static_cast<std::uint64_t>(type.capacity.unowned));
  write_layout(type.exact, out);
  if (!is_entity(type)) return;
  write_layout(type.for_team, out);
  out.number(type.for_others.size());
  out.number(type.reckoning ? 1 + static_cast<std::uint64_t>(type.reckoning->mode) : 0);
  if (!type.reckoning) return;
  out.number(static_cast<std::uint64_t>(type.reckoning->convergence.count()));
  out.number(static_cast<std::uint64_t>(type.reckoning->limit.count()));
}

void read_scalar(NumberReader& in, Layout& layout) {
  constexpr std::array kinds{QuantizedScalar::Kind::i64, QuantizedScalar::Kind::grid,
                             QuantizedScalar::Kind::raw, QuantizedScalar::Kind::angle};
  QuantizedScalar& scalar = layout.scalars.emplace_back();
  scalar.kind = kinds.at(in.up_to(kinds.size() - 1));
  scalar.largest = in.up_to(UINT32_MAX);
  scalar.bits = bits_for(scalar.largest);
  scalar.min = in.difference(0);
  scalar.step = std::bit_cast<float>(in.up_to(UINT32_MAX));
  scalar.limit = std::bit_cast<float>(in.up_to(UINT32_MAX));
  const Code default_code = in.up_to(UINT32_MAX);
  const bool fine = scalar.largest > 0 && scalar.min <= INT64_MAX - scalar.largest &&
                    std::isnormal(scalar.step) && std::isfinite(scalar.limit) && scalar.limit >= 0;
  layout.defaults.push_back(in.expect(fine) ? scalar.sanitize(default_code) : 0);
}

Layout read_layout(NumberReader& in, std::size_t& scalars_left) {
  Layout layout;
  for (std::size_t fields = in.up_to(most_scalars_of_a_type); fields > 0 && !in.failed(); --fields) {
    FieldLayout& field = layout.fields.emplace_back();
    field.name = in.text(longest_name);
    field.shape = in.up_to(FieldLayout::Shape::text);
    const std::uint64_t marks = in.number(all_marks);
    field.lerp = (marks & lerp_mark) != 0;
    field.marks_teleports = (marks & teleport_mark) != 0;
    if ((marks & rate_mark) != 0) field.rate_offset = 0;
    field.first = layout.size();
    field.count = in.up_to(std::min(scalars_left, most_scalars_of_a_type - layout.size()));
    if (!in.expect(field.count > 0)) break;
    scalars_left -= field.count;
    for (std::size_t i = 0; i < field.count; ++i) read_scalar(in, layout);
    if ((marks & list_mark) != 0) layout.scalars[field.first].offset = 1;  // As `is_list` tells one.
  }
  return layout;
}

Type read_type(NumberReader& in, std::size_t& scalars_left) {
  Type type;
  type.name = in.text(longest_name);
  type.audience = in.up_to(Audience::owner);
  type.capacity.per_client = in.up_to<int>(Slots::max_slots);
  type.capacity.unowned = in.up_to<int>(Slots::max_slots);
  type.exact = read_layout(in, scalars_left);
  if (!is_entity(type)) return type;
  type.for_team = read_layout(in, scalars_left);
  type.has_proxy_slots = type.ownership_field(type.exact, "#entity") != nullptr;
  if (type.has_proxy_slots) {
    type.predictors = type.ownership_field(type.exact, "#owner") != nullptr ? Predictors::current_owner
                                                                            : Predictors::nearby_clients;
  }
  // Of this layout only the size is ever asked for.
  type.for_others.scalars.resize(in.up_to(type.for_team.size()));
  if (const std::uint64_t mode = in.number(3); mode != 0) {
    type.reckoning = {static_cast<Reckoning::Mode>(mode - 1), Duration{in.up_to(INT64_MAX)},
                      Duration{in.up_to(INT64_MAX)}};
  }
  return type;
}

void append_vacant(const Layout& layout, std::vector<Code>& state) {
  state.push_back(life_code(0, false));
  state.insert(state.end(), layout.defaults.begin(), layout.defaults.end());
}

}  // namespace

EntityId entity_in(const Slots& slots, Slot slot, Codes record) {
  const Type& type = slots.type_of(slot);
  if (!slots.is_proxy(slot)) return entity_id(slot, generation_of(record));
  return {scalars_of(record)[type.ownership_field(type.exact, "#entity")->first]};
}

ClientId owner_in(const Slots& slots, Slot slot, Codes record) {
  const Type& type = slots.type_of(slot);
  const FieldLayout* owner = type.is_transferable() ? type.ownership_field(type.for_team, "#owner") : nullptr;
  return owner != nullptr ? ClientId{static_cast<std::uint16_t>(scalars_of(record)[owner->first])}
                          : slots.owner_of(slot);
}

bool is_list(const Layout& layout, const FieldLayout& field) {
  // An Array keeps its count after its items, and describes it first.
  return field.count > 1 && layout.scalars[field.first].offset > layout.scalars[field.first + 1].offset;
}

std::string text_of(std::span<const QuantizedScalar> scalars, Codes codes) {
  std::string text;
  for (std::size_t i = 0; i < scalars.size(); ++i) {
    for (int shift = 0; shift < scalars[i].bits; shift += 8)
      text.push_back(static_cast<char>(codes[i] >> shift));
  }
  return text.substr(0, text.find('\0'));
}

bool are_alike(const Type& one, const Type& other) {
  NumberWriter first;
  NumberWriter second;
  write_type(one, first);
  // Who is told of an event makes no difference to a step.
  Type to_same_audience = other;
  to_same_audience.audience = one.audience;
  write_type(to_same_audience, second);
  return first.bytes() == second.bytes();
}

Buffer write_schemas(const TypeRegistry& registry, const SessionParameters& params) {
  NumberWriter out;
  for (const int term : {params.max_clients, params.rate.hz, params.snapshot_rate})
    out.number(static_cast<std::uint64_t>(term));
  for (const auto* types : {&registry.commands, &registry.entities, &registry.events, &registry.messages,
                            &registry.tunings, &registry.effects}) {
    out.number(types->size());
    for (const Type& type : *types) write_type(type, out);
  }
  return std::move(out.bytes());
}

Result<std::shared_ptr<const Schemas>> Schemas::read(Bytes bytes) {
  auto schemas = std::make_shared<Schemas>();
  SessionParameters& params = schemas->params;
  TypeRegistry& registry = schemas->registry;
  NumberReader in(bytes);
  for (int* term : {&params.max_clients, &params.rate.hz, &params.snapshot_rate}) *term = in.up_to(INT32_MAX);
  std::size_t scalars_left = most_scalars_in_all;
  for (auto* types : {&registry.commands, &registry.entities, &registry.events, &registry.messages,
                      &registry.tunings, &registry.effects}) {
    if (types == &registry.effects && in.at_end()) break;  // Format 1 has no such list.
    for (std::size_t count = in.up_to(most_types); count > 0; --count) {
      types->push_back(read_type(in, scalars_left));
      in.expect(is_entity(types->back()) == (types == &registry.entities));
    }
  }
  if (in.failed() || !in.at_end() || registry.commands.size() != 1 || registry.tunings.size() > 1)
    return fail("its schemas are malformed, or past a demo's limits");
  Result<Slots> slots = params.check().and_then([&] { return Slots::create(registry, params.max_clients); });
  if (!slots) return fail(slots.error());
  if (slots->predicted_size() * static_cast<std::size_t>(params.max_clients) > max_predicted_codes)
    return fail("its clients own more than " + std::to_string(max_predicted_codes) + " numbers in all");

  for (Slot slot = 0; slot < slots->count(); ++slot)
    append_vacant(slots->type_of(slot).for_team, schemas->empty_snapshot);
  for (const Slots::OwnSlot& own : slots->own())
    append_vacant(slots->layout_of(own), schemas->empty_predicted);
  schemas->slots = std::move(*slots);
  schemas->bytes.assign(bytes.begin(), bytes.end());
  return schemas;
}

}  // namespace tb::demo
