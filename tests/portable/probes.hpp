#pragma once

#include "hash.hpp"

// Each runs a part of the library on seeded input, and hashes all that comes out.

namespace portable {

/// Maths, hitboxes, traces and occlusion.
void hash_queries(Hashes& hashes);
/// The three movement models, among doors and lifts.
void hash_walks(Hashes& hashes);
/// A match over lossy links: the server's states, the clients' views, the hits, and every datagram.
void hash_match(Hashes& hashes);

}  // namespace portable
