#pragma once

#include "server/session/peer.hpp"

namespace tb {

/// The peers of a server, by seat and by connection.
class Roster {
 public:
  Roster(int max_clients, Memory memory);

  /// Null if the seat is vacant or does not exist.
  [[nodiscard]] Peer* holder_of(ClientId seat) const {
    return seat.seat < seats_.size() ? seats_[seat.seat].get() : nullptr;
  }
  /// Null if the seat is vacant, does not exist, or holds a zombie.
  [[nodiscard]] Peer* find(ClientId client) const {
    Peer* peer = holder_of(client);
    return peer != nullptr && peer->state() != Peer::State::zombie ? peer : nullptr;
  }
  /// Null unless that client is playing.
  [[nodiscard]] Player* find_player(ClientId client) const {
    const Peer* peer = find(client);
    return peer != nullptr ? peer->player() : nullptr;
  }
  /// Returns the peer with that connection id, even if it is a zombie, or null.
  [[nodiscard]] Peer* find(ConnectionId connection) const;
  /// Returns the lowest vacant seat, or the empty id if every seat is taken.
  [[nodiscard]] ClientId vacant_seat() const;

  /// Puts the peer in its seat, and destroys any zombie that was there.
  Peer& add(Owned<Peer> peer);
  void make_zombie(Time now, Peer& peer);
  void free_expired_seats(Time now);

  /// `clients` and `peers` are in the order of their seats, and leave out zombies.
  [[nodiscard]] std::span<const ClientId> clients() const { return clients_; }
  [[nodiscard]] std::span<Peer* const> peers() const { return peers_; }
  [[nodiscard]] std::span<Peer* const> zombies() const { return zombies_; }

 private:
  void index();

  Vector<Owned<Peer>> seats_;
  Vector<ClientId> clients_;
  Vector<Peer*> peers_, zombies_;
  Vector<std::pair<ConnectionId, Peer*>> by_connection_;  ///< Sorted by connection id.
};

/// Returns `peers[i]` to a loop over all of them, and prefetches the next few so that cache misses overlap.
/// `members` prefetches those of a player that the loop uses. `prepare(peer, player)` is called a turn later,
/// to prefetch what they point to. With `is_reversed`, the loop goes from the last peer to the first.
template <class Prepare>
[[nodiscard]] Peer& prefetching_peer_at(std::span<Peer* const> peers, std::size_t i, bool is_reversed,
                                        void (Player::*members)() const, Prepare prepare) {
  const auto peer = [&](std::size_t place) -> Peer& {
    return *peers[is_reversed ? peers.size() - 1 - place : place];
  };
  if (i + 3 < peers.size()) prefetch(peer(i + 3));
  if (i + 2 < peers.size() && peer(i + 2).player() != nullptr) (peer(i + 2).player()->*members)();
  if (i + 1 < peers.size() && peer(i + 1).player() != nullptr) prepare(peer(i + 1), *peer(i + 1).player());
  return peer(i);
}

}  // namespace tb
