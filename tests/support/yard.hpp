#pragma once

#include <map>
#include <tickback/random.hpp>
#include <tickback/server.hpp>

// The part of the medley that players share. Every entity counts the writes made to it, and the server keeps
// the same counts apart, so that a write that is lost or made twice shows.

namespace tb::medley {

struct Counted {
  Vec3 position;
  int writes = 0;

  void describe(Schema& s) const {
    s.field("position", position, Grid{1.F / 16, 8192}).lerp().locates(30);
    s.field("writes", writes, Range{0, 1'000'000'000});
  }
};

/// Transferable. It is carried by runners, drones and other crates.
struct Crate {
  Counted body;
  EntityId parent;

  void describe(Schema& s) const {
    s.field("body", body);
    s.field("parent", parent).attaches();
  }
};

/// Shared, and moves by itself.
struct Puck {
  Counted body;
  float speed = 0;

  void describe(Schema& s) const {
    s.field("body", body);
    s.field("speed", speed, Grid{1, 512});
  }
};

/// Shared, and stays where it is.
struct Lever {
  Counted body;

  void describe(Schema& s) const { s.field("body", body); }
};

/// Mostly asleep.
struct Stone {
  Counted body;

  void describe(Schema& s) const { s.field("body", body); }
};

class Yard {
 public:
  struct Action {
    bool works = false, takes = false, makes = false;
  };
  struct Counts {
    std::uint64_t writes = 0, transfers = 0, attachments = 0, sleeps = 0;
  };

  static void describe(Types& types);
  void begin(Server& server);
  void step(Step& step, EntityId runner, Action action) const;
  /// Does one thing at random to one entity. `parents` are the runners and drones.
  void disturb(Server& server, std::span<const EntityId> parents, Random& random);
  [[nodiscard]] bool has_every_write(Server& server) const;

  mutable Counts counts;

 private:
  template <class T>
  void spawn(Server& server, Random& random);
  template <class T>
  void disturb(Server& server, Random& random);
  void write(EntityId id, Counted& body, bool is_authoritative) const;

  mutable std::map<EntityId, int> writes_;
  EntityId kept_id_;
  Stone* kept_ = nullptr;  ///< Written later without asking the server for it again.
};

/// Calls `visit(id, const Counted&)` for each of the yard's entities in a View or a Server.
template <class World, class Visit>
void for_each_in_yard(World& world, Visit visit) {
  for (const auto [id, crate] : world.template all<Crate>()) visit(id, crate.body);
  for (const auto [id, puck] : world.template all<Puck>()) visit(id, puck.body);
  for (const auto [id, lever] : world.template all<Lever>()) visit(id, lever.body);
  for (const auto [id, stone] : world.template all<Stone>()) visit(id, stone.body);
}

}  // namespace tb::medley
