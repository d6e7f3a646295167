#include "net/udp/nat_client.hpp"

#include <utility>

namespace tb::nat {
namespace {

/// Most servers have answered by then, and the master need not hear of the visit.
constexpr Duration first_request_after = 200ms;
/// Each request brings another punch, in case one is lost.
constexpr Duration request_interval = 200ms;
/// Long enough for a punch and a round trip at 500 ms of ping, with a second try of each.
constexpr Duration time_for_each_way = 1500ms;

}  // namespace

std::optional<Bytes> NatClient::receive(Time now, const Address& from, Bytes datagram) {
  if (const std::optional<Signal> signal = Signal::read(datagram)) {
    if (!has_answer_) take(now, from, *signal);
    return std::nullopt;
  }
  const std::optional<Relayed> relayed = Relayed::read(datagram);
  const bool is_servers = relayed ? from == master_ && introduced_at_ && relayed->route == route_
                                  : from == direct_peer_ || from == server_;
  if (!is_servers) return std::nullopt;
  if (!std::exchange(has_answer_, true)) {
    uses_relay_ = relayed.has_value();
    if (!relayed) direct_peer_ = from;
  }
  return relayed ? relayed->packet : datagram;
}

void NatClient::take(Time now, const Address& from, const Signal& signal) {
  if (signal.kind == Signal::Kind::punch && route_ != RouteId{} && signal.route == route_)
    direct_peer_ = from;
  if (from != master_ || signal.secret != nonce_) return;
  if (signal.kind == Signal::Kind::challenge && std::exchange(route_, signal.route) != signal.route) {
    introduced_at_.reset();
    request_at_ = now;
  }
  if (signal.kind == Signal::Kind::introduced && signal.route == route_ && !introduced_at_)
    introduced_at_ = now;
}

std::optional<Datagram> NatClient::poll_request(Time now) {
  if (!request_at_) request_at_ = now + first_request_after;
  if (has_answer_ || now < *request_at_) return std::nullopt;
  request_at_ = now + request_interval;
  return Signal{Signal::Kind::request, nonce_, route_, server_}.to(master_);
}

Datagram NatClient::wrap(Time now, Datagram packet) {
  if (!has_answer_) uses_relay_ = introduced_at_ && (now - *introduced_at_) / time_for_each_way % 2 == 1;
  if (uses_relay_) return Relayed{route_, packet.bytes()}.to(master_);
  packet.peer = direct_peer_;
  return packet;
}

}  // namespace tb::nat
