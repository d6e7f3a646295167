#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <thread>
#include <tickback/console.hpp>
#include <tickback/random.hpp>

namespace tb {
namespace {

struct AConsole : testing::Test {
  AConsole() {
    Settings& settings = console.settings();
    settings.add("motd", motd, 200, "Shown on joining");
    settings.add("gravity", gravity, 0, 1000, "Downwards");
    settings.add("rcon_password", password, 16, "For RCON");
    settings.traits("rcon_password").secret = true;
    console.add({"pair", "FIRST [SECOND]", "Shows its words", [](Console::Arguments words) {
                   return Console::Output(words[0] + "|" + (words.size() > 1 ? words[1] : ""));
                 }});
    std::string name = testing::TempDir() + "console-XXXXXX";
    folder = mkdtemp(name.data());
  }
  ~AConsole() override { std::filesystem::remove_all(folder); }

  static std::string shown(const Console::Output& output) {
    return output ? *output : "error: " + output.error().message;
  }
  std::string run(std::string_view line) { return shown(console.run(line)); }

  std::string write(const std::string& name, std::string_view text) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
    return (folder / name).string();
  }

  std::string motd, password, log;
  int gravity = 800;
  std::filesystem::path folder;
  Console console{[this](const LogRecord& record) { log += record.text() + "\n"; }};
};

TEST_F(AConsole, SplitsWordsAtSpacesAndKeepsQuotedOnesWhole) {
  EXPECT_EQ(run(" pair\t\"a b\"  c // note\r\n"), "a b|c");
  EXPECT_EQ(run(R"(pair "say \"hi\" \\ \d" "" # note)"), R"(say "hi" \ \d|)");
  EXPECT_EQ(run("pair http://a/b #1"), "http://a/b|#1");
  EXPECT_EQ(run("#pair a"), "");
  EXPECT_EQ(run("pair \"a"), "error: a quote is not closed");
  EXPECT_EQ(run("pair"), "error: usage: pair FIRST [SECOND]");
  EXPECT_EQ(run("pair a b c"), "error: usage: pair FIRST [SECOND]");
  EXPECT_EQ(run("piar a"), R"(error: unknown command "piar"; the nearest is pair)");
  EXPECT_FALSE(console.run("echo " + std::string(Console::max_line_size, 'x')));
}

TEST_F(AConsole, NoTextBecomesASecondCommand) {
  EXPECT_EQ(run("echo hi; set gravity 1"), "hi; set gravity 1");
  EXPECT_FALSE(console.run("echo hi\nset gravity 1"));
  EXPECT_FALSE(console.run("set motd hi; set gravity 1"));
  EXPECT_FALSE(console.run("set motd = hi"));
  EXPECT_EQ(gravity, 800);
  EXPECT_EQ(motd, "");
}

TEST_F(AConsole, AnyQuotedTextReadsBackAndIsSafeToPrint) {
  Random random(5);
  constexpr std::string_view awkward = "\"\\ ;#/nx1\n\r\x1b\xc2\x9b\xe2\x80\xa8\xff";
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (int i = 0; i < round % 20; ++i) text += awkward[random.next() % awkward.size()];
    const std::string answer = run("set motd " + quote(text));
    ASSERT_EQ(motd, text);
    ASSERT_EQ(answer, "motd = " + quote(text));
    ASSERT_EQ(answer.find_first_of("\n\r\x1b\xff"), std::string::npos);
  }
  EXPECT_EQ(quote("é\u009b\u2028\xc3"), R"("é\xc2\x9b\xe2\x80\xa8\xc3")");
  EXPECT_EQ(run(R"(echo "\x1b[2J")"), R"(\x1b[2J)");
  EXPECT_EQ((LogRecord{"joined", {{"name", "a seat=1\n"}, {"seat", "2"}}}.text()),
            R"(joined name="a seat=1\x0a" seat=2)");
}

TEST_F(AConsole, ANameAloneShowsOrSetsASetting) {
  EXPECT_EQ(run("motd good day"), R"(motd = "good day")");
  EXPECT_EQ(run("gravity"), R"(gravity = "800")");
  EXPECT_EQ(run("help gravity"), "gravity = \"800\"\nDownwards: an integer from 0 to 1000");
  EXPECT_EQ(run("list o"), "motd = \"good day\"\nrcon_password = (not set)");
  EXPECT_EQ(console.complete("g"), (std::vector<std::string>{"get", "gravity"}));
}

TEST_F(AConsole, AChangeIsAnnouncedOnceAndCanBeRefused) {
  int changes = 0;
  console.settings().traits("gravity") = {.effect = Settings::Effect::next_map, .changed = [&]() -> Result<> {
                                            if (gravity == 13) return fail("unlucky");
                                            ++changes;
                                            return {};
                                          }};
  EXPECT_EQ(run("set gravity 5"), R"(gravity = "5" (takes effect at the next map))");
  run("set gravity 5");
  EXPECT_EQ(run("set gravity 13"), "error: unlucky");
  EXPECT_EQ(gravity, 5);
  EXPECT_EQ(changes, 1);
}

TEST_F(AConsole, FilesRunEachOtherByRelativePathsAndMayCreateSettings) {
  write("parts/a.cfg", "exec b.cfg");
  write("parts/b.cfg", "\xEF\xBB\xBF// From Windows\r\nset g_gravity 5\r\n");
  EXPECT_TRUE(console.exec(write("main.cfg", "exec parts/a.cfg\nset gravity 7")));
  EXPECT_EQ(gravity, 7);
  EXPECT_EQ(console.settings().get("g_gravity").value(), "5");
  EXPECT_EQ(log, "warning: these unknown settings and commands have no effect file=" +
                     (folder / "main.cfg").string() + " names=g_gravity\n");
  EXPECT_EQ(run("set mtod x"), R"(error: unknown setting "mtod"; the nearest is motd)");
}

TEST_F(AConsole, AnUnknownNameStopsAFileOnlyIfItIsATypoOrGoingOnWouldBeUnsafe) {
  bool locked = false;
  console.settings().add("locked", locked, "Keeps strangers out");
  console.settings().traits("locked").protective = true;
  const auto outcome = [&](const std::string& name) {
    return shown(console.exec(write("a.cfg", "set " + name + " hunter2")));
  };
  for (const char* name :
       {"gravety", "lokced", "LOCKD", "rcon_passwd", "g_password", "SV_Password", "rcon_password2"}) {
    EXPECT_NE(outcome(name).find("unknown setting"), std::string::npos) << name;
    EXPECT_EQ(outcome(name).find("hunter2"), std::string::npos);
  }
  for (const char* name : {"mod", "mood", "motd2", "locked2", "rcon", "sv_pass", "line1", "line2"})
    EXPECT_EQ(outcome(name), "") << name;
  EXPECT_EQ(std::ranges::count(log, '\n'), 8);
  EXPECT_EQ((run("list") + log).find("sv_pass = \""), std::string::npos);
  EXPECT_TRUE(console.exec(write("a.cfg", "set g_password \"\"")));
}

TEST(Printable, KeepsWholeCharactersAndSpellsOutBrokenOnes) {
  EXPECT_EQ(printable("\u00E9\u00E9\u20AC\U0001F600\uFEFF"), "\u00E9\u00E9\u20AC\U0001F600\uFEFF");
  EXPECT_EQ(printable("\u00E9\xFF"), "\u00E9\\xff");
  EXPECT_EQ(printable("\xC0\xAF \xED\xA0\x80 \xF4\x90\x80\x80 \xE2\x82"),
            R"(\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82)");
}

TEST_F(AConsole, ANameMatchesWhateverItsUnderscores) {
  EXPECT_TRUE(console.exec(write("a.cfg", "set rconpassword hunter2\nset gra_vity 5\nset gra_vity heavy")));
  EXPECT_EQ(password, "hunter2");
  EXPECT_EQ(gravity, 5);
  EXPECT_NE(log.find("warning: ignored a setting"), std::string::npos);
  EXPECT_FALSE(console.exec(write("a.cfg", "set rconpassword far-too-long-to-be-taken")));
  EXPECT_FALSE(console.exec(write("a.cfg", "set gravity heavy")));
}

TEST_F(AConsole, ASecretInAFileThatEveryUserCanReadIsWarnedOf) {
  const std::string path = write("a.cfg", "set motd hi\nset rcon_password hunter2");
  for (const int mode : {0600, 0640, 0644}) {
    EXPECT_EQ(log, "");
    std::filesystem::permissions(path, static_cast<std::filesystem::perms>(mode));
    ASSERT_TRUE(console.exec(path));
  }
  EXPECT_EQ(log, "warning: every user can read the file that holds this secret name=rcon_password at=" +
                     path + ":2\n");
}

TEST_F(AConsole, WorkForTheEndStartsAfterTheLastLineEvenIfThatFailed) {
  int gravity_then = 0;
  console.add({"later", "", "", [&](Console::Arguments /*none*/) {
                 console.answer_at_end([&] {
                   gravity_then = gravity;
                   return std::async(std::launch::deferred, [] { return Console::Output("done"); });
                 });
                 return Console::Output("begun");
               }});
  EXPECT_EQ(run("later"), "begun\ndone");
  write("inner.cfg", "later");
  EXPECT_FALSE(console.exec(write("outer.cfg", "exec inner.cfg\ngravity 5\ngravity oops")));
  EXPECT_EQ(gravity_then, 5);
}

TEST_F(AConsole, AFileStopsAtItsFirstErrorAndNamesTheLine) {
  const std::string path = write("bad.cfg", "set gravity 1\n\nset gravity x\nset gravity 2");
  EXPECT_EQ(shown(console.exec(path)),
            "error: " + path + R"(:3: gravity must be an integer from 0 to 1000, not "x")");
  EXPECT_EQ(gravity, 1);
  EXPECT_NE(run("exec /dev/zero").find("not an ordinary file"), std::string::npos);
}

TEST_F(AConsole, FilesCannotRunForEver) {
  const auto failure = [&](const std::string& name) { return shown(console.exec((folder / name).string())); };
  write("a", "exec b");
  write("b", "exec ./a");
  EXPECT_TRUE(failure("a").ends_with("runs itself"));

  for (int depth = 0; depth < 9; ++depth) {
    std::string lines;
    for (int i = 0; i < 10; ++i) lines += "exec " + std::to_string(depth + 1) + "\n";
    write(std::to_string(depth), lines);
  }
  write("9", "\n\n\n\n\n\n\n\n\n\n");
  EXPECT_TRUE(failure("0").ends_with("more than 8 deep"));
  EXPECT_TRUE(failure("2").ends_with("at most 20000 lines"));

  std::string many;
  for (int i = 0; i < 300; ++i) many += "set s" + std::to_string(i) + " x\n";
  write("many", many);
  EXPECT_EQ(failure("many"), "");
  EXPECT_TRUE(console.settings().contains("s255"));
  EXPECT_FALSE(console.settings().contains("s256"));
  EXPECT_TRUE(log.ends_with(" s255\" more=44\n"));
}

TEST_F(AConsole, AQueuedFileRunsAFewLinesAtATimeAndBeforeTheNextQueuedLine) {
  std::string lines;
  for (int i = 1; i <= 100; ++i) lines += "gravity " + std::to_string(i) + "\n";
  write("inner.cfg", lines);
  std::vector<std::string> answers;
  for (const std::string& line :
       {"exec " + write("outer.cfg", "exec inner.cfg\ngravety 5"), std::string("gravity")})
    console.push(line, "test", [&](const Console::Output& output) { answers.push_back(shown(output)); });
  for (gravity = 0; answers.size() < 2; std::this_thread::yield()) {
    const int before = gravity;
    console.run_queued(4);
    ASSERT_LE(gravity, before + 4);
  }
  EXPECT_NE(answers[0].find("outer.cfg:2: unknown command"), std::string::npos);
  EXPECT_EQ(answers[1], R"(gravity = "100")");
}

TEST_F(AConsole, SlowWorkHoldsBackItsAnswerButNotTheCaller) {
  std::promise<Console::Output> work;
  console.add({"slow", "", "", [&](Console::Arguments /*none*/) {
                 console.answer_after(work.get_future());
                 return Console::Output("begun");
               }});
  std::string answer;
  console.push("slow", "test", [&](const Console::Output& output) { answer = shown(output); });
  console.run_queued();
  EXPECT_EQ(answer, "");
  work.set_value("done");
  console.run_queued();
  EXPECT_EQ(answer, "begun\ndone");
}

TEST_F(AConsole, AFileMayStateItsVersionAndMustBeUtf8OutsideItsComments) {
  const auto outcome = [&](std::string_view text) { return shown(console.exec(write("a.cfg", text))); };
  EXPECT_EQ(outcome("Tickback Config 1\nSET Gravity +5 // caf\xE9"), R"(gravity = "5")");
  EXPECT_TRUE(
      outcome("tickback config 2\nset gravity 6").ends_with("from a newer Tickback; this one reads 1"));
  EXPECT_TRUE(outcome("tickback key 1").ends_with(R"(:1: the file is of the kind "key", not "config")"));
  EXPECT_TRUE(outcome("\nset motd caf\xE9").ends_with(":2: this line is not UTF-8; save the file as UTF-8"));
  EXPECT_EQ(std::tie(gravity, motd), std::tuple(5, ""));
}

TEST_F(AConsole, ASecretIsInNoAnswerAndNoLog) {
  const std::string file = write("slip.cfg", "set admin_pass hunter2\nset rcon_pasword hunter2");
  std::string answers;
  for (const std::string& line : std::vector<std::string>{
           "set rcon_password hunter2", "rcon_password hunter2", "get rcon_password", "help rcon_password",
           "exec " + file, "list", "set rcon_password hunter2-is-far-too-long", "set rcon_passwd hunter2",
           "set rcon_password=hunter2 x", "rcon_password=hunter2", "hunter2",
           "set rcon_password \"hunter2"}) {
    console.push(line, "test", [&](const Console::Output& output) { answers += shown(output) + "\n"; });
  }
  console.run_queued();
  EXPECT_EQ(password, "hunter2");
  EXPECT_EQ((answers + log).find("hunter2"), std::string::npos) << answers << log;
  EXPECT_FALSE(console.settings().get("rcon_password"));
  EXPECT_EQ(console.settings().assign("rcon_password:hunter2").error().message.find("hunter2"),
            std::string::npos);
}

TEST_F(AConsole, EachHasItsOwnBoundedQueueWhichOtherThreadsMayFill) {
  Console other;
  std::thread([&] {
    for (std::size_t i = 1; i <= Console::max_queued; ++i)
      EXPECT_TRUE(console.push("gravity " + std::to_string(i), "test"));
    EXPECT_FALSE(console.push("gravity 0", "test"));
  }).join();
  other.run_queued();
  EXPECT_EQ(gravity, 800);
  console.run_queued(3);
  EXPECT_EQ(gravity, 3);
  console.run_queued();
  EXPECT_EQ(gravity, 256);
}

}  // namespace
}  // namespace tb
