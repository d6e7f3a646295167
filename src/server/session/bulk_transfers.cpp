#include "server/session/bulk_transfers.hpp"

namespace tb {
namespace {

/// In bytes a second. At the first, a frame's datagrams fit in a socket buffer of the usual size. The second
/// bounds the share of a tick that sending them takes.
constexpr double most_to_one_client = 8e6;
constexpr double most_to_all_clients = 16e6;

/// Once uploads take this much memory, only small ones go on, and the one that is furthest along.
constexpr std::size_t small_upload = std::size_t{256} << 10;
constexpr std::size_t upload_memory = max_bulk_size;

std::size_t upload_size(BulkStream& stream) {
  return stream.incoming() != nullptr ? stream.incoming()->bytes().size() : 0;
}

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
  const std::size_t before = upload_size(stream);
  const std::size_t end = block.offset + block.bytes.size();
  if (end > std::max(before, small_upload) && upload_bytes_ >= upload_memory && before < largest_upload_)
    return ReceiveResult::busy;
  is_active_ = true;
  const bool is_taken = stream.receive(block);
  upload_bytes_ += upload_size(stream) - before;
  return is_taken ? ReceiveResult::taken : ReceiveResult::stale;
}

void BulkTransfers::begin_tick() {
  // A hook that threw an exception has left the last list behind.
  end_tick();
  if (!is_active_) return;
  receivers_ = 0;
  upload_bytes_ = largest_upload_ = 0;
  for (Peer* peer : roster_.peers()) {
    Connection& connection = peer->connection();
    if (!connection.has_bulk()) continue;
    BulkStream& stream = connection.bulk(BulkKind::game);
    stream.list(peer->id(), list_);
    upload_bytes_ += upload_size(stream);
    largest_upload_ = std::max(largest_upload_, upload_size(stream));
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
