#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tickback/result.hpp>
#include <vector>

// A WAD's directory. Errors of the WAD loader's parts read `LUMP: cause`, and get their place from
// `in_level`.

namespace tb::wad {

/// The lumps that are read. A level's nodes are not among them.
enum class Lump : std::uint8_t { textmap, things, linedefs, sidedefs, vertexes, sectors, behavior, endmap };

inline constexpr std::array<std::string_view, 8> lump_names{"TEXTMAP",  "THINGS",  "LINEDEFS", "SIDEDEFS",
                                                            "VERTEXES", "SECTORS", "BEHAVIOR", "ENDMAP"};

/// Little-endian fields at byte offsets, which must lie within `bytes`.
struct Fields {
  std::string_view bytes;

  [[nodiscard]] std::uint8_t u8(std::size_t at) const { return static_cast<std::uint8_t>(bytes[at]); }
  [[nodiscard]] std::uint16_t u16(std::size_t at) const {
    return static_cast<std::uint16_t>(u8(at) | u8(at + 1) << 8);
  }
  [[nodiscard]] float coordinate(std::size_t at) const { return static_cast<std::int16_t>(u16(at)); }
  [[nodiscard]] std::size_t u32(std::size_t at) const { return u16(at) | std::size_t{u16(at + 2)} << 16; }
  /// In upper case, and fit to print.
  [[nodiscard]] std::string name(std::size_t at) const;
};

/// One level's lumps, which point into the WAD.
struct LevelLumps {
  std::string name;
  std::array<std::optional<std::string_view>, lump_names.size()> contents;
  std::vector<std::string_view> rule_lumps =
      {};  ///< The names of the file's lumps that change the game's rules.

  /// Nothing if the level lacks it.
  [[nodiscard]] std::optional<std::string_view> operator[](Lump lump) const {
    return contents[static_cast<std::size_t>(lump)];
  }
};

/// Its errors name the file and the level already.
[[nodiscard]] Result<LevelLumps> find_level(std::string_view bytes, std::string_view level,
                                            std::string_view file_name);

[[nodiscard]] tl::unexpected<Error> refuse(Lump lump, std::string_view cause);
[[nodiscard]] std::string in_level(std::string_view file_name, std::string_view level,
                                   std::string_view message);

}  // namespace tb::wad
