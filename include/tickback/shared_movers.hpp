#pragma once

#include <tickback/moving_world.hpp>
#include <tickback/server.hpp>

// Doors and lifts as shared entities, so that a map can have any number of them under way.

namespace tb {

/// The entity of one shuttle, or of one trigger that fires once.
struct SharedMover {
  MoverRun run;

  void describe(Schema& s) const {
    s.field("since", run.since);
    s.field("progress", run.progress, Range{0, (1 << 20) - 1});
    s.field("has_started", run.has_started);
    s.field("is_returning", run.is_returning);
  }
};

/// Call it in `Game::describe`. A client predicts four movers that it has set off. Any more start a round
/// trip later.
inline void describe_movers(Types& types) {
  types.entity<SharedMover>("mover", {.per_client = 2, .unowned = Mover::max_count + Trigger::max_count});
  types.shared<SharedMover>();
}

/// Call it in `Game::begin`.
inline void spawn_movers(Server& server, const MovingMap& map) {
  for (std::size_t i = 0; i < map.run_count(); ++i) server.spawn(SharedMover{});
}

namespace detail {
template <class Entity>
[[nodiscard]] auto* run_in(Entity* mover) {
  return mover != nullptr ? &mover->run : nullptr;
}
}  // namespace detail

/// The world at a command's tick, whose doors the step can set off. It lasts as long as the step.
[[nodiscard]] inline MovingWorld moving_world(const MovingMap& map, Step& step) {
  const auto read = [&step](std::size_t i) {
    return detail::run_in(step.shared<SharedMover>(step.nth<SharedMover>(i)));
  };
  const auto change = [&step](std::size_t i) {
    return detail::run_in(step.touch<SharedMover>(step.nth<SharedMover>(i)));
  };
  return {map, {read, change}, step.rate(), Moment::at(step.tick())};
}

/// The world as a view shows it. It lasts as long as the view.
[[nodiscard]] inline MovingWorld moving_world(const MovingMap& map, const View& view) {
  const auto read = [view](std::size_t i) {
    return detail::run_in(view.find<SharedMover>(view.nth<SharedMover>(i)));
  };
  return {map, {read}, view.rate(), view.own_time()};
}

/// The world at the server's tick, for its hooks.
[[nodiscard]] inline MovingWorld moving_world(const MovingMap& map, Server& server) {
  const auto find = [&server](std::size_t i) {
    return detail::run_in(server.find<SharedMover>(server.nth<SharedMover>(i)));
  };
  return {map, {find, find}, server.rate(), Moment::at(server.tick())};
}

}  // namespace tb
