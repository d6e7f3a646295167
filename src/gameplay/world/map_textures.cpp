#include "gameplay/world/map_textures.hpp"

#include <utility>

#include "gameplay/world/names.hpp"

namespace tb::world {
namespace {

// Quake 2's flags for the contents behind a face, and for its surface.
constexpr std::uint32_t solid_flag = 1, window_flag = 2, lava_flag = 8, slime_flag = 16, water_flag = 32,
                        mist_flag = 64, areaportal_flag = 0x8000, player_clip_flag = 0x10000,
                        monster_clip_flag = 0x20000, current_flags = 0xFC0000, origin_flag = 0x1000000,
                        ladder_flag = 0x20000000;
constexpr std::uint32_t slick_flag = 2, sky_flag = 4, hint_flags = 0x100 | 0x200;

}  // namespace

TextureReader::Kind TextureReader::guess(std::string_view folder, std::string_view name) {
  if (matches(name, "*fog*") || matches(folder, "fog*")) return Kind::fog;
  if (matches(name,
              "*wall* *rock* *stone* *floor* *brick* *tile* *trim* *pipe* *metal* *glass* *grate* *stain* "
              "*crack* *tank* *sign* *pad* *frame* *base*"))
    return matches(name, "*nonsolid*") ? Kind::effect : Kind::solid;
  if (matches(name, "*lava* *magma*")) return Kind::lava;
  if (matches(name, "*slime* *acid* *nukage* sewer1")) return Kind::slime;
  if (matches(name, "*water* bluwter* *liquid*") || matches(folder, "*liquid* water")) return Kind::water;
  const bool is_effect = matches(name, "*flame* *flare* *smoke* *steam* *teleport* *nonsolid*") ||
                         (matches(folder, "*fx*") && matches(name, "*beam* *portal* *mist*"));
  return is_effect || matches(folder, "*decal*") ? Kind::effect : Kind::solid;
}

TextureReader::Meaning TextureReader::by_name(std::string_view texture) const {
  const std::string_view name = texture.substr(texture.rfind('/') + 1);
  const std::string_view folder =
      texture.substr(0, texture.size() - std::min(texture.size(), name.size() + 1));
  if (name == "origin") return {Kind::origin};
  if (matches(name,
              "hint* subtlehint *areaportal clusterportal antiportal lightgrid monsterclip clip_mon botclip* "
              "donotenter* nodrop nodrawnonsolid splitface contentempty boundingbox"))
    return {Kind::nothing};
  if (matches(name, "clip playerclip full_clip fullclip metalclip missileclip cliphull* clipbevel*"))
    return {Kind::clip};
  if (name.starts_with("sky")) return {Kind::sky};
  // Where a star cannot be in a file's name, a hash stands for it.
  if (name.find_first_of("*#!") == 0) {
    const std::string_view liquid = name.substr(1);
    return {liquid.starts_with("lava")    ? Kind::lava
            : liquid.starts_with("slime") ? Kind::slime
                                          : Kind::water};
  }
  if (textures_ == MapGame::Textures::named)
    return {name == "contentwater" ? Kind::water : matches(name, "skip null") ? Kind::filler : Kind::solid};

  if (matches(name, "skip trigger")) return {Kind::nothing};
  if (name == "nodraw") return {Kind::undrawn};
  if (name == "caulk") return {Kind::filler};
  if (folder == "common" && matches(name, "ladder*")) return {Kind::ladder};
  if (matches(folder, "*sky* *skies*") && matches(name, "*sky*")) return {Kind::sky};
  const Kind kind = guess(folder, name);
  return {kind, kind != Kind::solid};
}

TextureReader::Meaning TextureReader::meaning_of(const Paint& paint) {
  if (textures_ == MapGame::Textures::flagged) {
    if ((paint.surface & sky_flag) != 0) return {Kind::sky};
    if ((paint.surface & hint_flags) != 0 && (paint.contents & (solid_flag | player_clip_flag)) == 0)
      return {Kind::nothing};
    for (const auto& [flags, kind] : {std::pair{origin_flag, Kind::origin},
                                      {lava_flag, Kind::lava},
                                      {slime_flag, Kind::slime},
                                      {water_flag, Kind::water},
                                      {player_clip_flag, Kind::clip},
                                      {solid_flag | window_flag, Kind::solid},
                                      {mist_flag | monster_clip_flag | areaportal_flag, Kind::nothing}}) {
      if ((paint.contents & flags) != 0) return {kind};
    }
  }
  const auto known = by_name_.find(paint.texture);
  return known != by_name_.end() ? known->second : by_name_[paint.texture] = by_name(paint.texture);
}

void TextureReader::warn_of(std::span<const Paint> paints, int line) {
  for (const Paint& paint : paints) {
    const bool is_flagged = textures_ == MapGame::Textures::flagged;
    if ((is_flagged && (paint.contents & current_flags) != 0) || paint.texture.starts_with("!cur_"))
      warnings_.list(line, "the currents in these textures do not move players", paint.texture);
    if ((is_flagged && (paint.surface & slick_flag) != 0) || paint.texture == "common/slick")
      warnings_.list(line, "these slick textures have the usual friction", paint.texture);
  }
}

Substance TextureReader::substance_of(std::span<const Paint> paints, std::optional<int> line) {
  if (line) warn_of(paints, *line);
  Meaning chosen{Kind::nothing};
  std::string_view texture;
  bool has_hint = false, has_undrawn = false, has_solid = false, is_ladder = false;
  for (const Paint& paint : paints) {
    const Meaning meaning = meaning_of(paint);
    has_hint = has_hint || meaning.kind == Kind::nothing;
    has_undrawn = has_undrawn || meaning.kind == Kind::undrawn;
    has_solid = has_solid || meaning.kind == Kind::solid;
    is_ladder = is_ladder || meaning.kind == Kind::ladder ||
                (textures_ == MapGame::Textures::flagged && (paint.contents & ladder_flag) != 0);
    if (meaning.kind <= chosen.kind) continue;
    chosen = meaning;
    texture = paint.texture;
  }
  // Beside an ordinary texture, one that is merely named like a liquid is more often paint on a wall.
  if (has_solid && chosen.kind >= Kind::water && chosen.is_guess && !matches(texture, "*liquid*")) {
    if (line)
      warnings_.list(
          *line,
          "these textures are solid where their brushes have ordinary faces too, though they may be liquids",
          texture);
    return {Material::solid, is_ladder};
  }
  if (chosen.kind == Kind::filler && has_hint) chosen.kind = Kind::nothing;
  if (chosen.kind == Kind::ladder && has_solid) chosen.kind = Kind::solid;

  if (line && chosen.is_guess) {
    warnings_.list(*line,
                   chosen.kind >= Kind::water
                       ? "these textures are taken for liquids, by their names alone"
                       : "these textures are taken to be passable, by their names alone",
                   texture);
  } else if (line && chosen.kind == Kind::solid && has_undrawn && textures_ == MapGame::Textures::scripted) {
    warnings_.list(*line,
                   "shaders are not read, so these textures are solid, though they may be mere decoration",
                   texture);
  }

  switch (chosen.kind) {
    case Kind::filler:
    case Kind::solid: return {Material::solid, is_ladder};
    case Kind::sky: return {Material::sky, is_ladder};
    case Kind::clip:
    case Kind::ladder: return {Material::clip, is_ladder};
    case Kind::water: return {Material::water, is_ladder};
    case Kind::slime: return {Material::slime, is_ladder};
    case Kind::lava: return {Material::lava, is_ladder};
    default: return {std::nullopt, is_ladder, chosen.kind == Kind::origin};
  }
}

}  // namespace tb::world
