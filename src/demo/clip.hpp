#pragma once

#include "demo/chunk.hpp"
#include "demo/schemas.hpp"

namespace tb::demo {

/// Makes a demo without a level, of one player's view from a tick on, out of chunks of play that follow one
/// another. Empty if they hold none of that view.
[[nodiscard]] Buffer cut_clip(const Schemas& schemas, std::span<const std::shared_ptr<const Chunk>> chunks,
                              ClientId viewer, Tick from);

}  // namespace tb::demo
