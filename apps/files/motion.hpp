#pragma once

#include <string>
#include <string_view>
#include <tickback/math.hpp>
#include <tickback/result.hpp>
#include <tickback/time.hpp>
#include <vector>

namespace tb::files {

struct MotionSample {
  Duration time{};  ///< As in the file, so the first need not be zero. Gaps are uneven.
  Vec3 position;
  Angles aim;  ///< Within [-180, 180).
  bool alive = true;
  bool jumped = false;  ///< Teleported, died or respawned since the sample before. Do not blend across it.
};

/// Recorded paths of players.
struct Motion {
  /// In the order of their numbers in the file. All have samples at the same two or more rising times.
  std::vector<std::vector<MotionSample>> players;
};

/// Reads a CSV file with the columns time_ms, player, x, y, z, pitch, yaw and alive.
[[nodiscard]] Result<Motion> read_motion(const std::string& path);
/// The same for text as `read_text` returns it.
[[nodiscard]] Result<Motion> parse_motion(std::string_view text, std::string_view file_name);

}  // namespace tb::files
