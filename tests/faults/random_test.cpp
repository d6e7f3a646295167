#include <gtest/gtest.h>

#include "faults/random_match.hpp"

namespace tb::medley {
namespace {

TEST(RandomMatches, KeepEveryPromise) {
  Findings findings;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) play_random_match(seed, findings);
  EXPECT_EQ(findings.breaches, std::vector<std::string>{});
  EXPECT_GT(findings.hits, 1000U);
  EXPECT_GT(findings.shots_compared, findings.hits + 1000);
  EXPECT_GT(findings.corrections, 100U);
  EXPECT_GT(findings.faults, 40U);
  EXPECT_GT(findings.levels, 4U);
}

/// 3: a fade outlived a predicted teleport that never ran, and took hold again at the next one.
/// 102 and 351: a hitch just after joining was taken for a round trip of seconds.
/// 515 and 1191: while commands were made far too early, the view was pushed far past its snapshots.
TEST(RandomMatches, SeedsThatOnceFailedPass) {
  Findings findings;
  for (const std::uint64_t seed : {3U, 102U, 351U, 515U, 1191U}) play_random_match(seed, findings);
  EXPECT_EQ(findings.breaches, std::vector<std::string>{});
}

}  // namespace
}  // namespace tb::medley
