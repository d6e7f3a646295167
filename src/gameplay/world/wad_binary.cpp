// The Doom and Hexen formats, which differ only in their lines and things.

#include <string>

#include "gameplay/world/wad_plan.hpp"

namespace tb::wad {
namespace {

Index side_in(Fields fields, std::size_t at) { return fields.u16(at) == 0xFFFF ? none : fields.u16(at); }

Plan::Arguments arguments_in(Fields fields, std::size_t at) {
  return {fields.u8(at), fields.u8(at + 1), fields.u8(at + 2), fields.u8(at + 3), fields.u8(at + 4)};
}

Plan::Vertex vertex_of(Fields fields) { return {fields.coordinate(0), fields.coordinate(2)}; }
Index sidedef_of(Fields fields) { return fields.u16(28); }

Plan::Sector sector_of(Fields fields) {
  return {.floor = fields.coordinate(0),
          .ceiling = fields.coordinate(2),
          .sky_floor = is_sky(fields.name(4)),
          .sky_ceiling = is_sky(fields.name(12)),
          .special = fields.u16(22),
          .tags = {fields.u16(24)}};
}

Plan::Line doom_line(Fields fields) {
  // An old editor set all the unused flags, and one of them is kept free to show it.
  constexpr unsigned impassable = 1, reserved = 0x800, blocks_players = 0x2000;
  const unsigned flags = fields.u16(4);
  const bool blocks = (flags & impassable) != 0 || (flags & (blocks_players | reserved)) == blocks_players;
  return {fields.u16(0),
          fields.u16(2),
          side_in(fields, 10),
          side_in(fields, 12),
          blocks ? Blocks::players : Blocks::nothing,
          fields.u16(6),
          {fields.u16(8)}};
}

Plan::Line hexen_line(Fields fields) {
  constexpr unsigned blocks_players = 1 | 0x4000, blocks_everything = 0x8000, repeats = 0x200;
  constexpr unsigned cross = 0, use = 1, bump = 4, use_through = 6;
  const unsigned flags = fields.u16(4);
  const unsigned activation = flags >> 10 & 7;
  const Blocks blocks = (flags & blocks_everything) != 0 ? Blocks::everything
                        : (flags & blocks_players) != 0  ? Blocks::players
                                                         : Blocks::nothing;
  Plan::Line line{fields.u16(0), fields.u16(2), side_in(fields, 12),    side_in(fields, 14),
                  blocks,        fields.u8(6),  arguments_in(fields, 7)};
  line.on_cross = activation == cross;
  line.on_use = activation == use || activation == bump || activation == use_through;
  line.repeats = (flags & repeats) != 0;
  // A tag too large for a byte goes on in the last argument, unless a flag gives that another use.
  if (line.special == sector_set_3d_floor && (line.arguments[1] & 8) == 0)
    line.arguments[0] += 256 * line.arguments[4];
  return line;
}

Plan::Thing doom_thing(Fields fields) {
  return {
      {fields.coordinate(0), fields.coordinate(2), 0}, fields.coordinate(4), fields.u16(6), fields.u16(8)};
}

Plan::Thing hexen_thing(Fields fields) {
  constexpr int in_deathmatch = 0x400;
  const int flags = fields.u16(12);
  return {{fields.coordinate(2), fields.coordinate(4), fields.coordinate(6)},
          fields.coordinate(8),
          fields.u16(10),
          (flags & skill_flags) | ((flags & in_deathmatch) != 0 ? 0 : not_in_deathmatch),
          fields.u16(0),
          arguments_in(fields, 15)};
}

class RecordReader {
 public:
  explicit RecordReader(const LevelLumps& lumps) : lumps_(lumps) {}

  template <class Record>
  std::vector<Record> read(Lump lump, std::size_t size, Record (*decode)(Fields)) {
    const std::optional<std::string_view> bytes = lumps_[lump];
    std::vector<Record> records;
    if (!outcome) return records;
    if (!bytes) {
      outcome = refuse(lump, "the lump is missing");
    } else if (bytes->size() % size != 0) {
      outcome = refuse(lump, "its " + std::to_string(bytes->size()) + " bytes are not whole records of " +
                                 std::to_string(size));
    } else if (bytes->size() / size > max_records) {
      outcome = refuse(lump, "it has more than " + std::to_string(max_records) + " records");
    } else {
      for (std::size_t at = 0; at < bytes->size(); at += size)
        records.push_back(decode({bytes->substr(at, size)}));
    }
    return records;
  }

  Result<> outcome;  ///< The first error.

 private:
  const LevelLumps& lumps_;
};

}  // namespace

Result<Plan> read_binary(const LevelLumps& lumps, Warnings& warnings) {
  const bool is_hexen = lumps[Lump::behavior].has_value();
  RecordReader reader(lumps);
  Plan plan;
  plan.things = reader.read(Lump::things, is_hexen ? 20 : 10, is_hexen ? hexen_thing : doom_thing);
  plan.lines = reader.read(Lump::linedefs, is_hexen ? 16 : 14, is_hexen ? hexen_line : doom_line);
  plan.sidedefs = reader.read(Lump::sidedefs, 30, sidedef_of);
  plan.vertices = reader.read(Lump::vertexes, 4, vertex_of);
  plan.sectors = reader.read(Lump::sectors, 26, sector_of);
  if (!reader.outcome) return fail(reader.outcome.error());
  if (is_hexen) check_hexen_sectors(plan, warnings);
  if (!is_hexen) translate_doom_specials(plan, warnings);
  return plan;
}

}  // namespace tb::wad
