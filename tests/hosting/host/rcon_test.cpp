#include <atomic>
#include <thread>
#include <tickback/rcon.hpp>

#include "hosting/host/password_checker.hpp"
#include "hosting/host/rcon_server.hpp"
#include "hosting/host/tcp.hpp"

namespace tb::test {
namespace {

/// For small numbers, and -1.
std::string frame(int id, char type, const std::string& body = "") {
  const std::string zeros(3, 0);
  return static_cast<char>(body.size() + 10) + zeros + static_cast<char>(id) +
         std::string(3, id < 0 ? '\xff' : '\0') + type + zeros + body + std::string(2, 0);
}

struct Rcon : testing::Test {
  ~Rcon() override {
    stopping = true;
    ticker.join();
  }

  RconClient log_in(std::string_view password = "pw") const {
    return RconClient::connect(server.address(), password, 60s).value();
  }

  Console console;
  host::RconServer server = host::RconServer::listen(any_loopback_port, console, "pw").value();
  std::atomic<bool> stopping = false;
  std::thread ticker{[this] {
    for (; !stopping; std::this_thread::sleep_for(1ms)) console.run_queued();
  }};
};

TEST_F(Rcon, AnswersKeepTheirOrderHoweverTheRequestsAreCut) {
  const std::string requests =
      frame(0, 3, "pw") + frame(5, 2, "echo a") + frame(6, 0) + frame(7, 2, "") + frame(8, 2, "get");
  const std::string answers = frame(0, 0) + frame(0, 2) + frame(5, 0, "a") + frame(6, 0) +
                              frame(6, 0, {0, 1, 0, 0}) + frame(7, 0) + frame(8, 0, "error: usage: get NAME");
  for (const std::size_t piece : {std::size_t{1}, std::size_t{11}, requests.size()}) {
    const Tcp link(server.address());
    for (std::size_t at = 0; at < requests.size(); at += piece) link.write(requests.substr(at, piece));
    EXPECT_EQ(link.read(answers.size()), answers);
  }
}

TEST_F(Rcon, NothingRunsWithoutALogin) {
  const Tcp link(server.address());
  link.write(frame(1, 2, "echo a") + frame(2, 3, "p") + frame(3, 2, "echo b"));
  EXPECT_EQ(link.read(1000), frame(-1, 2) + frame(2, 0) + frame(-1, 2));
}

TEST_F(Rcon, TheMarkAfterAnAnswerIsNotTakenForALineOfTheLog) {
  RconClient client = log_in();
  ASSERT_TRUE(client.follow());
  EXPECT_EQ(client.run("echo a").value(), "a");
  EXPECT_EQ(client.read(60s).value(), "");
}

TEST_F(Rcon, ABadSizeEndsTheConnection) {
  for (const std::string& size :
       {std::string("\x09\0\0\0", 4), std::string("\x01\x10\0\0", 4), std::string("GET ")}) {
    const Tcp link(server.address());
    link.write(size);
    EXPECT_EQ(link.read(1), "");
  }
}

TEST_F(Rcon, IdleStrangersCannotKeepTheOperatorOut) {
  RconClient earlier = log_in();
  std::vector<std::unique_ptr<Tcp>> idlers(50);
  for (auto& idler : idlers) idler = std::make_unique<Tcp>(server.address());
  EXPECT_EQ(log_in().run("echo in").value(), "in");
  EXPECT_EQ(earlier.run("echo still").value(), "still");
  EXPECT_EQ(idlers.front()->read(1), "");
}

TEST_F(Rcon, ANewPasswordLogsEveryoneOut) {
  RconClient client = log_in();
  RconClient follower = log_in();
  ASSERT_TRUE(follower.follow());
  server.set_password("new");
  EXPECT_TRUE(follower.read(60s).error().message.ends_with("the password has changed"));
  EXPECT_FALSE(follower.closed());
  EXPECT_FALSE(client.run("echo a"));
  EXPECT_EQ(log_in("new").run("echo a").value(), "a");
  server.set_password("");
  EXPECT_FALSE(RconClient::connect(server.address(), ""));
}

TEST_F(Rcon, AFollowerThatStopsReadingHoldsUpNobodyAndLearnsWhatItMissed) {
  RconClient slow = log_in();
  ASSERT_TRUE(slow.follow());
  constexpr std::size_t published = 4000;  // 16 MB, which is more than the kernel's buffers take.
  for (std::size_t i = 0; i < published; ++i) server.publish({std::string(4000, 'x')});
  EXPECT_EQ(log_in().run("echo served").value(), "served");

  std::size_t received = 0;
  std::size_t missed = 0;
  while (received + missed < published) {
    const Result<std::string> piece = slow.read(60s);
    ASSERT_TRUE(piece);
    const std::string& line = *piece;
    ASSERT_FALSE(line.empty());
    if (line.starts_with('x')) ++received;
    if (line.starts_with("warning: fell behind")) missed += std::stoul(line.substr(line.find('=') + 1));
  }
  EXPECT_GT(missed, 0U);
  EXPECT_EQ(received + missed, published);
}

TEST(PasswordChecker, FiveFailuresShutOneSourcePrefixOutForAWhileEvenWithThePassword) {
  using Verdict = host::PasswordChecker::Verdict;

  host::PasswordChecker lock;
  lock.set_password("pw");
  const Time start;
  Address guesser{Address::Family::ipv6, {0x20, 0x01, 0x0d, 0xb8}};
  for (int i = 0; i < 5; ++i, ++guesser.host[15])
    EXPECT_EQ(lock.check(start, guesser, "guess"), Verdict::wrong);
  EXPECT_EQ(lock.check(start + 4s, guesser, "pw"), Verdict::throttled);
  EXPECT_EQ(lock.check(start + 4s, any_loopback_port, "pw"), Verdict::right);
  EXPECT_EQ(lock.check(start + 5s, guesser, "guess"), Verdict::wrong);
  EXPECT_EQ(lock.check(start + 6s, guesser, "pw"), Verdict::throttled);
  EXPECT_EQ(lock.check(start + 10s, guesser, "pw"), Verdict::right);
}

}  // namespace
}  // namespace tb::test
