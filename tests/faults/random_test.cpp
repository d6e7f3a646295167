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
  EXPECT_GT(findings.transfers, 20U);
  EXPECT_GT(findings.attachments, 20U);
  EXPECT_GT(findings.bulk_transfers, 5U);
  EXPECT_GT(findings.sleeps, 20U);
}

/// 3: a fade outlived a predicted teleport that never ran, and took hold again at the next one.
/// 9: a pose older than the history was not flagged.
/// 47 and 244: a sleeper was attached before its record was made.
/// 192 and 311: a client heard of a tuning after it had come into force.
/// 102 and 351: a hitch just after joining was taken for a round trip of seconds.
/// 515 and 1191: while commands were made far too early, the view was pushed far past its snapshots.
/// 208: a link narrower than the least rate was taken for a longer path, and its queue stayed full.
/// 259: extrapolation blends kept old packets in use while the view waited for a paused game.
/// 130: after a drop in ping, early commands had missed a tuning, and their shots were not marked as clamped.
TEST(RandomMatches, SeedsThatOnceFailedPass) {
  Findings findings;
  for (const std::uint64_t seed : {3U, 9U, 47U, 244U, 192U, 311U, 102U, 351U, 515U, 1191U, 208U, 259U, 130U})
    play_random_match(seed, findings);
  EXPECT_EQ(findings.breaches, std::vector<std::string>{});
}

}  // namespace
}  // namespace tb::medley
