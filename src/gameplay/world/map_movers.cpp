#include "gameplay/world/map_movers.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/ascii.hpp"
#include "gameplay/world/bounds.hpp"
#include "gameplay/world/names.hpp"
#include "gameplay/world/trigger_entities.hpp"

namespace tb::world {
namespace {

/// Bounds the work of following targets, which can otherwise grow with the square of the entities.
constexpr std::size_t max_links = 262'144;

/// Demos name movers by number. So these are numbered first, and each keeps its number even if it is not
/// played.
constexpr std::string_view first_numbered = "func_door func_plat func_button func_train func_rotating";

class MoverBuilder {
 public:
  MoverBuilder(Map& map, std::span<const Role> roles, KeyReader& keys)
      : map_(map), roles_(roles), keys_(keys) {}

  Result<> build() {
    for (const MapEntity& entity : map_.entities) {
      const std::string_view name = KeyReader::text(entity, "targetname");
      if (!name.empty() && !entity.is_left_out) named_.emplace(lower_case(name), &entity);
    }
    for (const MapEntity& entity : map_.entities) {
      if (matches(entity.classname, first_numbered)) add_mover(entity);
    }
    for (const MapEntity& entity : map_.entities) {
      if (is_played_as(entity, Role::mover) && !ids_.contains(&entity)) add_mover(entity);
    }
    link_doors();
    for (const MapEntity& entity : map_.entities) {
      if (outcome_ && ids_.contains(&entity)) add_own_trigger(entity);
      if (outcome_ && is_played_as(entity, Role::trigger)) add_volume_triggers(entity);
      if (!entity.is_left_out) warn_of_ignored_keys(entity);
    }
    warn_of_idle_movers();
    return outcome_;
  }

 private:
  /// What an entity's mover takes part in.
  struct Part {
    const MapEntity* entity;
    Bounds drawn;                ///< As the file has it.
    std::vector<MoverId> group;  ///< Itself, and the doors that open with it.
    bool is_started = false;     ///< By some trigger.
  };

  /// What a trigger sets off, through relays and movers.
  struct Chain {
    std::set<MoverId> shuttles;
    std::vector<const MapEntity*> targets;  ///< Those of a class `target_*`, which may act on the player.
  };

  [[nodiscard]] bool is_played_as(const MapEntity& entity, Role role) const {
    return !entity.is_left_out && roles_[static_cast<std::size_t>(&entity - map_.entities.data())] == role;
  }

  void refuse(const MapEntity& entity, std::string_view cause) {
    if (outcome_) outcome_ = fail(located(keys_.warnings.file_name(), entity.line, cause));
  }

  void add_mover(const MapEntity& entity) {
    if (!outcome_ || entity.brushes.empty()) return;
    if (map_.movers.size() == Mover::max_count) return refuse(entity, "the map has over 1024 movers");
    const auto id = static_cast<MoverId>(map_.movers.size());
    parts_.push_back({&entity, bounds_of(entity.brushes), {id}});
    if (!is_played_as(entity, Role::mover)) {
      FileWarnings unheard({});
      KeyReader quiet(keys_.game, unheard);
      map_.movers.emplace_back(mover_of(entity, named_, quiet)).brushes.clear();
      return;
    }
    map_.movers.push_back(mover_of(entity, named_, keys_));
    ids_[&entity] = id;
    if (entity.classname == "func_door" && !keys_.flag(entity, keys_.game.flags.door_unlinked))
      linkable_.push_back(id);
  }

  [[nodiscard]] bool are_linked(const Part& one, const Part& other) const {
    if (keys_.game.flags.door_unlinked != 0) return overlap(one.drawn, other.drawn);
    const std::string_view team = KeyReader::text(*one.entity, "team");
    return !team.empty() && team == KeyReader::text(*other.entity, "team");
  }

  void link_doors() {
    std::vector<MoverId> left = linkable_;
    while (!left.empty()) {
      std::vector<MoverId> group{left.front()};
      left.erase(left.begin());
      for (std::size_t i = 0; i < group.size(); ++i) {
        const auto is_apart = [&](MoverId id) { return !are_linked(parts_[id], parts_[group[i]]); };
        const auto linked = std::stable_partition(left.begin(), left.end(), is_apart);
        group.insert(group.end(), linked, left.end());
        left.erase(linked, left.end());
      }
      for (const MoverId id : group) parts_[id].group = group;
    }
  }

  void add(const MapEntity& entity, const Trigger& trigger) {
    if (trigger.effect == Trigger::Effect::start && trigger.movers.empty()) return;
    if (map_.triggers.size() == Trigger::max_count) return refuse(entity, "the map has over 4096 triggers");
    for (const MoverId id : trigger.movers) parts_[id].is_started = true;
    map_.triggers.push_back(trigger);
  }

  /// The trigger that comes with a door, a plat or a button.
  void add_own_trigger(const MapEntity& entity) {
    const MoverId id = ids_.at(&entity);
    const Part& part = parts_[id];
    const auto is_targeted = [&](MoverId door) {
      return !KeyReader::text(*parts_[door].entity, "targetname").empty();
    };
    Trigger trigger;
    if (entity.classname == "func_button") {
      trigger.volume = grown(part.drawn, {1, 1, 1});
      trigger.once = map_.movers[id].stays;
    } else if (entity.classname == "func_plat") {
      // The rim sets nothing off, so that a player can get right on before it leaves.
      const Vec3 size = part.drawn.max - part.drawn.min;
      const Vec3 rim{std::min(25.F, size.x / 2 - 1), std::min(25.F, size.y / 2 - 1), -8};
      trigger.cause = Trigger::Cause::ride;
      trigger.volume = grown(merged(part.drawn, bounds_of(map_.movers[id].brushes)), -rim);
      trigger.holds = true;
    } else if (entity.classname == "func_door" && part.group.front() == id &&
               std::ranges::none_of(part.group, is_targeted)) {
      trigger.volume = part.drawn;
      for (const MoverId other : part.group) trigger.volume = merged(trigger.volume, parts_[other].drawn);
      trigger.volume = grown(trigger.volume, {60, 60, 8});
      trigger.holds = true;
    } else {
      return;
    }
    add_chain(entity, trigger);
  }

  void add_volume_triggers(const MapEntity& entity) {
    Bounds volume = bounds_of(entity.brushes);
    if (entity.classname == "misc_teleporter") {
      const std::optional<Vec3> origin = keys_.vector(entity, "origin");
      if (origin) volume = shifted({{-8, -8, 8}, {8, 8, 24}}, *origin);
    }
    if (volume == no_bounds)
      return keys_.warnings.list(entity.line, "triggers with no volume are left out", entity.classname);
    if (const std::optional<Trigger> effect = effect_of(entity, volume, named_, map_.world, keys_))
      return add_shaped(entity, *effect);
    if (!matches(entity.classname, "trigger_once trigger_multiple")) return;
    Trigger trigger;
    trigger.volume = volume;
    trigger.once = entity.classname == "trigger_once" || keys_.number(entity, "wait") < 0;
    trigger.holds = true;
    add_chain(entity, trigger);
  }

  /// Adds a trigger that acts on a player, with a copy for each of its brushes where the game goes by those.
  void add_shaped(const MapEntity& entity, Trigger trigger) {
    if (!keys_.game.has_exact_triggers || trigger.once || !is_played_as(entity, Role::trigger) ||
        entity.brushes.empty())
      return add(entity, trigger);
    for (const Brush& brush : entity.brushes) {
      trigger.volume = brush.bounds;
      trigger.sides.clear();
      for (const Brush::Face& face : brush.faces) {
        if (!is_axial(face.plane)) trigger.sides.push_back(face.plane);
      }
      add(entity, trigger);
      trigger.continues = true;
    }
  }

  void add_chain(const MapEntity& entity, Trigger trigger) {
    const Chain chain = chain_from(entity);
    trigger.movers.assign(chain.shuttles.begin(), chain.shuttles.end());
    add(entity, trigger);
    for (const MapEntity* target : chain.targets) {
      const std::optional<Trigger> effect = effect_of(*target, trigger.volume, named_, map_.world, keys_);
      if (effect) add_shaped(entity, *effect);
    }
  }

  /// The names that an entity starts. Half-Life's `multi_manager` has a key for each, with a `#` before a
  /// repeat's number.
  static std::vector<std::string_view> targets_of(const MapEntity& entity) {
    if (entity.classname != "multi_manager") return {KeyReader::text(entity, "target")};
    std::vector<std::string_view> names;
    names.reserve(entity.keys.size());
    for (const MapEntity::Key& key : entity.keys)
      names.push_back(std::string_view(key.name).substr(0, key.name.find('#')));
    return names;
  }

  /// Returns whether the entity passes the start on to its own targets.
  bool add_to_chain(const MapEntity& entity, Chain& chain) const {
    if (const auto id = ids_.find(&entity); id != ids_.end()) {
      if (map_.movers[id->second].kind != Mover::Kind::shuttle) return false;
      const std::vector<MoverId>& group = parts_[id->second].group;
      if (!chain.shuttles.contains(id->second)) chain.shuttles.insert(group.begin(), group.end());
      return true;
    }
    if (entity.classname.starts_with("target_")) chain.targets.push_back(&entity);
    return matches(entity.classname, "trigger_* target_relay target_delay multi_manager") &&
           entity.classname != "trigger_teleport";
  }

  Chain chain_from(const MapEntity& source) {
    Chain chain;
    std::set<std::string_view> followed;
    for (std::vector<const MapEntity*> pending{&source}; !pending.empty() && outcome_;) {
      const MapEntity& entity = *pending.back();
      pending.pop_back();
      if (++links_ > max_links) refuse(source, "the map's triggers have too many targets");
      if (!add_to_chain(entity, chain)) continue;
      for (const std::string_view name : targets_of(entity)) {
        ++links_;
        if (!followed.insert(name).second) continue;
        for (auto [it, end] = named_.equal_range(lower_case(name)); it != end; ++it)
          pending.push_back(it->second);
      }
    }
    links_ += chain.shuttles.size();
    return chain;
  }

  void warn_of_ignored_keys(const MapEntity& entity) {
    const auto warn_if = [&](bool applies, std::string_view cause) {
      if (applies) keys_.warnings.list(entity.line, cause, entity.classname);
    };
    const auto has = [&](std::string_view key) { return !KeyReader::text(entity, key).empty(); };
    warn_if(named_.contains(lower_case(KeyReader::text(entity, "killtarget"))),
            "killtarget removes nothing, in");
    if (!ids_.contains(&entity) && !is_played_as(entity, Role::trigger)) return;
    const bool is_locked = has("master") || (entity.classname == "func_door" &&
                                             keys_.flag(entity, keys_.game.flags.door_locked));
    warn_if(is_locked || entity.number("health").value_or(0) > 0,
            "these work by touch, though they should be shot or unlocked");
    warn_if(has("targetname") &&
                matches(entity.classname,
                        "func_plat func_train func_rotating trigger_teleport trigger_push trigger_hurt"),
            "these are always on, though something should switch them");
  }

  void warn_of_idle_movers() {
    for (std::size_t id = 0; id < parts_.size(); ++id) {
      const Mover& mover = map_.movers[id];
      if (mover.kind == Mover::Kind::shuttle && !mover.brushes.empty() && !parts_[id].is_started)
        keys_.warnings.add(parts_[id].entity->line,
                           "a door never moves, because nothing that is played starts it");
    }
  }

  Map& map_;
  std::span<const Role> roles_;
  KeyReader& keys_;
  NamedEntities named_;
  std::map<const MapEntity*, MoverId> ids_;  ///< Of the movers that are played.
  std::vector<Part> parts_;                  ///< For each mover.
  std::vector<MoverId> linkable_;
  std::size_t links_ = 0;
  Result<> outcome_;
};

}  // namespace

Result<> add_movers(Map& map, std::span<const Role> roles, KeyReader& keys) {
  return MoverBuilder(map, roles, keys).build();
}

}  // namespace tb::world
