// The Universal Doom Map Format, version 1.1, with ZDoom's additions.

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/ascii.hpp"
#include "gameplay/world/map_lexer.hpp"
#include "gameplay/world/map_number.hpp"
#include "gameplay/world/names.hpp"
#include "gameplay/world/udmf_syntax.hpp"
#include "gameplay/world/wad_plan.hpp"

namespace tb::wad {
namespace {

std::optional<double> udmf_number(std::string_view text) {
  if (!text.starts_with("0x") && !text.starts_with("0X")) return world::to_number(text);
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data() + 2, text.data() + text.size(), value, 16);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional<double>(value)
                                                                  : std::nullopt;
}

/// The fields of one block. An odd value reads as if it were missing, and costs a warning.
class FieldReader {
 public:
  FieldReader(const UdmfBlock& block, Warnings& warnings) : block_(block), warnings_(warnings) {}

  [[nodiscard]] std::string_view text(std::string_view name) const {
    const auto found = std::find_if(block_.fields.rbegin(), block_.fields.rend(),
                                    [&](const UdmfBlock::Field& field) { return field.name == name; });
    return found == block_.fields.rend() ? std::string_view() : found->value;
  }

  [[nodiscard]] bool flag(std::string_view name) const { return lower_case(text(name)) == "true"; }

  [[nodiscard]] std::optional<double> number(std::string_view name, double limit = 0x1p31 - 1) const {
    const std::string_view value = text(name);
    if (value.empty()) return std::nullopt;
    const std::optional<double> number = udmf_number(value);
    if (number && std::abs(*number) <= limit) return number;
    warn(std::string(name) + " is not a number in its range, so " + world::quoted(value) + " is ignored");
    return std::nullopt;
  }

  [[nodiscard]] int whole(std::string_view name, int usual = 0) const {
    return static_cast<int>(number(name).value_or(usual));
  }
  [[nodiscard]] Index index(std::string_view name) const {
    return static_cast<Index>(std::max(whole(name, -1), -1));
  }

  /// In steps of 1/128, so that the difference of two is exact in a float.
  [[nodiscard]] std::optional<float> coordinate(std::string_view name) const {
    const std::optional<double> value = number(name, 32768);
    return value ? std::optional(static_cast<float>(std::round(*value * 128) / 128)) : std::nullopt;
  }

  [[nodiscard]] Plan::Arguments arguments() const {
    Plan::Arguments all{whole("arg0"), whole("arg1"), whole("arg2"), whole("arg3"), whole("arg4")};
    for (int& argument : all) argument = std::clamp(argument, -1'000'000, 1'000'000);
    return all;
  }

  /// Names each of these fields that has other than its `usual` value.
  void warn_of(std::string_view patterns, std::string_view usual) const {
    for (const UdmfBlock::Field& field : block_.fields) {
      if (!world::matches(field.name, patterns) || lower_case(field.value) == usual) continue;
      if (const std::optional<double> value = udmf_number(field.value); !value || value != udmf_number(usual))
        warnings_.list("TEXTMAP", "these fields are not played", world::quoted(field.name));
    }
  }

  void warn(std::string_view cause) const { warnings_.add("TEXTMAP:" + std::to_string(block_.line), cause); }

 private:
  const UdmfBlock& block_;
  Warnings& warnings_;
};

Plan::Vertex udmf_vertex(const FieldReader& fields) {
  // The lines that use a vertex with no place are left out.
  return {fields.coordinate("x").value_or(NAN), fields.coordinate("y").value_or(NAN),
          fields.coordinate("zfloor"), fields.coordinate("zceiling")};
}

Plan::Line udmf_line(const FieldReader& fields) {
  const Blocks blocks = fields.flag("blockeverything")                           ? Blocks::everything
                        : fields.flag("blocking") || fields.flag("blockplayers") ? Blocks::players
                                                                                 : Blocks::nothing;
  fields.warn_of("midtex3d jumpover blockhitscan blockprojectiles", "false");
  return {fields.index("v1"),
          fields.index("v2"),
          fields.index("sidefront"),
          fields.index("sideback"),
          blocks,
          fields.whole("special"),
          fields.arguments(),
          fields.flag("playercross") || fields.flag("anycross"),
          fields.flag("playeruse") || fields.flag("playerpush") || fields.flag("playeruseback"),
          fields.flag("repeatspecial")};
}

/// The plane is ax + by + cz + d = 0, and counts only if all four are given.
std::optional<Slope> udmf_slope(const FieldReader& fields, const std::string& prefix) {
  const auto part = [&](char letter) { return fields.number(prefix + letter); };
  const std::optional<double> a = part('a'), b = part('b'), c = part('c'), d = part('d');
  if (!a || !b || !c || !d) return std::nullopt;
  const std::optional<Slope> slope = Slope::of_equation(*a, *b, *c, *d);
  if (!slope) fields.warn("a sloped floor or ceiling that stands upright is flat");
  return slope;
}

Plan::Sector udmf_sector(const FieldReader& fields) {
  constexpr std::size_t most_tags = 64;
  Plan::Sector sector{.floor = fields.coordinate("heightfloor").value_or(0),
                      .ceiling = fields.coordinate("heightceiling").value_or(0),
                      .floor_slope = udmf_slope(fields, "floorplane_"),
                      .ceiling_slope = udmf_slope(fields, "ceilingplane_"),
                      .sky_floor = is_sky(fields.text("texturefloor")),
                      .sky_ceiling = is_sky(fields.text("textureceiling")),
                      .is_under_water = fields.flag("waterzone"),
                      .special = fields.whole("special"),
                      .tags = {fields.whole("id")}};
  world::MapLexer more_tags(fields.text("moreids"));
  while (const std::optional<int> tag = parse_decimal<int>(more_tags.next())) {
    if (sector.tags.size() < most_tags) sector.tags.push_back(*tag);
  }
  fields.warn_of("gravity", "1");
  fields.warn_of("damageamount frictionfactor movefactor friction portalfloor portalceiling", "0");
  return sector;
}

Plan::Thing udmf_thing(const FieldReader& fields) {
  const auto bit = [&](std::string_view name, int value) { return fields.flag(name) ? value : 0; };
  return {
      {fields.coordinate("x").value_or(0), fields.coordinate("y").value_or(0),
       fields.coordinate("height").value_or(0)},
      static_cast<float>(fields.whole("angle") % 360),
      fields.whole("type"),
      bit("skill2", 1) | bit("skill3", 2) | bit("skill4", 4) | (fields.flag("dm") ? 0 : not_in_deathmatch),
      fields.whole("id"),
      fields.arguments()};
}

}  // namespace

Result<Plan> read_udmf(std::string_view text, Warnings& warnings) {
  Plan plan;
  std::string name_space;
  const Result<> read = read_udmf_blocks(text, [&](const UdmfBlock& block) -> Result<> {
    const FieldReader fields(block, warnings);
    if (block.kind == "vertex") plan.vertices.push_back(udmf_vertex(fields));
    if (block.kind == "sidedef") plan.sidedefs.push_back(fields.index("sector"));
    if (block.kind == "linedef") plan.lines.push_back(udmf_line(fields));
    if (block.kind == "sector") plan.sectors.push_back(udmf_sector(fields));
    if (block.kind == "thing") plan.things.push_back(udmf_thing(fields));
    if (block.kind.empty() && !fields.text("namespace").empty())
      name_space = lower_case(fields.text("namespace"));
    if (std::max({plan.vertices.size(), plan.sidedefs.size() / 2, plan.lines.size(), plan.sectors.size(),
                  plan.things.size()}) <= max_records)
      return {};
    return refuse(Lump::textmap, "it has too many blocks of the kind " + world::quoted(block.kind));
  });
  if (!read) return fail(read.error());

  if (world::matches(name_space, "doom heretic strife zdoomtranslated")) {
    translate_doom_specials(plan, warnings);
    return plan;
  }
  if (!world::matches(name_space, "hexen zdoom zandronum vavoom eternity dsda"))
    warnings.add("TEXTMAP", "the namespace " + world::quoted(name_space) +
                                " is not known, so specials are read as ZDoom's");
  check_hexen_sectors(plan, warnings);
  return plan;
}

}  // namespace tb::wad
