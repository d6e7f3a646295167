#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <tickback/random.hpp>
#include <tickback/state_folder.hpp>

#include "hosting/access/support.hpp"
#include "support/data.hpp"

namespace tb::test {
namespace {

namespace fs = std::filesystem;

FilterRule numbered_rule(std::size_t number) {
  const AddressRange range{
      .host = {10, 0, static_cast<std::uint8_t>(number >> 8), static_cast<std::uint8_t>(number)}};
  return {.subject = range, .note = std::string(150, 'x')};
}

/// Runs `work` in a process of its own, which exits with 0 if it returns true.
pid_t start_child(const std::function<bool()>& work) {
  const pid_t child = fork();
  if (child == 0) _exit(work() ? 0 : 1);
  return child;
}

bool child_succeeds(pid_t child) {
  int status = 0;
  return waitpid(child, &status, 0) == child && status == 0;
}

class State : public testing::Test {
 protected:
  ~State() override { fs::remove_all(root); }

  static std::string scratch_folder() {
    std::string name = fs::temp_directory_path() / "tickback-state-XXXXXX";
    return mkdtemp(name.data());
  }

  [[nodiscard]] std::string at(const std::string& name) const { return folder.path() + '/' + name; }
  void write(const std::string& name, const std::string& text) const { std::ofstream(at(name)) << text; }

  /// As a process that has just started would see them.
  [[nodiscard]] std::size_t saved_rules() const {
    Filters filters;
    EXPECT_EQ(error_of(StateFolder::open(folder.path())->refresh(filters)), "no error");
    return filters.clients.rules().size();
  }

  std::string root = scratch_folder();
  StateFolder folder = StateFolder::open(root + "/new/state").value();
};

TEST_F(State, AKeyIsMadeOnceAndKeptPrivate) {
  const SecretKey key = folder.key("server").value();
  EXPECT_EQ(folder.key("server").value().bytes, key.bytes);
  EXPECT_NE(folder.key("player").value().bytes, key.bytes);
  EXPECT_EQ(fs::status(at("server.key")).permissions(), fs::perms{0600});
  EXPECT_EQ(fs::status(folder.path()).permissions(), fs::perms{0700});

  EXPECT_FAILS_WITH(save_key(at("server.key"), SecretKey::generate()), "exists already");
  EXPECT_FAILS_WITH(save_ticket(at("server.key"), {}), "exists already");
  EXPECT_FAILS_WITH(load_issuer_key(at("server.key")), R"("key", not "issuer-key")");
  EXPECT_FAILS_WITH(folder.key("../server"), "cannot name a key");
  EXPECT_FAILS_WITH(StateFolder::open(at("server.key")), "not a folder");
  EXPECT_EQ(load_key(at("server.key")).value().bytes, key.bytes);
}

TEST_F(State, LevelsAreKeptByTheirHashesAndTheOldestMakeRoom) {
  const std::vector<std::uint8_t> bytes{0, 255, 10, 13};
  const LevelInfo first{LevelName("../../escape"), bytes.size(), {1}};
  EXPECT_EQ(folder.find_level(first), std::nullopt);
  folder.keep_level(first, bytes);
  EXPECT_EQ(folder.find_level(first), bytes);

  const fs::path levels = fs::path(folder.path()) / "levels";
  const fs::path file = levels / ("01" + std::string(62, '0'));
  fs::copy(file, levels / "notes");
  fs::resize_file(file, std::uintmax_t{256} << 20);
  fs::last_write_time(file, fs::last_write_time(file) - 1h);
  const LevelInfo second{{}, bytes.size(), {2}};
  folder.keep_level(second, bytes);
  EXPECT_FALSE(fs::exists(file));
  EXPECT_EQ(folder.find_level(second), bytes);
  EXPECT_TRUE(fs::exists(levels / "notes"));
}

TEST_F(State, ADamagedOrNewerFileIsRefusedAndLeftAlone) {
  const std::string zeros(64, '0');
  const std::string start = "tickback key 1\npublic " + zeros + "\nsecret ";
  for (const auto& [text, cause] :
       std::vector<std::pair<std::string, std::string>>{{"", "server.key:1: the file must start with"},
                                                        {"tickback key 2\n", "newer Tickback"},
                                                        {start + "00", "64 hexadecimal digits"},
                                                        {start + zeros, "do not match"}}) {
    write("server.key", text);
    EXPECT_FAILS_WITH(folder.key("server"), cause);
    EXPECT_EQ(read_file(at("server.key")), text);
  }
  for (const char* text : {"", "tickback filters 3\n", "tickback filters 1\nclients rej"}) {
    write("filters.txt", text);
    EXPECT_FAILS_WITH(folder.add_rule(FilterSide::clients, numbered_rule(1)), "filters.txt:");
    EXPECT_EQ(read_file(at("filters.txt")), text);
  }
}

TEST_F(State, AnEditKeepsWhatWasWrittenByHand) {
  const std::string kept = "# ours\ntickback filters 1\n\n# The office\nclients   accept 192.0.2.1  # door\n";
  write("filters.txt",
        kept + "clients reject 10.0.0.1 until 2031-01-01\nservers accept ::1\nclients reject ::1\n");
  fs::permissions(at("filters.txt"), fs::perms{0640});
  const FilterSubject subject = parse_filter_subject("::1").value();
  ASSERT_TRUE(folder.add_rule(FilterSide::servers, {.subject = subject, .note = "x\nclients reject ::/0"}));
  EXPECT_TRUE(folder.remove_rule(FilterSide::clients, subject).value());
  EXPECT_FALSE(folder.remove_rule(FilterSide::clients, subject).value());
  EXPECT_EQ(folder.remove_expired_rules(noon - 365 * 24h).value(), 0U);
  EXPECT_EQ(folder.remove_expired_rules(noon).value(), 1U);
  EXPECT_EQ(read_file(at("filters.txt")), kept + "servers reject ::1 # x clients reject ::/0\n");
  EXPECT_EQ(fs::status(at("filters.txt")).permissions(), fs::perms{0640});
}

TEST_F(State, RefreshFollowsTheFileAndKeepsTheLastGoodRules) {
  Filters filters;
  EXPECT_TRUE(folder.refresh(filters).value());
  EXPECT_FALSE(folder.refresh(filters).value());
  ASSERT_TRUE(folder.add_rule(FilterSide::clients, numbered_rule(1)));
  EXPECT_TRUE(folder.refresh(filters).value());
  write("filters.txt", "tickback filters 1\noops\n");
  EXPECT_FAILS_WITH(folder.refresh(filters), "filters.txt:2: ");
  EXPECT_FALSE(folder.refresh(filters).value());
  EXPECT_FALSE(filters.clients.accepts(host("10.0.0.1"), noon));
}

TEST_F(State, AFolderThatHasLostItsListIsRefusedButOneThatNeverHadAnyIsNot) {
  ASSERT_TRUE(folder.key("server"));
  EXPECT_EQ(saved_rules(), 0U);
  ASSERT_TRUE(folder.add_rule(FilterSide::clients, numbered_rule(1)));
  fs::rename(at("filters.txt"), at("away"));
  Filters filters;
  EXPECT_FAILS_WITH(StateFolder::open(folder.path())->refresh(filters), "has gone");

  fs::rename(at("away"), at("filters.txt"));
  ASSERT_TRUE(folder.refresh(filters));
  for (const char* name : {"filters.txt", ".filters-seen"}) ASSERT_TRUE(fs::remove(at(name)));
  EXPECT_FAILS_WITH(folder.refresh(filters), "has gone");
  EXPECT_FAILS_WITH(folder.add_rule(FilterSide::clients, numbered_rule(2)), "has gone");
  EXPECT_EQ(filters.clients.rules().size(), 1U);
}

TEST_F(State, ALastingRuleOutlivesATimedOneInAFileThatIsOfFormatTwoOnlyMeanwhile) {
  const std::string lasting = "tickback filters 1 # ours\nclients accept ::1\n";
  write("filters.txt", lasting);
  ASSERT_TRUE(
      folder.add_rule(FilterSide::clients, {.subject = parse_filter_subject("::1").value(), .until = noon}));
  EXPECT_TRUE(read_file(at("filters.txt")).starts_with("tickback filters 2 # ours\n"));
  Filters filters;
  ASSERT_TRUE(folder.refresh(filters));
  EXPECT_FALSE(filters.clients.accepts(host("::1"), noon - 1s));
  EXPECT_NE(filters.clients.match(host("::1"), noon), nullptr);
  EXPECT_EQ(folder.remove_expired_rules(noon).value(), 1U);
  EXPECT_EQ(read_file(at("filters.txt")), lasting);
}

TEST_F(State, EveryRuleThatWasSavedSurvivesAKill) {
  Random random(9);
  std::size_t saved = 0;
  for (int round = 0; round < 40; ++round) {
    std::array<int, 2> receipts{};
    ASSERT_EQ(pipe(receipts.data()), 0);
    const pid_t child = start_child([&] {
      std::size_t next = saved;
      while (folder.add_rule(FilterSide::clients, numbered_rule(next)) && ::write(receipts[1], "+", 1) == 1)
        ++next;
      return false;
    });
    ASSERT_GT(child, 0);
    close(receipts[1]);
    char receipt = 0;
    EXPECT_EQ(read(receipts[0], &receipt, 1), 1);
    sleep_until(monotonic_now() + random.below(3000) * 1us);
    kill(child, SIGKILL);
    EXPECT_FALSE(child_succeeds(child));
    std::size_t confirmed = saved + 1;
    while (read(receipts[0], &receipt, 1) == 1) ++confirmed;
    close(receipts[0]);

    saved = saved_rules();
    ASSERT_GE(saved, confirmed);
    ASSERT_LE(saved, confirmed + 1);
  }
  EXPECT_LE(std::distance(fs::directory_iterator(folder.path()), {}),
            3);  // The list, its marker and one draft.
}

TEST_F(State, ProcessesThatShareAFolderLoseNoRuleAndAgreeOnAKey) {
  std::vector<pid_t> children;
  for (std::size_t first = 0; first < 40; first += 10) {
    children.push_back(start_child([&] {
      const Result<SecretKey> key = folder.key("server");
      for (std::size_t i = first; i < first + 10; ++i) {
        if (!folder.add_rule(FilterSide::clients, numbered_rule(i))) return false;
      }
      return key && key->bytes == folder.key("server").value().bytes;
    }));
  }
  for (const pid_t child : children) EXPECT_TRUE(child_succeeds(child));
  EXPECT_EQ(saved_rules(), 40U);
}

TEST_F(State, AWriteThatRunsOutOfRoomLeavesTheOldFile) {
  ASSERT_TRUE(folder.add_rule(FilterSide::clients, numbered_rule(1)));
  EXPECT_TRUE(child_succeeds(start_child([&] {
    const rlimit room{100, 100};
    std::signal(SIGXFSZ, SIG_IGN);
    return setrlimit(RLIMIT_FSIZE, &room) == 0 &&
           error_of(folder.add_rule(FilterSide::clients, numbered_rule(2))) ==
               at("filters.txt") + ": cannot save it: File too large";
  })));
  EXPECT_EQ(saved_rules(), 1U);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);  // The list and its marker.
}

TEST_F(State, AReadOnlyFolderCanBeReadAndSaysWhyNotWritten) {
  ASSERT_TRUE(folder.key("server"));
  for (const std::string& path : {root, root + "/new", at("server.key")})
    fs::permissions(path, fs::perms{0755});
  fs::permissions(folder.path(), fs::perms{0555});
  EXPECT_TRUE(child_succeeds(start_child([&] {
    constexpr uid_t nobody = 65534;  // Modes do not bind root.
    return (getuid() != 0 || setuid(nobody) == 0) && folder.key("server") &&
           error_of(folder.key("player")) == at("player.key") + ": cannot save it: Permission denied";
  })));
  fs::permissions(folder.path(), fs::perms{0700});
}

using StoredFormats = State;

TEST_F(StoredFormats, FormatOneStaysReadable) {
  const std::string samples = TICKBACK_TESTS_DIR "/hosting/access/format-1";
  const PublicKey player = load_key(samples + "/player.key").value().public_key();
  const IssuerSecret issuer = load_issuer_key(samples + "/issuer.key").value();
  const std::vector<std::uint8_t> ticket = load_ticket(samples + "/player.ticket").value();
  const std::array trusted{issuer.public_key()};
  const Ticket checked = check_ticket(ticket, player, trusted, noon).value();
  EXPECT_EQ(checked.account.view(), "sample");
  EXPECT_EQ(to_string(checked.expires), "2040-01-01T00:00:00Z");

  Filters filters;
  fs::copy(samples + "/filters.txt", folder.path());  // Reading it leaves a marker beside it.
  ASSERT_TRUE(folder.refresh(filters));
  EXPECT_EQ(filters.clients.match(host("192.0.2.1"), noon)->note, "flooding");
  EXPECT_TRUE(filters.clients.accepts(host("192.0.2.7"), noon));
  EXPECT_FALSE(filters.clients.accepts(key_of(0xAB), noon));
  EXPECT_TRUE(filters.servers.accepts(host("2001:db8::1"), noon));
  EXPECT_FALSE(filters.servers.accepts(host("192.0.2.7"), noon));
}

}  // namespace
}  // namespace tb::test
