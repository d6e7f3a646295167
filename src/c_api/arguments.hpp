#pragma once

#include <tickback/tickback.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <tickback/result.hpp>
#include <tickback/time.hpp>
#include <vector>

// Checks of what a host passes. Each throws a Refusal, which `call` turns into a status before it can reach
// either the host or the core.

namespace tb::c {

struct Refusal {
  tb_status status;
  std::string message;
};

[[noreturn]] inline void refuse(tb_status status, std::string message) {
  throw Refusal{status, std::move(message)};
}

template <class T>
T unwrap(Result<T> result) {
  if (!result) {
    refuse(result.error().kind == Error::Kind::system ? TB_SYSTEM_ERROR : TB_BAD_ARGUMENT,
           result.error().message);
  }
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

inline void require(bool fine, std::string_view otherwise) {
  if (!fine) refuse(TB_BAD_ARGUMENT, std::string(otherwise));
}

template <class T>
T* present(T* pointer, std::string_view name) {
  if (pointer == nullptr) refuse(TB_NULL_POINTER, std::string(name) + " is null");
  return pointer;
}

/// An empty one may be null.
template <class T>
[[nodiscard]] std::span<const T> span_of(const T* items, std::size_t count, std::string_view name) {
  if (count > INT32_MAX) refuse(TB_WRONG_SIZE, std::string(name) + " is said to be over 2 GB long");
  return {count == 0 ? items : present(items, name), count};
}

template <class Enum>
Enum within(Enum value, Enum first, Enum last, std::string_view name) {
  if (value < first || value > last)
    refuse(TB_BAD_ARGUMENT, std::string(name) + " cannot be " + std::to_string(value));
  return value;
}

[[nodiscard]] inline Duration duration_up_to(Duration most, tb_time time, std::string_view name) {
  if (time < 0 || time > most.count())
    refuse(TB_BAD_ARGUMENT, std::string(name) + " must be from 0 to " + std::to_string(most / 1s) + " s");
  return Duration{time};
}

/// For a member that keeps its default when left at zero.
template <class To, class From>
void set_unless_zero(To& to, From from) {
  if (from != 0) to = To{from};
}

/// The size that a struct had when it was first released, which is the least that a host may pass.
template <class T>
inline constexpr std::size_t first_size = 0;

// A member that is added later goes at the end, and means "as before" when zero. It must not fall in the
// padding of an older struct, where an older host leaves garbage.
#define TB_FIRST_ENDED_WITH(Struct, member)                                                            \
  template <>                                                                                          \
  inline constexpr std::size_t first_size<Struct> = offsetof(Struct, member) + sizeof(Struct::member); \
  static_assert(sizeof(void*) < 8 || first_size<Struct> % alignof(Struct) == 0)

TB_FIRST_ENDED_WITH(tb_context_config, leave_zone);
TB_FIRST_ENDED_WITH(tb_field_def, moves_at);
TB_FIRST_ENDED_WITH(tb_shape_def, is);
TB_FIRST_ENDED_WITH(tb_type_def, place);
TB_FIRST_ENDED_WITH(tb_game_def, relevance);
TB_FIRST_ENDED_WITH(tb_view_info, own_time);
TB_FIRST_ENDED_WITH(tb_step_info, tick);
TB_FIRST_ENDED_WITH(tb_server_config, user);
TB_FIRST_ENDED_WITH(tb_server_info, last_out_of_range);
TB_FIRST_ENDED_WITH(tb_player_info, hits_refused);
TB_FIRST_ENDED_WITH(tb_hit_claim, longest_cover);
TB_FIRST_ENDED_WITH(tb_client_config, user);
TB_FIRST_ENDED_WITH(tb_client_info, corrections);
TB_FIRST_ENDED_WITH(tb_turn, level_size);
TB_FIRST_ENDED_WITH(tb_world_def, contents);
TB_FIRST_ENDED_WITH(tb_quake_settings, step_height);
TB_FIRST_ENDED_WITH(tb_blitz_settings, step_height);
TB_FIRST_ENDED_WITH(tb_doom_settings, step_height);
TB_FIRST_ENDED_WITH(tb_seat, after_frame);
TB_FIRST_ENDED_WITH(tb_lab_config, seed);

template <class T>
std::uint32_t checked_size(const T* sized, std::string_view name) {
  static_assert(first_size<T> > 0, "list this struct above");
  std::uint32_t size = 0;
  std::memcpy(&size, present(sized, name), sizeof size);
  if (size < first_size<T> || size > sizeof(T) || size % alignof(T) != 0) {
    refuse(TB_WRONG_SIZE, "the size of " + std::string(name) + " is " + std::to_string(size) +
                              ", where this version of the library has " + std::to_string(sizeof(T)));
  }
  return size;
}

/// The members that an older host lacks are those of `rest`.
template <class T>
[[nodiscard]] T read_sized(const T* sized, std::string_view name, T rest = {}) {
  std::memcpy(&rest, sized, checked_size(sized, name));
  return rest;
}

/// Writes only the members that the host has.
template <class T>
void write_sized(T* sized, std::string_view name, T value) {
  value.size = checked_size(sized, name);
  std::memcpy(sized, &value, value.size);
}

/// An older host's items lie closer together.
template <class T>
[[nodiscard]] std::vector<T> read_table(const T* first, std::uint32_t count, const std::string& name) {
  require(count <= 4096, "there are over 4,096 " + name);
  std::vector<T> items;
  for (const auto* at = reinterpret_cast<const std::byte*>(first); items.size() < count;
       at += items.front().size) {
    items.push_back(
        read_sized(reinterpret_cast<const T*>(at), name + "[" + std::to_string(items.size()) + "]"));
    if (items.back().size != items.front().size) refuse(TB_WRONG_SIZE, name + " differ in size");
  }
  return items;
}

/// Cuts it to fit, between UTF-8 characters.
inline void write_text(std::span<char> to, std::string_view text) {
  std::size_t size = std::min(text.size(), to.size() - 1);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  *std::copy_n(text.begin(), size, to.begin()) = '\0';
}

}  // namespace tb::c
