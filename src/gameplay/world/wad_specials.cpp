#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "gameplay/world/bounds.hpp"
#include "gameplay/world/wad_parts.hpp"

namespace tb::wad {
namespace {

constexpr float tics_a_second = doom::tics_a_second;

/// What a line does to the sectors that it names.
struct Motion {
  enum class Goal : std::uint8_t {
    door_open,      ///< The ceiling rises to 4 below the lowest one beside it.
    lowest_floor,   ///< The floor sinks to `amount` above the lowest one beside it.
    highest_floor,  ///< The floor rises to the highest one beside it.
    floor_by,       ///< The floor rises by `amount`.
  };

  Goal goal;
  int wait = for_ever;  ///< In tics, before it returns.
  int amount = 0;

  static constexpr int for_ever = -1;
};

/// The first argument of each is the tag, and the second the speed. Nobody carries keys, so locks are
/// ignored.
std::optional<Motion> motion_of(const Plan::Line& line) {
  using Goal = Motion::Goal;
  constexpr int usual_lip = 8;
  const auto [tag, speed, third, fourth, fifth] = line.arguments;
  const auto octics = [](int eighths) { return eighths * doom::tics_a_second / 8; };
  switch (line.special) {
    case door_open: return Motion{Goal::door_open};
    case door_raise:
    case door_locked_raise: return Motion{Goal::door_open, third > 0 ? third : Motion::for_ever};
    case generic_door:
      if ((third & 63) > 1) return std::nullopt;
      return Motion{Goal::door_open, (third & 63) == 0 ? octics(fourth) : Motion::for_ever};
    case plat_down_wait_up: return Motion{Goal::lowest_floor, third, usual_lip};
    case plat_down_wait_up_lip: return Motion{Goal::lowest_floor, third, fourth};
    case plat_down_by_value: return Motion{Goal::floor_by, third, -8 * fourth};
    case plat_up_by_value: return Motion{Goal::floor_by, third, 8 * fourth};
    case plat_up_wait_down: return Motion{Goal::highest_floor, third};
    case generic_lift:
      if (fourth > 1) return std::nullopt;
      return fourth == 1 ? Motion{Goal::lowest_floor, octics(third)}
                         : Motion{Goal::floor_by, octics(third), 8 * fifth};
    case floor_lower_to_lowest: return Motion{Goal::lowest_floor};
    case floor_lower_by_value: return Motion{Goal::floor_by, Motion::for_ever, -third};
    case floor_raise_by_value: return Motion{Goal::floor_by, Motion::for_ever, third};
    default: return std::nullopt;
  }
}

bool acts_on_loading(int special) {
  return special == plane_align || special == plane_copy || special == sector_set_3d_floor ||
         special == sector_set_friction || special == line_set_identification;
}

/// Boom's rule, in its 16.16 fixed point: the longer the control line, the more slippery the floor.
doom::Surface surface_of(int length) {
  const int friction = std::min(65536, 7864 * length / 128 + 53249);
  const int move_factor =
      friction >= 59392 ? (65682 - friction) * 4 / 17 + 568 : std::max(32, (friction - 56116) * 10 / 128);
  return {static_cast<float>(friction) / 65536, static_cast<float>(move_factor) / 65536};
}

void add_friction(Site& site) {
  std::map<int, doom::Surface> by_tag;
  for (std::size_t i = 0; i < site.plan.lines.size(); ++i) {
    if (site.plan.lines[i].special != sector_set_friction) continue;
    const Line& line = site.sectors.lines[i];
    const Plan::Arguments& arguments = site.plan.lines[i].arguments;
    const auto length = static_cast<int>(world::length({line.dx, line.dy, 0}));
    by_tag[arguments[0]] = surface_of(arguments[1] > 0 ? std::min(arguments[1], 255) : length);
  }
  for (std::size_t i = 0; i < site.plan.sectors.size(); ++i) {
    for (const int tag : site.plan.sectors[i].tags) {
      const auto found = by_tag.find(tag);
      if (found == by_tag.end() || !site.plan.sectors[i].takes_friction) continue;
      site.sectors.sectors[i].surface = found->second;
      site.sectors.sectors[i].has_friction = site.sectors.has_friction = true;
    }
  }
}

tl::unexpected<Error> too_many_triggers() {
  return refuse(Lump::linedefs, "more than " + std::to_string(Trigger::max_count) + " lines are triggers");
}

class MoverMaker {
 public:
  MoverMaker(Site& site, Map& map, Warnings& warnings)
      : site_(site), map_(map), warnings_(warnings), beside_(site.sectors.sectors.size()) {
    for (const Line& line : site.sectors.lines) {
      if (line.back == none || line.back == line.front) continue;
      note_neighbour(line.front, site.sectors.sectors[line.back]);
      note_neighbour(line.back, site.sectors.sectors[line.front]);
    }
  }

  Result<> add(std::size_t line, const Motion& motion) {
    const Plan::Line& source = site_.plan.lines[line];
    const Index& back = site_.sectors.lines[line].back;
    // With this flag, a generic door's tag is that of a light.
    const bool is_behind =
        source.arguments[0] == 0 || (source.special == generic_door && (source.arguments[2] & 128) != 0);
    const std::span<const Index> targets =
        is_behind ? std::span(&back, back == none ? 0 : 1) : site_.with_tag(source.arguments[0]);
    if (targets.size() > Mover::max_count) return too_many();
    Trigger trigger;
    for (const Index sector : targets) {
      const MoverId mover = mover_of(sector, motion, source.arguments[1]);
      if (mover != no_mover) trigger.movers.push_back(mover);
    }
    if (map_.movers.size() > Mover::max_count) return too_many();
    return trigger.movers.empty() ? Result<>() : add_triggers(site_, line, std::move(trigger), map_);
  }

 private:
  struct Neighbours {
    float lowest_floor = world::infinity, highest_floor = -world::infinity, lowest_ceiling = world::infinity;
  };

  static tl::unexpected<Error> too_many() {
    return refuse(Lump::sectors,
                  "there are more than " + std::to_string(Mover::max_count) + " doors and lifts");
  }

  void note_neighbour(Index sector, const Sector& neighbour) {
    Neighbours& all = beside_[sector];
    all = {std::min(all.lowest_floor, neighbour.floor), std::max(all.highest_floor, neighbour.floor),
           std::min(all.lowest_ceiling, neighbour.ceiling)};
  }

  /// Upwards. It is zero, or not finite, if there is nowhere to go.
  [[nodiscard]] float travel_of(Index index, const Motion& motion) const {
    constexpr int farthest = 16384;
    const Sector& sector = site_.sectors.sectors[index];
    const auto amount = static_cast<float>(std::clamp(motion.amount, -farthest, farthest));
    switch (motion.goal) {
      case Motion::Goal::door_open: return std::max(0.F, beside_[index].lowest_ceiling - 4 - sector.ceiling);
      case Motion::Goal::lowest_floor:
        return std::min(0.F, beside_[index].lowest_floor + amount - sector.floor);
      case Motion::Goal::highest_floor: return std::max(0.F, beside_[index].highest_floor - sector.floor);
      default: return amount;
    }
  }

  /// The first line to name a sector sets its speed, which is in eighths of a unit a tic.
  MoverId mover_of(Index index, const Motion& motion, int speed) {
    const float travel = travel_of(index, motion);
    if (travel == 0 || !std::isfinite(travel)) return no_mover;
    Sector& sector = site_.sectors.sectors[index];
    MoverId& id = motion.goal == Motion::Goal::door_open ? sector.door : sector.lift;
    if (id == no_mover) {
      id = static_cast<MoverId>(map_.movers.size());
      Mover& mover = map_.movers.emplace_back();
      mover.speed = static_cast<float>(std::max(speed, 1)) / 8 * tics_a_second;
      mover.travel.z = travel;
      mover.wait = static_cast<float>(motion.wait < 0 ? 150 : motion.wait) / tics_a_second;
    }
    if (map_.movers[id].travel.z != travel) {
      warnings_.list("SECTORS", "lines move these sectors in more than one way, and only the first is played",
                     static_cast<int>(index));
      return no_mover;
    }
    // A door that any line opens for good may have no way to be opened again.
    if (motion.wait < 0) map_.movers[id].stays = true;
    return id;
  }

  Site& site_;
  Map& map_;
  Warnings& warnings_;
  std::vector<Neighbours> beside_;
};

}  // namespace

Result<> add_triggers(const Site& site, std::size_t line, Trigger trigger, Map& map) {
  const Line& place = site.sectors.lines[line];
  const Plan::Line& source = site.plan.lines[line];
  trigger.line = {{place.x, place.y, 0}, {place.x + place.dx, place.y + place.dy, 0}};
  trigger.once = !source.repeats;
  for (const auto& [applies, cause] :
       {std::pair{source.on_cross, Trigger::Cause::cross}, {source.on_use, Trigger::Cause::use}}) {
    trigger.cause = cause;
    if (applies && !place.is_point()) map.triggers.push_back(trigger);
  }
  return map.triggers.size() <= Trigger::max_count ? Result<>() : too_many_triggers();
}

Result<> add_specials(Site& site, Map& map, Warnings& warnings) {
  add_friction(site);
  MoverMaker maker(site, map, warnings);
  std::size_t moving_lines = 0;
  for (std::size_t i = 0; i < site.plan.lines.size(); ++i) {
    const Plan::Line& line = site.plan.lines[i];
    constexpr int railing = 2, midtex_3d = 32;
    if (line.special == line_set_identification && (line.arguments[1] & (railing | midtex_3d)) != 0)
      warnings.add("LINEDEFS", "railings, and middle textures that can be stood on, are not played");
    if (line.special == 0 || acts_on_loading(line.special) || site.sectors.lines[i].is_point()) continue;
    const std::optional<Motion> motion = motion_of(line);
    if (!motion && !is_teleporter(line)) {
      warnings.list("LINEDEFS", unsupported_line_specials, line.special);
    } else if (!line.on_cross && !line.on_use) {
      warnings.list("LINEDEFS", "these specials do nothing where only a shot or a monster sets them off",
                    line.special);
    } else if (motion) {
      if (++moving_lines > Trigger::max_count) return too_many_triggers();
      if (Result<> added = maker.add(i, *motion); !added) return added;
    }
  }
  return {};
}

}  // namespace tb::wad
