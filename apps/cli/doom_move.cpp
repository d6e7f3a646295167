#include "cli/doom_move.hpp"

#include <array>
#include <charconv>
#include <istream>
#include <ostream>

#include "files/table.hpp"
#include "files/text.hpp"

namespace cli {
namespace {

namespace doom = tb::doom;
using tb::files::Column;
using tb::files::Row;

constexpr std::string_view input_name = "<stdin>";
constexpr int jump_button = 2, crouch_button = 4, turn_180_button = 8;

enum Place : std::size_t { forward, side, yaw_delta, buttons };

constexpr std::array<Column, 4> columns{{{"forward", Column::Kind::real, -128, 128},
                                         {"side", Column::Kind::real, -128, 128},
                                         {"yaw_delta", Column::Kind::whole, -65536, 65536},
                                         {"buttons", Column::Kind::whole, 0, 255}}};

doom::Command command_of(const Row& row) {
  const auto held = static_cast<int>(row.values[buttons]);
  return {.forward = static_cast<int>(row.values[forward] * 256),
          .side = static_cast<int>(row.values[side] * 256),
          .yaw_delta = static_cast<int>(row.values[yaw_delta]),
          .jump = (held & jump_button) != 0,
          .crouch = (held & crouch_button) != 0,
          .turn_180 = (held & turn_180_button) != 0};
}

void write_number(float value, char after, std::ostream& out) {
  // The shortest text that reads back as the same float. Adding zero turns -0 into 0.
  std::array<char, 32> text;
  const char* end = std::to_chars(text.data(), text.data() + text.size(), value + 0.F).ptr;
  out.write(text.data(), end - text.data()).put(after);
}

void write_states(const doom::Terrain& terrain, Start start, const doom::Model& model,
                  const std::vector<Row>& rows, std::ostream& states) {
  doom::Body body = doom::standing_at(start.origin, start.yaw, model.settings);
  const doom::Room room = terrain.room({.feet = body.origin, .reach = tb::Brush::max_coordinate});
  const bool is_over_void = room.floor <= body.origin.z - tb::Brush::max_coordinate;
  if (!is_over_void && doom::fits(body, terrain, model.settings)) body.origin.z = room.floor;

  states << "x,y,z,yaw_degrees\n";
  for (const Row& row : rows) {
    model.move(body, command_of(row), terrain, tb::TickRate{doom::tics_a_second}.time_of(tb::Tick{1}));
    for (const float value : {body.origin.x, body.origin.y, body.origin.z}) write_number(value, ',', states);
    write_number(static_cast<float>(body.yaw) * (360.F / doom::full_turn), '\n', states);
  }
}

}  // namespace

tb::Result<> run_doom_move(const tb::Map& map, const tb::Sectors* sectors, std::optional<Start> start,
                           const doom::Settings& settings, std::istream& commands, std::ostream& states) {
  if (!start && map.spawns.empty()) return tb::fail("the map has no spawn point; give --start=X,Y,Z");
  const tb::Result<std::string> text = tb::files::read_text(commands, input_name);
  if (!text) return tb::fail(text.error());
  const tb::Result<std::vector<Row>> rows = tb::files::parse_table(*text, input_name, columns);
  if (!rows) return tb::fail(rows.error());

  if (!start)
    start = {map.spawns[0].origin + tb::Vec3{0, 0, tb::quake::standing_box.min.z}, map.spawns[0].yaw};
  if (sectors != nullptr) {
    write_states(tb::SectorTerrain(*sectors), *start, doom::Model(settings), *rows, states);
  } else {
    write_states(doom::SweptTerrain(map.world), *start, doom::Model(settings), *rows, states);
  }
  if (states.flush()) return {};
  return tb::fail("cannot write the states: the output is closed or full", tb::Error::Kind::system);
}

}  // namespace cli
