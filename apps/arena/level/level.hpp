#pragma once

#include <memory>
#include <tickback/blitz.hpp>
#include <tickback/datagram.hpp>
#include <tickback/map.hpp>
#include <tickback/moving_world.hpp>
#include <tickback/occluders.hpp>
#include <tickback/quake.hpp>
#include <tickback/settings.hpp>
#include <tickback/shared_movers.hpp>
#include <tickback/view.hpp>
#include <tickback/wad.hpp>

#include "arena/level/items.hpp"
#include "arena/level/map_file.hpp"

namespace arena {

class NavGraph;

enum class Mode : std::uint8_t {
  deathmatch,
  practice,  ///< No outside force: shots register, but neither hurt nor push.
};

enum class Movement : std::uint8_t { quake, doom, blitz };

enum class Extrapolator : std::uint8_t {
  physics,   ///< With gravity, and stopped by the world.
  straight,  ///< For comparison.
};

/// The game's settings. Those that a map starts with travel with it; `Arena::apply` changes them later.
struct Rules {
  Mode mode = Mode::deathmatch;
  Movement movement = Movement::quake;
  tb::quake::Settings physics{};
  tb::doom::Settings doom{};
  float ice_move_factor = 0;  ///< 0 leaves it to the map.
  tb::blitz::Settings blitz{};
  Extrapolator extrapolator = Extrapolator::physics;
  bool dead_may_shoot = false;
  int max_cover_ms = 0;  ///< A hit is refused if its victim has been behind cover for longer. 0 is no limit.
  bool teams = false;
  bool friendly_fire = false;
  int frag_limit = 0;       ///< Of a player, or of a team. 0 is none.
  float time_limit = 0;     ///< Minutes. 0 is none.
  float intermission = 10;  ///< Seconds.
  bool killcams = true;
  bool cull_hidden = false;
  bool spectators_see_all = false;  ///< Even with `cull_hidden`.
  float interest_radius = 0;        ///< 0 is unlimited.

  [[nodiscard]] Tuning tuning() const;
  [[nodiscard]] tb::doom::Settings doom_settings() const;

  void add_to(tb::Settings& settings);
  [[nodiscard]] static bool waits_for_next_map(std::string_view setting);
  /// Whether a level's blob leaves the setting out. A client refuses a blob with a name that it does not
  /// know, so every new setting that only the server reads must be listed here.
  [[nodiscard]] static bool stays_on_server(std::string_view setting);
};

/// The names of the settings in which two sets of rules differ.
[[nodiscard]] std::vector<std::string> differences(const Rules& one, const Rules& other);

/// Reads the text of a `.map`, a binary glTF, or the first level of a WAD. Only the last has sectors.
[[nodiscard]] tb::Result<tb::WadLevel> parse_any_map(std::string_view bytes, std::string_view name);

/// Fails if the map is too large for the grid on which the arena sends positions.
[[nodiscard]] tb::Result<> check_extent(const tb::Map& map);
[[nodiscard]] bool has_ladders(const tb::Map& map);

/// Makes the blob that a server gives its clients. Fails if the map is bad or has no spawn.
[[nodiscard]] tb::Result<std::vector<std::uint8_t>> pack_level(Rules rules, std::string_view map_text,
                                                               std::string_view map_name);

enum class Navigation : std::uint8_t { without, with };

struct Level {
  std::string name;  ///< Such as "foundry" or "MAP01".
  Rules rules;
  tb::Map map;
  /// No server starts a level without one, but an old demo may hold such a level.
  bool has_usable_spawn = true;
  ItemSites items;
  std::shared_ptr<const tb::Sectors> sectors;  ///< Of a WAD.
  tb::MovingMap moving;
  std::shared_ptr<const NavGraph> navigation;  ///< Null unless it was asked for.
  std::optional<tb::Occluders> occluders;      ///< Of a level that was prepared with `cull_hidden`.
  MapFile file;        ///< Where it came from. Of one that was unpacked, only the name is known.
  std::string source;  ///< As `read_map` gave it.

  [[nodiscard]] bool is_from(const MapFile& other) const;
  /// Ammunition is endless in `Mode::practice`, and on a map that has none to pick up.
  [[nodiscard]] bool limits_ammunition() const {
    return rules.mode == Mode::deathmatch && items.has_ammunition();
  }
  [[nodiscard]] bool is_below(tb::Vec3 point) const { return point.z < map.world.bounds().min.z - 512; }
};

/// The world as a view, a step or the server has it, which it lasts as long as. In `Mode::practice`, doors
/// and lifts go by the clock.
[[nodiscard]] tb::MovingWorld world_in(const tb::View& view, const Level& level);
[[nodiscard]] tb::MovingWorld world_in(tb::Step& step, const Level& level);
[[nodiscard]] tb::MovingWorld world_in(tb::Server& server, const Level& level);
/// The world of a view, which goes on to last as long as `runs`.
[[nodiscard]] tb::MovingWorld copy_world_in(const tb::View& view, const Level& level,
                                            std::vector<tb::MoverRun>& runs);

/// A level and its blob, from one parse of the map. The parts of the map that could not be loaded are in
/// `level->map.warnings`.
struct PreparedLevel {
  std::vector<std::uint8_t> blob;
  std::shared_ptr<const Level> level;
};

/// Fails as `pack_level` does. Any thread may call these.
[[nodiscard]] tb::Result<PreparedLevel> prepare_level(const Rules& rules, std::string_view map_text,
                                                      std::string_view map_name, Navigation navigation);
[[nodiscard]] tb::Result<PreparedLevel> prepare_level(const Rules& rules, const MapFile& file,
                                                      Navigation navigation);

/// The same map with other rules.
[[nodiscard]] tb::Result<PreparedLevel> prepare_again(const Rules& rules, const Level& level,
                                                      Navigation navigation);

/// Unpacks levels, and keeps the last, so that all the bots of a process share one copy.
class LevelCache {
 public:
  using Navigation = arena::Navigation;

  explicit LevelCache(Navigation navigation) : navigation_(navigation) {}

  [[nodiscard]] tb::Result<std::shared_ptr<const Level>> unpack(tb::Bytes blob);
  /// Makes unpacking that blob free, and gives a server the rules that the blob leaves out. Prepare the level
  /// with this cache's `navigation`.
  void keep(const PreparedLevel& prepared) {
    blob_ = prepared.blob;
    level_ = prepared.level;
  }
  [[nodiscard]] Navigation navigation() const { return navigation_; }

 private:
  Navigation navigation_;
  std::vector<std::uint8_t> blob_;
  std::shared_ptr<const Level> level_;
};

}  // namespace arena
