// What the numbers of Doom's specials mean, and which of a sector's specials matter to a player.

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "gameplay/world/wad_plan.hpp"

namespace tb::wad {
namespace {

/// Crossing the line, using it, or using it to move the sector behind it. The last kind needs nobody.
enum class By : std::uint8_t { walk, press, hand, loading };

struct Translation {
  /// Doom's numbers for it: those that work once, and those that repeat. Zero fills the rest.
  std::array<int, 4> once, repeated;
  By by;
  Special special;
  Plan::Arguments arguments;
};

/// Stands for the line's tag among the arguments.
constexpr int its_tag = -1;
// Speeds are in eighths of a unit a tic, and waits in tics.
constexpr int slow_door = 16, slow_lift = 32, fast = 64, door_wait = 150, lift_wait = 105;
constexpr int solid_floor = 1, liquid_floor = 2;

/// Nobody carries keys, so locked doors open for all.
constexpr auto translations = std::to_array<Translation>({
    {{}, {1, 26, 27, 28}, By::hand, door_raise, {0, slow_door, door_wait}},
    {{}, {117}, By::hand, door_raise, {0, fast, door_wait}},
    {{4}, {90}, By::walk, door_raise, {its_tag, slow_door, door_wait}},
    {{108}, {105}, By::walk, door_raise, {its_tag, fast, door_wait}},
    {{29}, {63}, By::press, door_raise, {its_tag, slow_door, door_wait}},
    {{111}, {114}, By::press, door_raise, {its_tag, fast, door_wait}},
    {{31, 32, 33, 34}, {}, By::hand, door_open, {0, slow_door}},
    {{118}, {}, By::hand, door_open, {0, fast}},
    {{2}, {86}, By::walk, door_open, {its_tag, slow_door}},
    {{109}, {106}, By::walk, door_open, {its_tag, fast}},
    {{103}, {61}, By::press, door_open, {its_tag, slow_door}},
    {{112}, {115}, By::press, door_open, {its_tag, fast}},
    {{10}, {88}, By::walk, plat_down_wait_up_lip, {its_tag, slow_lift, lift_wait}},
    {{121}, {120}, By::walk, plat_down_wait_up_lip, {its_tag, fast, lift_wait}},
    {{21}, {62}, By::press, plat_down_wait_up_lip, {its_tag, slow_lift, lift_wait}},
    {{122}, {123}, By::press, plat_down_wait_up_lip, {its_tag, fast, lift_wait}},
    {{39}, {97}, By::walk, teleport, {0, its_tag}},
    {{174}, {195}, By::press, teleport, {0, its_tag}},
    {{207}, {208}, By::walk, teleport_no_fog, {0, 0, its_tag}},
    {{209}, {210}, By::press, teleport_no_fog, {0, 0, its_tag}},
    {{223}, {}, By::loading, sector_set_friction, {its_tag}},
    // ZDoom's slopes. The arguments say on which side of the line the floor and the ceiling slope.
    {{340}, {}, By::loading, plane_align, {1, 0}},
    {{341}, {}, By::loading, plane_align, {0, 1}},
    {{342}, {}, By::loading, plane_align, {1, 1}},
    {{343}, {}, By::loading, plane_align, {2, 0}},
    {{344}, {}, By::loading, plane_align, {0, 2}},
    {{345}, {}, By::loading, plane_align, {2, 2}},
    {{346}, {}, By::loading, plane_align, {2, 1}},
    {{347}, {}, By::loading, plane_align, {1, 2}},
    // The 3D floors of Legacy and EDGE.
    {{281, 289, 300, 306}, {400, 401, 402}, By::loading, sector_set_3d_floor, {its_tag, solid_floor}},
    {{301, 304, 403, 404}, {405, 406, 407, 408}, By::loading, sector_set_3d_floor, {its_tag, liquid_floor}},
});

void translate(Plan::Line& line, Warnings& warnings) {
  const int number = std::exchange(line.special, 0), tag = line.arguments[0];
  if (number == 0) return;
  for (const Translation& translation : translations) {
    line.repeats = std::ranges::count(translation.repeated, number) > 0;
    if (!line.repeats && std::ranges::count(translation.once, number) == 0) continue;
    // In Hexen, no tag would mean the sector behind the line.
    if (tag == 0 && translation.by != By::hand && translation.by != By::loading) return;
    line.special = translation.special;
    line.on_cross = translation.by == By::walk;
    line.on_use = !line.on_cross;
    std::ranges::replace_copy(translation.arguments, line.arguments.begin(), its_tag, tag);
    return;
  }
  warnings.list("LINEDEFS", unsupported_line_specials, number);
}

void warn_of_sector(int special, Warnings& warnings) {
  warnings.list("SECTORS",
                "sector specials that would hurt or move a player, or open or shut a door, do nothing",
                special);
}

}  // namespace

void translate_doom_specials(Plan& plan, Warnings& warnings) {
  constexpr int kind_bits = 31, damage_bits = 32 | 64, friction_bit = 256;
  constexpr std::array harmless{0, 1, 2, 3, 8, 9, 12, 13, 17};
  for (Plan::Line& line : plan.lines) translate(line, warnings);
  for (Plan::Sector& sector : plan.sectors) {
    sector.takes_friction = (sector.special & friction_bit) != 0;
    if ((sector.special & damage_bits) != 0 || std::ranges::count(harmless, sector.special & kind_bits) == 0)
      warn_of_sector(sector.special, warnings);
  }
}

void check_hexen_sectors(const Plan& plan, Warnings& warnings) {
  constexpr int kind_bits = 255, damage_bits = 256 | 512;
  constexpr std::array harmless{0, 1, 2, 3, 4, 65, 66, 67, 72, 73, 76, 77, 81, 87, 195, 197, 198, 199, 200};
  for (const Plan::Sector& sector : plan.sectors) {
    if ((sector.special & damage_bits) != 0 || std::ranges::count(harmless, sector.special & kind_bits) == 0)
      warn_of_sector(sector.special, warnings);
  }
}

}  // namespace tb::wad
