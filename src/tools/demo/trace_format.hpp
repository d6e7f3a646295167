#pragma once

#include <tickback/trace.hpp>

#include "tools/demo/numbers.hpp"

// The records of a trace chunk. docs/protocol.md gives the format.

namespace tb::demo {

inline constexpr std::size_t max_level_corners = 1'500'000, max_traced_hitboxes = 64;

void write_trace_level(Tick tick, std::span<const Vec3> corners, NumberWriter& out);
void write_trace(const TracedPlayer& player, NumberWriter& out);
void write_trace(const TracedRay& ray, NumberWriter& out);
void write_trace(const TracedCorrection& correction, NumberWriter& out);
void write_trace(const TracedCause& cause, NumberWriter& out);
void write_trace(const TracedLink& link, NumberWriter& out);
void write_trace(const TracedTraffic& traffic, NumberWriter& out);

/// Returns false if the chunk is malformed. Every client is then known to be below `max_clients`.
[[nodiscard]] bool read_trace_chunk(Bytes chunk, int max_clients, const TraceVisitor& visitor);

}  // namespace tb::demo
