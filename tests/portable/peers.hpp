#pragma once

// The two ends of a match on loopback, in real time: `portable serve | portable join`. They may be built for
// different platforms. Each throws if it fails.

namespace portable {

/// Prints its address, and ends when its client has left.
void serve();
/// Reads that address, and plays until the server has agreed with 20 hits in a row, with no correction
/// between.
void join();

}  // namespace portable
