#include <gtest/gtest.h>

#include "target.hpp"

namespace tb::fuzz {
namespace {

TEST(Fuzz, EverySeedGetsAllTheWayIn) {
  for (const Target* target : targets) {
    const Inputs seeds = target->seeds();
    for (std::size_t i = 0; i < seeds.size(); ++i)
      EXPECT_TRUE(target->run(seeds[i])) << target->name << ' ' << i;
    EXPECT_FALSE(target->run("")) << target->name;
  }
}

TEST(Fuzz, PacketsAreInTheClearSoThatChangesToThemAreParsed) {
  EXPECT_NE(server_target.seeds()[0].find("in the clear"), std::string::npos);
  EXPECT_NE(client_target.seeds()[0].find(std::string(20, 'a')), std::string::npos);
}

/// Each once ended the program, most only under the sanitizers.
TEST(Fuzz, NoFindingComesBack) {
  std::size_t played = 0;
  const std::filesystem::directory_iterator findings(TICKBACK_SOURCE_DIR "/fuzz/findings");
  for (const std::filesystem::directory_entry& finding : findings) {
    const std::size_t before = played;
    for (const Target* target : targets) {
      if (!finding.path().filename().string().starts_with(target->name)) continue;
      target->run(source_file(finding));
      ++played;
    }
    EXPECT_EQ(played, before + 1) << finding << " must begin with a target's name";
  }
}

}  // namespace
}  // namespace tb::fuzz
