#pragma once

#include "server/peer.hpp"

namespace tb {

/// Who is in which seat.
class Roster {
 public:
  explicit Roster(int max_clients);

  /// Null for a vacant seat, or none at all.
  [[nodiscard]] Peer* holder_of(ClientId seat) const {
    return seat.seat < seats_.size() ? seats_[seat.seat].get() : nullptr;
  }
  /// Null for a zombie too.
  [[nodiscard]] Peer* find(ClientId client) const {
    Peer* peer = holder_of(client);
    return peer != nullptr && peer->state() != Peer::State::zombie ? peer : nullptr;
  }
  /// Zombies included.
  [[nodiscard]] Peer* find(ConnectionId connection) const;
  /// Nobody if all are taken.
  [[nodiscard]] ClientId vacant_seat() const;

  /// Takes the place of any zombie in its seat.
  Peer& add(std::unique_ptr<Peer> peer);
  void make_zombie(Time now, Peer& peer);
  void free_rotten_seats(Time now);

  /// In the order of their seats, and without zombies.
  [[nodiscard]] std::span<const ClientId> clients() const { return clients_; }
  [[nodiscard]] std::span<Peer* const> peers() const { return peers_; }
  [[nodiscard]] std::span<Peer* const> zombies() const { return zombies_; }

  /// Calls `visit(peer)` for each of those, having called `prepare(peer, player)` a turn earlier if it plays.
  template <class Prepare, class Visit>
  void for_each_peer(Prepare prepare, Visit visit) const {
    for (std::size_t i = 0; i < peers_.size(); ++i) {
      if (i + 3 < peers_.size()) prefetch(*peers_[i + 3]);
      if (i + 2 < peers_.size() && peers_[i + 2]->player() != nullptr) prefetch(*peers_[i + 2]->player());
      if (i + 1 < peers_.size() && peers_[i + 1]->player() != nullptr)
        prepare(*peers_[i + 1], *peers_[i + 1]->player());
      visit(*peers_[i]);
    }
  }

 private:
  void index();

  std::vector<std::unique_ptr<Peer>> seats_;
  std::vector<ClientId> clients_;
  std::vector<Peer*> peers_, zombies_;
  std::vector<std::pair<ConnectionId, Peer*>> by_connection_;  ///< Sorted.
};

}  // namespace tb
