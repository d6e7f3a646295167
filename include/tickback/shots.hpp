#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tickback/captured_shot.hpp>
#include <tickback/export.hpp>
#include <tickback/hitboxes.hpp>
#include <vector>

namespace tb {

/// One ray as one end saw it. `Game::on_shot` has all that goes into one.
struct ShotRecord {
  using Side = CapturedShot::Side;

  struct Target {
    std::uint32_t id = 0;
    Vec3 position;
  };

  Side side = Side::client;
  std::uint32_t player = 0;
  std::uint64_t shot = 0;  ///< With `player`, it pairs the two sides.
  Ray ray;
  std::vector<Target> targets;  ///< Everyone who could have been hit.
  std::optional<std::uint32_t> hit;
  /// A hash of whatever else of the shooter's own state the shot depends on, such as which doors are open.
  std::uint64_t context = 0;
  bool clamped = false;    ///< In the server's record, the value of `View::clamped`.
  Part part = Part::body;  ///< Of the victim. If it is given, the two sides must agree on it too.
};

struct ShotTotals {
  /// Where a ray passed its target as drawn, seen along the ray with z up.
  struct Point {
    float right = 0, up = 0;
    bool screen_hit = false;
    bool agreed = false;
  };

  std::uint64_t shots = 0;  ///< Fired on both sides.
  std::uint64_t screen_hits = 0;
  /// Shots for which the sides name different victims or parts, and rays fired on the server only.
  std::uint64_t disagreements = 0;
  std::uint64_t unexplained = 0;  ///< Disagreements whose view was not clamped.
  std::uint64_t clamped = 0;
  std::uint64_t corrected = 0;           ///< The sides' rays or contexts differ, or only the server fired.
  std::uint64_t cancelled = 0;           ///< Fired on the client only.
  float max_view_error = 0;              ///< The greatest distance between a target as drawn and as tested.
  std::uint64_t targets_mismatched = 0;  ///< Drawn but not tested, or tested but not drawn.
  std::vector<Point> points;             ///< The first 2,000 that agreed, and the first 2,000 that did not.
};

/// Pairs the two sides of each shot, in whichever order they come, and compares them.
class TB_API ShotJudge {
 public:
  void add(const ShotRecord& record);
  /// A shot whose other side has not come counts as fired on one side only.
  [[nodiscard]] ShotTotals totals() const;
  /// The records whose other side has not come.
  [[nodiscard]] std::vector<ShotRecord> unpaired() const;

 private:
  using Key = std::pair<std::uint32_t, std::uint64_t>;

  void judge(const ShotRecord& screen, const ShotRecord& server);
  void compare_targets(const ShotRecord& screen, const ShotRecord& server);
  void plot(const ShotRecord& screen, const ShotRecord& server);

  std::map<Key, ShotRecord> unpaired_;
  ShotTotals totals_;
  std::size_t agreed_points_ = 0;
};

}  // namespace tb
