#include "cli/move_command.hpp"

#include <array>
#include <charconv>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/match.hpp"
#include "files/table.hpp"
#include "files/text.hpp"

namespace cli {
namespace {

using tb::files::Column;
using tb::files::Row;

constexpr std::string_view input_name = "<stdin>";
constexpr int jump_button = 2;

enum Place : std::size_t { msec, pitch, yaw, forward, side, up, buttons };

constexpr std::array<Column, 7> columns{{{"msec", Column::Kind::real, 0, 10'000},
                                         {"pitch", Column::Kind::real, -1e6, 1e6},
                                         {"yaw", Column::Kind::real, -1e6, 1e6},
                                         {"forward", Column::Kind::real, -32768, 32768},
                                         {"side", Column::Kind::real, -32768, 32768},
                                         {"up", Column::Kind::real, -32768, 32768},
                                         {"buttons", Column::Kind::whole, 0, 255}}};

tb::quake::Command command_of(const Row& row) {
  const auto real = [&](Place place) { return static_cast<float>(row.values[place]); };
  const bool jump = (static_cast<int>(row.values[buttons]) & jump_button) != 0;
  return {{real(pitch), real(yaw)}, real(forward), real(side), real(up), jump};
}

void write_state(const tb::quake::Body& body, std::ostream& out) {
  for (const tb::Vec3 vector : {body.origin, body.velocity}) {
    for (const float value : {vector.x, vector.y, vector.z}) {
      // The shortest text that reads back as the same float. Adding zero turns -0 into 0.
      std::array<char, 32> text;
      const char* end = std::to_chars(text.data(), text.data() + text.size(), value + 0.F).ptr;
      out.write(text.data(), end - text.data()).put(',');
    }
  }
  out << (body.on_ground ? "1\n" : "0\n");
}

}  // namespace

tb::Result<> run_move(const tb::Map& map, std::optional<Start> start, const tb::quake::Settings& settings,
                      std::istream& commands, std::ostream& states) {
  if (!start && map.spawns.empty()) return tb::fail("the map has no spawn point; give --start=X,Y,Z");
  const tb::Result<std::string> text = tb::files::read_text(commands, input_name);
  if (!text) return tb::fail(text.error());
  const tb::Result<std::vector<Row>> rows = tb::files::parse_table(*text, input_name, columns);
  if (!rows) return tb::fail(rows.error());

  tb::quake::Body body;
  body.origin = start ? start->origin : map.spawns[0].origin;
  states << "x,y,z,vx,vy,vz,on_ground\n";
  for (const Row& row : *rows) {
    tb::quake::move(body, command_of(row), map.world, tb::from_seconds(row.values[msec] / 1000), settings);
    write_state(body, states);
  }
  if (!states.flush())
    return tb::fail("cannot write the states: the output is closed or full", tb::Error::Kind::system);
  return {};
}

tb::Result<> move(const MoveOptions& options) {
  std::optional<Start> start;
  if (const std::vector<float>& given = options.start; !given.empty()) {
    start = {{given.at(0), given.at(1), given.at(2)}, given.size() > 3 ? given[3] : 0};
  }
  MatchSettings settings;
  return settings.apply(options.match)
      .and_then([&] { return MapText::read(options.match.map); })
      .and_then(&MapText::parse)
      .and_then([&](const tb::Map& map) {
        return run_move(map, start, settings.rules.physics, std::cin, std::cout);
      });
}

}  // namespace cli
