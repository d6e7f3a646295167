#include "entity/schema/layout.hpp"

#include <charconv>
#include <tickback/math.hpp>

namespace tb {
namespace {

float mix(float from, float to, float fraction) { return from + (to - from) * fraction; }

std::uint32_t add_teleports(std::uint32_t mark, Code code) { return mark * 0x9E3779B1 + code; }

Quat decode_rotation(std::span<const QuantizedScalar> scalars, Codes codes) {
  return {scalars[0].decode(codes[0]), scalars[1].decode(codes[1]), scalars[2].decode(codes[2]),
          scalars[3].decode(codes[3])};
}

/// Adds one scalar to the lists of those that need special handling.
void index_scalar(Layout& layout, const FieldLayout& field, std::size_t i) {
  if (field.lerp) layout.lerp_scalars.push_back(i);
  if (field.marks_teleports) layout.teleport_scalars.push_back(i);
  if (field.is_set_by_server) layout.server_scalars.push_back(i);
  if (field.displaces) layout.displacing_scalars.push_back(i);
  for (std::size_t word = layout.scalars[i].offset / 8;
       word * 8 < layout.scalars[i].offset + layout.scalars[i].size(); ++word) {
    layout.scalars_by_word[word].push_back(static_cast<std::uint16_t>(i));
  }
}

}  // namespace

Quat blend_rotation(Quat a, Quat b, float fraction) {
  // q and -q are one rotation; the nearer of the two gives the shorter arc.
  if (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0) b = {-b.x, -b.y, -b.z, -b.w};
  return normalize(Quat{mix(a.x, b.x, fraction), mix(a.y, b.y, fraction), mix(a.z, b.z, fraction),
                        mix(a.w, b.w, fraction)});
}

void Layout::index(std::size_t struct_size) {
  scalars_by_word.resize((struct_size + 7) / 8);
  for (std::size_t number = 0; number < fields.size(); ++number) {
    const FieldLayout& field = fields[number];
    const bool blends_by_scalar = field.shape != FieldLayout::Shape::rotation &&
                                  scalars[field.first].kind != QuantizedScalar::Kind::raw;
    if (field.locates) {
      locator = number;
      locating = Unpacker::float_for(scalars[field.first], field.first);
      if (scalars[field.first].kind == QuantizedScalar::Kind::raw) locating.step = 0;
    }
    if (field.orients) orienter = number;
    if (field.attaches) parent = number;
    if (field.lerp && !blends_by_scalar) blended_fields.push_back(number);
    for (std::size_t i = field.first; i < field.first + field.count; ++i) {
      unpacker.add(scalars[i], i);
      if (field.lerp && blends_by_scalar) blended.push_back(Unpacker::float_for(scalars[i], i));
      index_scalar(*this, field, i);
    }
  }
}

const FieldLayout* Layout::pack(const void* object, std::span<Code> codes) const {
  const FieldLayout* out_of_range = nullptr;
  for (const FieldLayout& field : fields) {
    if (field.is_verbatim) {
      std::memcpy(&codes[field.first], static_cast<const std::byte*>(object) + scalars[field.first].offset,
                  field.count * sizeof(Code));
      continue;
    }
    bool clamped = false;
    for (std::size_t i = field.first; i < field.first + field.count; ++i) {
      codes[i] = scalars[i].load(static_cast<const std::byte*>(object), clamped);
    }
    if (clamped) out_of_range = &field;
  }
  return out_of_range;
}

const FieldLayout* Layout::round_changes(std::span<std::byte> object, std::byte* rounded,
                                         std::span<Code> codes) const {
  const FieldLayout* out_of_range = nullptr;
  for (std::size_t at = 0; at < object.size(); at += 8) {
    const bool is_whole_word = at + 8 <= object.size();
    if (is_whole_word && std::memcmp(&object[at], rounded + at, 8) == 0) continue;
    for (const std::size_t i : scalars_by_word[at / 8]) {
      bool clamped = false;
      codes[i] = scalars[i].load(object.data(), clamped);
      scalars[i].store(codes[i], object.data());
      if (clamped)
        out_of_range = &*std::ranges::find_if(
            fields, [&](const FieldLayout& field) { return i < field.first + field.count; });
    }
  }
  copy_all(object, rounded);
  return out_of_range;
}

void Layout::round(void* object) const {
  auto* bytes = static_cast<std::byte*>(object);
  bool clamped = false;
  for (const QuantizedScalar& scalar : scalars) scalar.store(scalar.load(bytes, clamped), bytes);
}

std::uint32_t Layout::teleports_in(Codes codes) const {
  std::uint32_t mark = 0;
  for (const std::size_t i : teleport_scalars) mark = add_teleports(mark, codes[i]);
  return mark;
}

bool Layout::is_displaced(Codes codes) const {
  return std::ranges::any_of(displacing_scalars, [&](std::size_t i) { return codes[i] != defaults[i]; });
}

void Layout::blend(Codes from, Codes to, float fraction, void* object) const {
  unpack(from, object);
  if (fraction == 0 || teleports_in(from) != teleports_in(to)) return;
  auto* bytes = static_cast<std::byte*>(object);
  for (const Unpacker::Float& one : blended) {
    const float start = one.decode(from[one.scalar]);
    if (one.unused_bits == 0) {
      Unpacker::put(mix(start, one.decode(to[one.scalar]), fraction), bytes + one.offset);
    } else {
      const float shorter_turn = one.decode(to[one.scalar] - from[one.scalar]);
      Unpacker::put(wrap_degrees(start + shorter_turn * fraction), bytes + one.offset);
    }
  }
  for (const std::size_t number : blended_fields) {
    const FieldLayout& field = fields[number];
    const std::span<const QuantizedScalar> own = field.of(std::span(scalars));
    if (field.shape == FieldLayout::Shape::rotation) {
      own[0].put(
          blend_rotation(decode_rotation(own, field.of(from)), decode_rotation(own, field.of(to)), fraction),
          bytes);
      continue;
    }
    for (std::size_t i = field.first; i < field.first + field.count; ++i) {
      scalars[i].put(mix(scalars[i].decode(from[i]), scalars[i].decode(to[i]), fraction), bytes);
    }
  }
}

void Layout::pack_lerp_fields(const void* object, std::span<Code> pose) const {
  for (const std::size_t i : lerp_scalars)
    pose[i] = scalars[i].get<Code>(static_cast<const std::byte*>(object));
}

void Layout::unpack_pose(Codes pose, void* object) const {
  auto* bytes = static_cast<std::byte*>(object);
  for (const FieldLayout& field : fields) {
    for (std::size_t i = field.first; i < field.first + field.count; ++i)
      field.lerp ? scalars[i].put(pose[i], bytes) : scalars[i].store(pose[i], bytes);
  }
}

std::uint32_t Layout::teleports_of(const void* object) const {
  std::uint32_t mark = 0;
  bool clamped = false;
  for (const std::size_t i : teleport_scalars)
    mark = add_teleports(mark, scalars[i].load(static_cast<const std::byte*>(object), clamped));
  return mark;
}

void Layout::mix_from(const void* from, float fraction, void* object) const {
  const auto* older = static_cast<const std::byte*>(from);
  auto* bytes = static_cast<std::byte*>(object);
  for (const FieldLayout& field : fields) {
    if (!field.lerp) continue;
    const std::span<const QuantizedScalar> own = field.of(std::span(scalars));
    if (field.shape == FieldLayout::Shape::rotation) {
      own[0].put(blend_rotation(own[0].get<Quat>(older), own[0].get<Quat>(bytes), fraction), bytes);
      continue;
    }
    for (const QuantizedScalar& scalar : own) {
      const auto start = scalar.get<float>(older);
      scalar.put(scalar.wrap(start + scalar.wrap(scalar.get<float>(bytes) - start) * fraction), bytes);
    }
  }
}

void Layout::advance(void* object, float seconds) const {
  auto* bytes = static_cast<std::byte*>(object);
  for (const FieldLayout& field : fields) {
    if (!field.rate_offset) continue;
    const QuantizedScalar& place = scalars[field.first];
    const Vec3 change = QuantizedScalar{.offset = *field.rate_offset}.get<Vec3>(bytes) * seconds;
    if (field.shape == FieldLayout::Shape::rotation) {
      place.put(normalize(rotation(normalize(change), length(change)) * place.get<Quat>(bytes)), bytes);
    } else {
      place.put(place.get<Vec3>(bytes) + change, bytes);
    }
  }
}

Text<96> Layout::format(const FieldLayout& field, Codes codes) const {
  const Codes own = field.of(codes);
  std::array<char, 128> text{};
  char* const limit = &text.back();
  char* end = text.data();
  if (field.shape == FieldLayout::Shape::tick) {
    std::to_chars(end, limit, static_cast<std::int64_t>(std::uint64_t{own[1]} << 32 | own[0]));
    return Text<96>(text.data());
  }
  for (std::size_t i = 0; i < own.size() && limit - end > 32; ++i) {
    const QuantizedScalar& scalar = scalars[field.first + i];
    if (field.shape == FieldLayout::Shape::text) {
      for (Code letters = own[i]; letters != 0; letters >>= 8) *end++ = static_cast<char>(letters);
      continue;
    }
    if (i > 0) *end++ = ' ';
    end = (scalar.is_float() ? std::to_chars(end, limit, scalar.decode(own[i]))
                             : std::to_chars(end, limit, scalar.min + own[i]))
              .ptr;
  }
  return Text<96>(text.data());
}

}  // namespace tb
