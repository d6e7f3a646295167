#pragma once

#include <functional>
#include <tickback/keys.hpp>
#include <tickback/time.hpp>

#include "entity/store/entities.hpp"

namespace tb {

/// What `Server::hold_seat` keeps for players who may come back.
class HeldSeats {
 public:
  /// `entities` must outlive it.
  explicit HeldSeats(Entities& entities) : entities_(entities), held_(entities.slots().memory()) {}

  /// Copies the client's entities.
  void hold(ClientId client, const PublicKey& key, Team team, Time until);
  /// A key that has come back in time keeps its hold while it loads, or waits for a pause to end.
  void drop_expired(Time now, const std::function<bool(const PublicKey&)>& is_connected);
  void clear() { held_.clear(); }

  /// The empty id if none is held for that key.
  [[nodiscard]] ClientId seat_of(const PublicKey& key) const;
  [[nodiscard]] bool is_held(ClientId seat) const { return std::ranges::count(held_, seat, &Held::seat) > 0; }

  /// Spawns the entities that are held for `key` as those of `client`, and returns their team. Nothing if
  /// none is held.
  std::optional<Team> restore(const PublicKey& key, ClientId client);

 private:
  /// With this many more holds than seats, the oldest gives way.
  static constexpr std::size_t spare_holds = 1024;

  struct Held {
    PublicKey key;
    ClientId seat;
    Team team;
    Time until;
    Vector<Code> lives;         ///< One for each of a client's slots.
    Vector<std::byte> objects;  ///< The structs of those that were live, end to end.
  };

  Entities& entities_;
  Vector<Held> held_;  ///< Oldest first.
};

}  // namespace tb
