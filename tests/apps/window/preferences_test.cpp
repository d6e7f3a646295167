#include "window/preferences.hpp"

#include <filesystem>

#include "support/data.hpp"
#include "window/controls.hpp"

namespace window {
namespace {

struct PreferencesFile : testing::Test {
  PreferencesFile() { EXPECT_NE(mkdtemp(folder.data()), nullptr); }
  ~PreferencesFile() override { std::filesystem::remove_all(folder); }

  [[nodiscard]] std::string path() const { return folder + "/settings.txt"; }
  [[nodiscard]] tb::Result<Preferences> load(const std::string& text) const {
    std::ofstream(path()) << text;
    return Preferences::load(path());
  }

  std::string folder = testing::TempDir() + "tickback-XXXXXX";
};

TEST_F(PreferencesFile, ComesBackAsItWasSaved) {
  EXPECT_EQ(Preferences::load(path()).value(), Preferences{});
  Preferences mine{.name = "Zoë = \"%s\" ## x", .sensitivity = 1.234567F, .field_of_view = 90};
  mine.key(Action::jump) = "Mouse2";
  mine.key(Action::use) = "=";
  mine.key(Action::give) = "";
  ASSERT_TRUE(mine.save(path()));
  EXPECT_EQ(Preferences::load(path()).value(), mine);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
  EXPECT_FALSE(mine.save(folder + "/missing/settings.txt"));
}

TEST_F(PreferencesFile, OfVersionOneIsReadHoweverAnEditorLeftIt) {
  EXPECT_EQ(load("\xEF\xBB\xBFtickback arena settings 1\r\n\r\n# mine\r\n fov = 90 ").value().field_of_view,
            90);
}

TEST_F(PreferencesFile, ThatIsWrongIsRefusedByLine) {
  EXPECT_TRUE(load("tickback arena settings 2\n").error().message.starts_with(path() + ":1: "));
  for (const std::string line : {"fov=500", "fov=nan", "fov", "fog=1", "key.jump=Banana"})
    EXPECT_TRUE(load("tickback arena settings 1\n\n" + line).error().message.starts_with(path() + ":3: "))
        << line;
}

TEST(Controls, ATapWithinOneFrameCountsAndAWheelIsNeverHeld) {
  Preferences mine;
  mine.key(Action::jump) = "wheelup";
  Controls controls(mine);
  for (const Action action : {Action::fire, Action::jump, Action::forward}) controls.press(action);
  controls.release(Action::fire);
  const arena::Input first = controls.take_input({});
  const arena::Input second = controls.take_input({});
  EXPECT_TRUE(first.fire && first.jump);
  EXPECT_FALSE(second.fire || second.jump);
  EXPECT_EQ(second.forward, arena::Input::full_stick);
}

}  // namespace
}  // namespace window
