#pragma once

#include <string>
#include <string_view>
#include <tickback/result.hpp>

namespace arena {

/// A `.map` or glTF file, a WAD and perhaps one of its levels, or the built-in map.
struct MapFile {
  std::string path = {}, level = {};

  /// No path, or the bare word `foundry`. A file of that name is `./foundry`.
  [[nodiscard]] bool is_builtin() const;
  friend bool operator==(const MapFile&, const MapFile&) = default;
};

constexpr std::string_view builtin_map_name = "foundry";
/// The text of the map that is built in.
[[nodiscard]] std::string_view builtin_map();

/// Of maps or levels, whose letter case does not matter.
[[nodiscard]] bool are_same_name(std::string_view one, std::string_view other);
[[nodiscard]] std::string_view called_in_messages(const MapFile& file);
/// The text of a `.map`, a WAD of one level, or a binary glTF that refers to no other file.
[[nodiscard]] tb::Result<std::string> read_map(const MapFile& file);

}  // namespace arena
