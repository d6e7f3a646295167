#pragma once

#include <optional>
#include <string>
#include <tickback/containers.hpp>
#include <vector>

#include "entity/schema/unpacker.hpp"

namespace tb {

/// Who a record is sent to. Each reader has a layout of its own.
enum class Reader : std::uint8_t { other, teammate, owner };

/// How a command's field is derived from the inputs that were given since the previous command.
enum class Latch : std::uint8_t { latest, look, button, trigger, impulse };

struct FieldLayout {
  enum class Shape : std::uint8_t { numbers, rotation, tick, text };

  std::string name;                  ///< Includes the type's name, as in "player.origin".
  std::size_t first = 0, count = 0;  ///< The field's range in `Layout::scalars`.
  Shape shape = Shape::numbers;
  bool lerp = false;
  bool marks_teleports = false;
  bool locates = false;
  float reach = 0;  ///< If the field locates the entity: how far its hitboxes reach.
  bool orients = false, attaches = false;
  bool displaces = false;
  bool is_verbatim = false;                  ///< Its codes equal its bytes, so packing can copy them.
  std::optional<std::uint32_t> rate_offset;  ///< The offset in the struct of its `moves_at` rate.
  Latch latch = Latch::latest;
  Reader widest_reader = Reader::other;  ///< The widest audience that is sent the field.
  bool is_set_by_server = false;
  bool is_shown_in_clips = false;

  template <class T>
  [[nodiscard]] std::span<T> of(std::span<T> all) const {
    return all.subspan(first, count);
  }
  [[nodiscard]] bool differs(Codes a, Codes b) const {
    if (count > 4) return std::memcmp(&a[first], &b[first], count * sizeof(Code)) != 0;
    for (std::size_t i = first; i < first + count; ++i) {
      if (a[i] != b[i]) return true;
    }
    return false;
  }
};

/// The table that turns a game's struct into codes and back, for coding, blending, hashing and printing.
struct Layout {
  std::vector<FieldLayout> fields;
  std::vector<QuantizedScalar> scalars;
  std::vector<Code> defaults;

  // `index` derives the members below from the fields and scalars, for speed.
  std::optional<std::size_t> locator;  ///< The index of the field that has `locates`.
  Unpacker::Float locating{};          ///< The locator's first scalar, with a step of 0 if it is raw.
  /// The indices of the fields that have `orients` and `attaches`.
  std::optional<std::size_t> orienter, parent;
  Unpacker unpacker;
  std::vector<Unpacker::Float> blended;     ///< The grid and angle scalars that have `lerp`.
  std::vector<std::size_t> blended_fields;  ///< The rotation and raw fields that have `lerp`.
  std::vector<std::size_t> lerp_scalars, teleport_scalars, displacing_scalars, server_scalars;
  std::vector<std::vector<std::uint16_t>> scalars_by_word;  ///< The scalars in each 8 bytes of the struct.

  void index(std::size_t struct_size);

  [[nodiscard]] std::size_t size() const { return scalars.size(); }

  /// Quantizes `object` into `codes`. Returns a field whose value had to be clamped, or null.
  const FieldLayout* pack(const void* object, std::span<Code> codes) const;
  /// Quantizes an object in place, looking only at the bytes that differ from `rounded`. `rounded` and
  /// `codes` must hold the last result, and are updated. Returns a field that was clamped, or null.
  const FieldLayout* round_changes(std::span<std::byte> object, std::byte* rounded,
                                   std::span<Code> codes) const;
  /// Rounds each described member of `object` to what its field can hold.
  void round(void* object) const;
  /// Decodes `codes` into `object`. Members that are not described are left as they are.
  void unpack(Codes codes, void* object) const {
    unpacker.unpack(codes.data(), static_cast<std::byte*>(object));
  }

  /// Returns a hash of the teleport counters, which changes when any of them does.
  [[nodiscard]] std::uint32_t teleports_in(Codes codes) const;
  /// Decodes the field that has `locates`. The layout must have a locator.
  [[nodiscard]] Vec3 location(Codes codes) const {
    const auto axis = [&](std::size_t i) {
      const Code code = codes[locating.scalar + i];
      return locating.step != 0 ? locating.decode(code) : std::bit_cast<float>(code);
    };
    return {axis(0), axis(1), axis(2)};
  }
  [[nodiscard]] bool is_displaced(Codes codes) const;
  /// Unpacks `from`, with its lerp fields moved `fraction` of the way to `to`, unless it teleported.
  void blend(Codes from, Codes to, float fraction, void* object) const;
  /// In an own pose, the scalars of `lerp` fields hold the bits of floats in place of codes. This stores
  /// those.
  void pack_lerp_fields(const void* object, std::span<Code> pose) const;
  void unpack_pose(Codes pose, void* object) const;

  // Returns what `teleports_in` would, from the game's struct instead of from codes.

  [[nodiscard]] std::uint32_t teleports_of(const void* object) const;
  /// Interpolates the `lerp` fields of `object` in place, from `from` at 0 to their present values at 1.
  void mix_from(const void* from, float fraction, void* object) const;
  /// Extrapolates each field that has `moves_at` by `seconds`.
  void advance(void* object, float seconds) const;

  /// A field's value as a person would write it, cut short if it is long.
  [[nodiscard]] Text<96> format(const FieldLayout& field, Codes codes) const;
};

/// The rotation `fraction` of the way from `a` to `b`, along the shorter arc.
[[nodiscard]] Quat blend_rotation(Quat a, Quat b, float fraction);

}  // namespace tb
