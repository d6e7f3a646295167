#pragma once

#include <optional>
#include <string_view>
#include <tickback/datagram.hpp>
#include <tickback/query.hpp>
#include <tickback/udp.hpp>
#include <vector>

#include "base/address_order.hpp"

namespace tb::query {

/// Starts every datagram of the query and master protocols.
constexpr std::string_view marker = "\xFF\xFF\xFF\xFF";
/// What follows the marker must fit in this.
inline constexpr std::size_t max_message_size = max_datagram_size - marker.size();
/// The longest reply that `BrowserSockets` reads whole. Other games' status replies can span several packets.
inline constexpr std::size_t max_reply_size = 16384;

/// What follows the marker. It points into `datagram`.
[[nodiscard]] std::optional<std::string_view> message_in(Bytes datagram);
/// The words of a request, which ends at a line end or a zero byte.
[[nodiscard]] std::vector<std::string_view> request_words(std::string_view message);
/// Removes `prefix` if `text` starts with it.
[[nodiscard]] bool skip(std::string_view& text, std::string_view prefix);

[[nodiscard]] Result<> check_game(const GameId& game);

/// Whether a server could be there: one host, and a port.
[[nodiscard]] bool is_unicast(const Address& address);

/// The datagrams that an endpoint has yet to hand over.
class Outbox {
 public:
  /// The marker is added here.
  void post(const Address& to, std::string_view message);
  void post(std::span<const Datagram> datagrams);
  void post(const Datagram& datagram) { waiting_.push_back(datagram); }
  /// They last until the next `drain`.
  [[nodiscard]] std::span<const Datagram> drain();

  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  /// Strangers get no more replies while this holds.
  [[nodiscard]] bool crowded() const { return waiting_.size() >= 4096; }

 private:
  std::vector<Datagram> waiting_, drained_;
};

}  // namespace tb::query
