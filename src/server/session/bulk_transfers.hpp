#pragma once

#include "server/session/roster.hpp"

namespace tb {

/// The game's bulk transfers on a server, and the limits that all clients' transfers share.
class BulkTransfers {
 public:
  /// `roster` must outlive it.
  BulkTransfers(const Roster& roster, Memory memory) : roster_(roster), list_(memory) {}

  /// Returns false if the transfer is too large, or too much is waiting for that client.
  [[nodiscard]] bool send(Peer& peer, std::uint32_t tag, Bytes bytes);
  [[nodiscard]] ReceiveResult receive(Peer& peer, Bytes datagram);
  /// Call it when a client starts to download a level.
  void note_download() { is_active_ = true; }

  /// Lists the transfers for the game's hooks, and shares out the server's rate.
  void begin_tick();
  /// Empties the list, and frees the transfers that it showed as complete.
  void end_tick();

  [[nodiscard]] std::span<const BulkTransfer> list() const { return list_; }
  /// The most that one client may be sent, in bytes a second.
  [[nodiscard]] double rate_per_client() const;

 private:
  const Roster& roster_;
  Vector<BulkTransfer> list_;
  bool is_active_ = false;  ///< While it is false, a tick need not look at any client.
  int receivers_ = 0;       ///< How many clients are being sent something.
  /// The memory that uploads take, and that the largest of them took at the start of the tick.
  std::size_t upload_bytes_ = 0, largest_upload_ = 0;
  /// A game that sends every client the same bytes needs only one copy of them.
  std::weak_ptr<const Buffer> last_sent_;
};

}  // namespace tb
