#include <tickback/datagram.hpp>

namespace tb {

void deliver_local(Time now, std::span<const Datagram> datagrams, Endpoint& to) {
  for (const Datagram& datagram : datagrams) {
    if (datagram.peer.family == Address::Family::local) to.receive(now, datagram.peer, datagram.bytes());
  }
}

}  // namespace tb
