#pragma once

#include <tickback/result.hpp>
#include <tickback/time.hpp>

namespace cli {

/// The least that an encrypted UDP server costs on this machine, in microseconds of processor time (user and
/// kernel) a tick. This process wakes once a tick, reads one datagram per player with recvmmsg, opens it,
/// seals a 300-byte reply with ChaCha20-Poly1305 and sends with sendmmsg. A forked process plays the clients
/// on loopback, one socket each.
///
/// It takes `duration` and a quarter of a second of warm-up. Only ticks that served every player count, and
/// it fails unless most did and the clients could open their replies.
[[nodiscard]] tb::Result<double> measure_floor_us(int players, int tick_rate, tb::Duration duration);

}  // namespace cli
