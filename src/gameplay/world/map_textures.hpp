#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "gameplay/world/map_games.hpp"

namespace tb::world {

/// What a brush or a patch is made of.
struct Substance {
  std::optional<Material> material = {};  ///< Nothing if players and shots pass through it.
  bool is_ladder = false;
  bool is_origin = false;  ///< It only marks the point that its entity turns about.
};

/// Tells what a brush is from its faces. Where that rests on a file that only the game has, it goes by the
/// texture's name, and warns that it did.
class TextureReader {
 public:
  /// `warnings` must outlive it.
  TextureReader(MapGame::Textures textures, FileWarnings& warnings)
      : textures_(textures), warnings_(warnings) {}

  /// `line` is where to place warnings. Without one there are none, which suits a brush that is not played.
  [[nodiscard]] Substance substance_of(std::span<const Paint> paints, std::optional<int> line);

 private:
  /// Where the faces of a brush differ, the later of these counts. `undrawn` is Quake 3's nodraw, which is
  /// passable, and `filler` is its caulk or Quake's skip, which are solid unless they are on a hint.
  enum class Kind : std::uint8_t {
    nothing,
    undrawn,
    effect,
    filler,
    fog,
    solid,
    sky,
    clip,
    ladder,
    water,
    slime,
    lava,
    origin
  };
  struct Meaning {
    Kind kind = Kind::solid;
    bool is_guess = false;
  };

  [[nodiscard]] Meaning meaning_of(const Paint& paint);
  void warn_of(std::span<const Paint> paints, int line);
  [[nodiscard]] Meaning by_name(std::string_view texture) const;
  [[nodiscard]] static Kind guess(std::string_view folder, std::string_view name);

  MapGame::Textures textures_;
  FileWarnings& warnings_;
  std::map<std::string, Meaning, std::less<>> by_name_;
};

}  // namespace tb::world
