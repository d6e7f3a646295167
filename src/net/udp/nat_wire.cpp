#include "net/udp/nat_wire.hpp"

#include <cassert>

#include "base/bits.hpp"

namespace tb::nat {
namespace {

/// It stands where a signal has its kind.
constexpr std::uint8_t relayed_kind = 0;
/// The game's datagrams start with a number from 1 to this. WebRTC and queries are not relayed.
constexpr std::uint8_t last_packet_kind = 15;

}  // namespace

std::optional<Signal> Signal::read(Bytes datagram) {
  BitReader in(datagram);
  const bool has_marker = in.read(8) == marker;
  Signal signal{in.read_enum<Kind>(), in.read_u64(), in.read_enum<RouteId>()};
  Address& address = signal.address;
  address.family = in.read_enum<Address::Family>();
  const Bytes host = in.read_bytes(address.host.size());
  address.port = static_cast<std::uint16_t>(in.read(16));
  if (!has_marker || !in.finished() || signal.kind < Kind::request || signal.kind > Kind::info_request ||
      address.family > Address::Family::ipv6)
    return std::nullopt;
  copy_all(address.family == Address::Family::ipv4 ? host.first(4) : host, address.host.begin());
  return signal;
}

Datagram Signal::to(const Address& peer) const {
  Datagram datagram;
  BitWriter out(datagram.data);
  out.write(marker, 8);
  out.write_enum(kind);
  out.write_u64(secret);
  out.write_enum(route);
  out.write_enum(address.family);
  out.write_bytes(address.host);
  out.write(address.port, 16);
  datagram.peer = peer;
  datagram.size = out.size();
  return datagram;
}

std::optional<Relayed> Relayed::read(Bytes datagram) {
  BitReader in(datagram);
  if (in.read(8) != marker || in.read(8) != relayed_kind) return std::nullopt;
  const Relayed relayed{in.read_enum<RouteId>(), in.read_rest()};
  const Bytes packet = relayed.packet;
  if (packet.empty() || packet.size() > max_packet_size || packet[0] == 0 || packet[0] > last_packet_kind)
    return std::nullopt;
  return relayed;
}

Datagram Relayed::to(const Address& peer) const {
  Datagram datagram;
  BitWriter out(datagram.data);
  out.write(marker, 8);
  out.write(relayed_kind, 8);
  out.write_enum(route);
  out.write_bytes(packet);
  assert(!out.overflowed() && "only a Server's or a Client's packets can be relayed");
  datagram.peer = peer;
  datagram.size = out.size();
  return datagram;
}

}  // namespace tb::nat
