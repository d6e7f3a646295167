#pragma once

#include <tickback/datagram.hpp>
#include <tickback/ids.hpp>

namespace tb {

/// The most bytes that a level or one bulk transfer may have.
inline constexpr std::size_t max_bulk_size = std::size_t{64} << 20;

/// A blob on its way between a client and the server, such as a replay, a skin or a saved game. It is listed
/// for as long as it takes, and once more when it is complete.
struct BulkTransfer {
  ClientId client;  ///< The other end. On a client it is the empty id.
  bool is_incoming = false;
  std::uint32_t tag = 0;  ///< The sender's own number for it.
  std::size_t size = 0;
  std::size_t arrived = 0;  ///< How many of its bytes have reached the receiver.
  /// All of an incoming transfer once it is complete, and empty before. It lasts as long as the list.
  Bytes bytes;

  [[nodiscard]] bool is_complete() const { return arrived == size; }
};

}  // namespace tb
