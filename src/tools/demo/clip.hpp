#pragma once

#include "tools/demo/chunk.hpp"
#include "tools/demo/privacy.hpp"

namespace tb::demo {

struct ClipRequest {
  ClientId viewer;
  ClientId recipient;  ///< Nobody stands for every player.
  Tick from;
};

/// Makes a demo without a level, of one player's view, out of chunks of play that follow one another. Empty
/// if they hold none of that view, or none that the recipient may see. `sleepers` holds the SleepersRecords
/// that go in.
[[nodiscard]] Buffer cut_clip(const Schemas& schemas, const Privacy& privacy,
                              std::span<const std::shared_ptr<const Chunk>> chunks, const Buffer& sleepers,
                              const ClipRequest& request);

}  // namespace tb::demo
