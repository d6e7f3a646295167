#include "server/session/bulk_transfers.hpp"

namespace tb {
namespace {

/// In bytes a second. At the first, a frame's datagrams fit in a socket buffer of the usual size. The second
/// bounds the share of a tick that sending them takes.
constexpr double most_to_one_client = 8e6;
constexpr double most_to_all_clients = 16e6;

/// Any client may upload a small transfer. Larger ones wait while they would take more than this together.
constexpr std::size_t small_upload = std::size_t{256} << 10;
constexpr std::size_t upload_memory = 2 * max_bulk_size;

}  // namespace

bool BulkTransfers::send(Peer& peer, std::uint32_t tag, Bytes bytes) {
  if (bytes.size() > max_bulk_size) return false;
  SharedBuffer copy = last_sent_.lock();
  if (!copy || !std::ranges::equal(*copy, bytes)) copy = share_copy(bytes, list_.get_allocator().resource());
  last_sent_ = copy;
  is_active_ = true;
  return peer.connection().bulk(BulkKind::game).send(tag, std::move(copy));
}

ReceiveResult BulkTransfers::receive(Peer& peer, Bytes datagram) {
  PacketBuffer buffer;
  BulkBlock block;
  const ReceiveResult result = peer.connection().open_bulk(datagram, buffer, block);
  if (result != ReceiveResult::taken) return result;
  if (block.kind != BulkKind::game) return ReceiveResult::malformed;
  if (peer.state() == Peer::State::zombie) return ReceiveResult::stale;
  BulkStream& stream = peer.connection().bulk(BulkKind::game);
  if (stream.is_new(block) && !has_room_for_upload(block.size)) return ReceiveResult::busy;
  is_active_ = true;
  return stream.receive(block) ? ReceiveResult::taken : ReceiveResult::stale;
}

bool BulkTransfers::has_room_for_upload(std::size_t size) const {
  if (size <= small_upload) return true;
  for (Peer* peer : roster_.peers()) {
    if (!peer->connection().has_bulk()) continue;
    const BulkReceiver* upload = peer->connection().bulk(BulkKind::game).incoming();
    if (upload != nullptr && upload->size() > small_upload) size += upload->size();
  }
  return size <= upload_memory;
}

void BulkTransfers::begin_tick() {
  // A hook that threw an exception has left the last list behind.
  end_tick();
  if (!is_active_) return;
  receivers_ = 0;
  for (Peer* peer : roster_.peers()) {
    Connection& connection = peer->connection();
    if (!connection.has_bulk()) continue;
    connection.bulk(BulkKind::game).list(peer->id(), list_);
    receivers_ += connection.is_sending_bulk() ? 1 : 0;
  }
  is_active_ = receivers_ > 0 || !list_.empty();
}

void BulkTransfers::end_tick() {
  for (const BulkTransfer& transfer : list_) {
    if (Peer* peer = roster_.find(transfer.client)) peer->connection().bulk(BulkKind::game).drop_listed();
  }
  list_.clear();
}

double BulkTransfers::rate_per_client() const {
  return std::min(most_to_one_client, most_to_all_clients / std::max(receivers_, 1));
}

}  // namespace tb
