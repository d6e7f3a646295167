#pragma once

#include <tickback/server.hpp>
#include <tickback/udp.hpp>

namespace cli {

/// Sleeps until the next tick, then reads, runs and sends: one wake-up a tick. Returns the time and, for
/// those in this process, what was sent.
inline std::pair<tb::Time, std::span<const tb::Datagram>> serve_tick(tb::Server& server,
                                                                     tb::UdpSocket& socket) {
  tb::sleep_until(server.next_tick_at());
  const tb::Time now = tb::monotonic_now();
  socket.receive(now, server);
  server.update(now);
  const std::span<const tb::Datagram> sent = server.drain();
  socket.send(sent);
  return {now, sent};
}

}  // namespace cli
