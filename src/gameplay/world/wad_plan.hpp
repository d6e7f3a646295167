#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <tickback/movers.hpp>
#include <vector>

#include "base/ascii.hpp"
#include "gameplay/world/sectors.hpp"
#include "gameplay/world/wad_file.hpp"
#include "gameplay/world/warnings.hpp"

// A level as its author drew it. The Doom, Hexen and UDMF formats are all read into this.

namespace tb::wad {

using world::Warnings;

/// Hexen's numbers for the line specials that are played, which UDMF shares. Doom's are translated to them.
enum Special : std::uint8_t {
  door_open = 11,
  door_raise = 12,
  door_locked_raise = 13,
  floor_lower_by_value = 20,
  floor_lower_to_lowest = 21,
  floor_raise_by_value = 23,
  plat_down_wait_up = 62,
  plat_down_by_value = 63,
  plat_up_wait_down = 64,
  plat_up_by_value = 65,
  teleport = 70,
  teleport_no_fog = 71,
  plane_copy = 118,
  line_set_identification = 121,
  teleport_no_stop = 154,
  sector_set_3d_floor = 160,
  plane_align = 181,
  generic_door = 202,
  generic_lift = 203,
  plat_down_wait_up_lip = 206,
  sector_set_friction = 219,
};

/// A floor or ceiling whose height is `base` at the origin, and rises by `x` and `y` for each unit along
/// those axes.
struct Slope {
  double x = 0, y = 0, base = 0;

  /// The plane ax + by + cz + d = 0. Nothing if it stands upright, or nearly so.
  [[nodiscard]] static std::optional<Slope> of_equation(double a, double b, double c, double d) {
    if (!(std::abs(a) + std::abs(b) < 1e4 * std::abs(c) && std::abs(d) < 1e9 * std::abs(c)))
      return std::nullopt;
    return Slope{-a / c, -b / c, -d / c};
  }
  [[nodiscard]] double height_at(double at_x, double at_y) const { return base + x * at_x + y * at_y; }
  [[nodiscard]] bool is_flat() const { return x == 0 && y == 0; }

  friend bool operator==(const Slope&, const Slope&) = default;
};

/// What a line stops, even if there is an opening in it.
enum class Blocks : std::uint8_t { nothing, players, everything };

struct Plan {
  using Arguments = std::array<int, 5>;

  struct Vertex {
    float x = 0, y = 0;
    std::optional<float> floor = {}, ceiling = {};  ///< They slope a sector of three sides.
  };

  struct Line {
    Index from = 0, to = 0;
    Index front = none, back = none;  ///< Sidedefs.
    Blocks blocks = Blocks::nothing;
    int special = 0;
    Arguments arguments = {};
    bool on_cross = false, on_use = false, repeats = false;  ///< How a player sets the special off.
  };

  struct Sector {
    float floor = 0, ceiling = 0;
    std::optional<Slope> floor_slope = {}, ceiling_slope = {};
    bool sky_floor = false, sky_ceiling = false;
    bool is_under_water = false;
    bool takes_friction = true;  ///< In Doom's format, only a sector that says so does.
    int special = 0;
    std::vector<int> tags = {};
  };

  struct Thing {
    Vec3 place;  ///< Its z is the height above the floor.
    float angle = 0;
    int type = 0;
    int flags = 0;  ///< As Doom has them.
    int id = 0;
    Arguments arguments = {};
  };

  std::vector<Vertex> vertices;
  std::vector<Index> sidedefs;  ///< The sector of each.
  std::vector<Line> lines;
  std::vector<Sector> sectors;
  std::vector<Thing> things;
};

// Bits of `Plan::Thing::flags`.
inline constexpr int skill_flags = 1 | 2 | 4, not_in_deathmatch = 32;

inline constexpr std::size_t max_records = 262'144;
inline constexpr std::string_view unsupported_line_specials = "unsupported line specials do nothing";

[[nodiscard]] inline bool is_sky(std::string_view texture) {
  return lower_case(texture.substr(0, 5)) == "f_sky";
}

/// No index in what these return has been checked.
[[nodiscard]] Result<Plan> read_binary(const LevelLumps& lumps, Warnings& warnings);
[[nodiscard]] Result<Plan> read_udmf(std::string_view text, Warnings& warnings);

/// Rewrites Doom's and Boom's specials, whose first argument is the tag, as Hexen's.
void translate_doom_specials(Plan& plan, Warnings& warnings);
/// Warns of the specials of Hexen and ZDoom that sectors have, unless they only change the light.
void check_hexen_sectors(const Plan& plan, Warnings& warnings);

}  // namespace tb::wad
