#pragma once

#include <bit>
#include <cstring>
#include <span>
#include <tickback/math.hpp>

#include "base/bits.hpp"

namespace tb {

/// A quantized value. State is stored, compared, hashed and sent only as codes.
using Code = std::uint32_t;
using Codes = std::span<const Code>;

/// One number of a field: where it lies in the game's struct, and how it becomes a Code.
struct QuantizedScalar {
  enum class Kind : std::uint8_t { u8, u16, u32, i8, i16, i32, i64, grid, raw, angle };

  std::uint32_t offset = 0;
  Kind kind = Kind::u32;
  int bits = 32;
  Code largest = UINT32_MAX;
  std::int64_t min = 0;  ///< Code 0 stands for this integer, or for this many steps.
  float step = 1;
  float limit = 0;

  [[nodiscard]] bool is_float() const { return kind >= Kind::grid; }
  /// The size of the member in the game's struct, in bytes.
  [[nodiscard]] std::size_t size() const {
    return kind == Kind::u8 || kind == Kind::i8     ? 1
           : kind == Kind::u16 || kind == Kind::i16 ? 2
           : kind == Kind::i64                      ? 8
                                                    : 4;
  }
  [[nodiscard]] float wrap(float value) const { return kind == Kind::angle ? wrap_degrees(value) : value; }

  /// Reads the member from `object` and quantizes it. Sets `clamped` if the value does not fit.
  [[nodiscard]] Code load(const std::byte* object, bool& clamped) const;
  void store(Code code, std::byte* object) const;

  [[nodiscard]] Code encode(float value, bool& clamped) const;
  [[nodiscard]] float decode(Code code) const;
  /// Clamps a code from the wire to the nearest that `load` could have returned.
  [[nodiscard]] Code sanitize(Code code) const;

  template <class T>
  [[nodiscard]] T get(const std::byte* object) const {
    T value;
    std::memcpy(static_cast<void*>(&value), object + offset, sizeof value);
    return value;
  }

  template <class T>
  void put(T value, std::byte* object) const {
    std::memcpy(object + offset, &value, sizeof value);
  }
};

inline Code QuantizedScalar::encode(float value, bool& clamped) const {
  if (!(value >= -limit && value <= limit)) {
    clamped = true;
    value = value > limit ? limit : value < -limit ? -limit : 0;
  }
  if (kind == Kind::raw) return std::bit_cast<Code>(value);
  // A grid's step is a power of two, so negating its exponent gives its reciprocal exactly.
  const double steps = kind == Kind::grid
                           ? double{value} * std::bit_cast<double>((std::uint64_t{2046} << 52) -
                                                                   std::bit_cast<std::uint64_t>(double{step}))
                           : double{value} / double{step};
  const auto nearest = static_cast<std::int64_t>(steps < 0 ? steps - 0.5 : steps + 0.5);
  return static_cast<Code>(nearest - min) & low_mask(bits);
}

inline float QuantizedScalar::decode(Code code) const {
  if (kind == Kind::raw) return std::bit_cast<float>(code);
  return static_cast<float>(kind == Kind::angle ? sign_extend(code, bits) : min + code) * step;
}

inline Code QuantizedScalar::sanitize(Code code) const {
  bool clamped = false;
  return kind == Kind::raw ? encode(decode(code), clamped) : std::min(code, largest);
}

inline Code QuantizedScalar::load(const std::byte* object, bool& clamped) const {
  std::int64_t value = 0;
  switch (kind) {
    case Kind::u8: value = get<std::uint8_t>(object); break;
    case Kind::u16: value = get<std::uint16_t>(object); break;
    case Kind::u32: value = get<std::uint32_t>(object); break;
    case Kind::i8: value = sign_extend(get<std::uint8_t>(object), 8); break;
    case Kind::i16: value = get<std::int16_t>(object); break;
    case Kind::i32: value = get<std::int32_t>(object); break;
    case Kind::i64: value = get<std::int64_t>(object); break;
    default: return encode(get<float>(object), clamped);
  }
  const std::int64_t within = std::clamp(value, min, min + largest);
  clamped |= within != value;
  return static_cast<Code>(within - min);
}

inline void QuantizedScalar::store(Code code, std::byte* object) const {
  const std::int64_t value = min + code;
  switch (kind) {
    case Kind::u8:
    case Kind::i8: return put(static_cast<std::uint8_t>(value), object);
    case Kind::u16:
    case Kind::i16: return put(static_cast<std::uint16_t>(value), object);
    case Kind::u32:
    case Kind::i32: return put(static_cast<std::uint32_t>(value), object);
    case Kind::i64: return put(value, object);
    default: return put(decode(code), object);
  }
}

}  // namespace tb
