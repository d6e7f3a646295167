#pragma once

#include "server/peer.hpp"

namespace tb {

/// Who is in which seat.
class Roster {
 public:
  explicit Roster(int max_clients);

  /// Null for a vacant seat, or none at all.
  [[nodiscard]] Peer* find(ClientId client) const {
    return client.seat < seats_.size() ? seats_[client.seat].get() : nullptr;
  }
  [[nodiscard]] Peer* find(ConnectionId connection) const;
  /// Leaves out connections that are ending.
  [[nodiscard]] Peer* find(const Address& address) const;
  /// Nobody if all are taken.
  [[nodiscard]] ClientId vacant_seat() const;

  Peer& add(std::unique_ptr<Peer> peer);
  void remove(ClientId client);

  /// In the order of their seats.
  [[nodiscard]] std::span<const ClientId> clients() const { return clients_; }
  [[nodiscard]] std::span<Peer* const> peers() const { return peers_; }

 private:
  void index();

  std::vector<std::unique_ptr<Peer>> seats_;
  std::vector<ClientId> clients_;
  std::vector<Peer*> peers_;
  std::vector<std::pair<ConnectionId, Peer*>> by_connection_;  ///< Sorted.
};

}  // namespace tb
