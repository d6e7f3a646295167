#include <fcntl.h>
#include <sys/file.h>
#include <sys/inotify.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <tickback/client.hpp>
#include <tickback/files.hpp>
#include <tickback/host.hpp>
#include <tickback/tickets.hpp>

#include "hosting/host/access_control.hpp"
#include "hosting/host/build_time.hpp"
#include "hosting/host/tcp.hpp"
#include "hosting/host/wall_clock.hpp"

namespace tb::test {
namespace {

/// The least that a game can be. It gives the host no hooks.
struct Lobby : Game {
  struct Wave {
    bool hand = false;
    void describe(Schema& s) const { s.field("hand", hand); }
  };

  void describe(Types& types) const override {
    types.command<Wave>("wave");
    types.entity<Wave>("guest", {.per_client = 1});
  }
  void step(Step& /*step*/) const override {}
};

struct AHost : testing::Test {
  Host& start(HostConfig config = {any_loopback_port}) {
    config.log = [this](const LogRecord& record) {
      if (record.message.starts_with("this master")) unreachable.push_back(record.fields[0].second);
      if (record.message.starts_with("the wall clock"))
        clock_jumps.push_back(std::stoll(record.fields[0].second));
      if (record.message.starts_with("serving /metrics")) metrics = resolve(record.fields[0].second).value();
    };
    host = std::make_unique<Host>(Host::create(settings, config).value());
    EXPECT_TRUE(host->start(game));
    return *host;
  }

  Client connect(std::string_view name) {
    return Client::connect(clients_game, {.server = host->address(), .name = PlayerName(name)},
                           monotonic_now())
        .value();
  }

  void play_until(Client& client, const std::function<bool()>& done) {
    for (int tick = 0; !done(); ++tick) {
      ASSERT_LT(tick, 128 * 30);
      const Time now = host->tick().now;
      socket.receive(now, client);
      client.update(now);
      socket.send(client.drain());
    }
  }

  void play_until(Client& client, Client::State state) {
    play_until(client, [&] { return client.state() == state; });
  }

  [[nodiscard]] std::string health() const {
    const Tcp link(metrics);
    link.write("GET /healthz HTTP/1.1\r\n\r\n");
    return link.read(1000).substr(9, 3);
  }

  HostSettings settings;
  Lobby game, clients_game;
  Address metrics;
  std::vector<std::string> unreachable;
  std::vector<std::int64_t> clock_jumps;  ///< In seconds.
  std::unique_ptr<Host> host;
  UdpSocket socket = UdpSocket::bind(any_loopback_port).value();
};

TEST_F(AHost, ServesAnyGameAndItsSettingsReachTheRunningServer) {
  Console& console = start().console();
  for (const char* line :
       {"set tick_rate 20", "set motd Be kind", "set max_rewind_ms 120", "set bytes_per_second 20000"})
    EXPECT_TRUE(console.run(line)) << line;
  EXPECT_EQ(host->server().config().max_rewind, 120ms);
  EXPECT_EQ(host->server().config().bytes_per_second, 20'000);
  EXPECT_EQ(host->server().rate().hz, 128);
  EXPECT_FALSE(console.run("map other"));

  Client client = connect("Ada");
  play_until(client, Client::State::playing);
  EXPECT_EQ(client.logon().message.view(), "Be kind");
  EXPECT_EQ(client.logon().built.view(), tb::host::build_time());
  EXPECT_FALSE(client.may_switch());
  console.push("set allow_switches on", "test");
  play_until(client, [&] { return client.may_switch(); });
}

TEST_F(AHost, APlayersNameCannotRedirectAKickOrABan) {
  Console& console = start().console();
  Client client = connect("0.0.0.0/0");
  play_until(client, Client::State::playing);
  EXPECT_FALSE(console.run("ban 0.0.0.0/0"));
  EXPECT_FALSE(console.run("kick 1"));
  EXPECT_FALSE(console.run("ban 0 1fortnight"));
  EXPECT_EQ(console.run("filters").value(), "no rules");

  EXPECT_TRUE(console.run("reject clients other-keys"));
  play_until(client, Client::State::disconnected);
  EXPECT_EQ(client.ended()->detail, "this server admits only those on its list");
}

TEST_F(AHost, ANameIsFoundWithoutThePartsThatDoNotShowAndARuleNamesWhomItRemoves) {
  Console& console = start().console();
  Client client = connect("A\u200Bda\u00A0");
  play_until(client, Client::State::playing);
  EXPECT_TRUE(console.run("player ada"));
  EXPECT_FALSE(console.run("player \u200B"));

  ASSERT_TRUE(console.run("accept clients 127.0.0.0/24"));
  play_until(client, [&, ticks = 0]() mutable { return ++ticks > 2; });
  for (const char* line :
       {"ban 127.0.0.0/8", "ban other-addresses", "ban 192.0.2.1", "reject servers 127.0.0.1"})
    EXPECT_FALSE(console.run(line).value().starts_with("removed")) << line;
  EXPECT_PRED_FORMAT2(testing::IsSubstring,
                      "127.0.0.1 is banned too, since nobody else plays from it\nremoved \"A",
                      console.run("ban Ada").value());
  play_until(client, Client::State::disconnected);
}

struct AHostWithState : AHost {
  AHostWithState() { start({.address = any_loopback_port, .state_folder = mkdtemp(folder.data())}); }
  ~AHostWithState() override {
    host.reset();
    std::filesystem::remove_all(folder);
  }

  void tick_until(const std::function<bool()>& done) {
    for (int tick = 0; !done(); ++tick) {
      ASSERT_LT(tick, 128 * 30);
      host->tick();
    }
  }

  [[nodiscard]] bool lists(const std::string& part) const {
    return host->console().run("filters " + part).value() != "no rules";
  }
  [[nodiscard]] std::string file() const { return folder + "/filters.txt"; }

  std::string folder = testing::TempDir() + "tickback-host-XXXXXX";
};

TEST_F(AHostWithState, ABanHoldsAtOnceAndTicksGoOnUntilItIsSavedAndAnswered) {
  Client client = connect("Ada");
  play_until(client, Client::State::playing);
  const int other_writer = open(folder.c_str(), O_RDONLY);
  ASSERT_EQ(flock(other_writer, LOCK_EX), 0);

  std::vector<std::string> answers;
  for (const char* line : {"ban Ada", "echo next"})
    host->console().push(line, "test",
                         [&](const auto& output) { answers.push_back(output.value_or("failed")); });
  play_until(client, Client::State::disconnected);
  for (int tick = 0; tick < 64; ++tick) host->tick();
  EXPECT_TRUE(answers.empty());
  EXPECT_TRUE(lists("127.0.0.1"));

  close(other_writer);
  tick_until([&] { return answers.size() == 2; });
  EXPECT_TRUE(answers.at(0).ends_with("clients reject 127.0.0.1"));
  EXPECT_NE(files::read_text(file(), 4096).value().find("reject 127.0.0.1"), std::string::npos);
}

TEST_F(AHostWithState, ABanThatCouldNotBeSavedOutlastsTheMendingOfTheFile) {
  std::ofstream(file()) << "damaged\n";
  EXPECT_TRUE(host->console().run("ban 192.0.2.1").error().message.starts_with("the rule holds for now"));
  std::ofstream(file()) << "tickback filters 1\nclients reject 192.0.2.2\n";
  tick_until([&] { return lists("192.0.2.2"); });
  EXPECT_TRUE(lists("192.0.2.1"));

  EXPECT_TRUE(host->console().run("unban 192.0.2.1"));
  std::ofstream(file(), std::ios::app) << "clients reject 192.0.2.3\n";
  tick_until([&] { return lists("192.0.2.3"); });
  EXPECT_FALSE(lists("192.0.2.1"));
}

TEST_F(AHostWithState, AllTheBansOfAFileAreSavedInOneWrite) {
  std::ofstream config(folder + "/bans.cfg");
  for (int i = 0; i < 300; ++i) config << "ban 10.0." << i / 256 << '.' << i % 256 << '\n';
  config << "unban 10.0.0.0\n" << std::flush;
  const int watcher = inotify_init1(IN_NONBLOCK);
  // With both ends of each rename, no two events in a row are alike, so none are merged.
  ASSERT_GE(inotify_add_watch(watcher, folder.c_str(), IN_MOVE), 0);
  ASSERT_TRUE(host->console().exec(folder + "/bans.cfg"));

  std::string events(65536, 0);
  ASSERT_GT(read(watcher, events.data(), events.size()), 0);
  close(watcher);
  EXPECT_EQ(events.find(".filters.txt.tmp"), events.rfind(".filters.txt.tmp"));
  EXPECT_EQ(std::ranges::count(files::read_text(file()).value(), '\n'), 3 + 299);
}

TEST(AccessControl, AnEditCopiesNoListOnTheCallersThreadAndSurvivesAnEarlierOnesMerge) {
  host::AccessControl access_control = host::AccessControl::open("").value();
  access_control.start();
  const auto ban = [&](const char* subject) {
    return access_control.edit({.rule = {.subject = parse_filter_subject(subject).value()}});
  };
  ASSERT_TRUE(ban("192.0.2.1"));
  ASSERT_TRUE(access_control.submit().get());
  ASSERT_TRUE(ban("192.0.2.2"));
  EXPECT_TRUE(access_control.filters().clients.rules().empty());

  ASSERT_TRUE(access_control.refresh());
  EXPECT_EQ(access_control.filters().clients.rules().size(), 1U);
  EXPECT_EQ(access_control.edited().merged().value().clients.rules().size(), 2U);
  ASSERT_TRUE(access_control.finish());
  ASSERT_TRUE(access_control.refresh());
  EXPECT_EQ(access_control.filters().clients.rules().size(), 2U);
}

TEST_F(AHost, RefusesAStateFolderThatIsNotThere) {
  const std::string folder = testing::TempDir() + "tickback-no-such-folder";
  EXPECT_FALSE(Host::create(settings, {.address = any_loopback_port, .state_folder = folder}));
  EXPECT_FALSE(std::filesystem::remove(folder));
}

TEST_F(AHostWithState, AWallClockThatJumpsEitherWayIsLoggedAndCostsNoPlayerAndNoRule) {
  Client client = connect("Ada");
  play_until(client, Client::State::playing);
  ASSERT_TRUE(host->console().run("ban 192.0.2.1 7d"));
  for (const std::chrono::seconds by : {365 * 24h, -365 * 24h}) {
    clock_jumps.clear();
    {
      const WrongClock wrong(by);
      play_until(client, [&] { return clock_jumps.size() == 1; });
      EXPECT_EQ(lists("192.0.2.1"), by < 0s);
      ASSERT_TRUE(host->console().run("ban 192.0.2.2"));  // The file is written while the clock is wrong.
    }
    play_until(client, [&] { return clock_jumps.size() == 2; });
    EXPECT_LE(std::abs(clock_jumps.at(0) - by.count()), 2);
    EXPECT_LE(std::abs(clock_jumps.at(1) + by.count()), 2);
    EXPECT_TRUE(lists("192.0.2.1"));
    EXPECT_NE(files::read_text(file()).value().find("192.0.2.1 until"), std::string::npos);
  }
  EXPECT_EQ(client.state(), Client::State::playing);
}

TEST_F(AHost, ATicketThatAWrongClockRefusesIsToldThatTimeAndWorksOnceItIsMended) {
  const IssuerSecret issuer = IssuerSecret::generate();
  const SecretKey key = SecretKey::generate();
  settings.registered_only = true;
  settings.ticket_issuers = issuer.public_key().hex();
  ClientConfig config{.server = start().address()};
  config.key = key;
  config.credentials = issue_ticket(issuer, "ada", key.public_key(), wall_now() + 24h).value();
  {
    const WrongClock wrong(WallTime(std::chrono::sys_days(std::chrono::year(2200) / 6 / 15)) - wall_now());
    Client early = Client::connect(clients_game, config, monotonic_now()).value();
    play_until(early, Client::State::disconnected);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "the ticket has expired: the server's clock says 2200-06",
                        early.ended()->detail);
  }
  socket = UdpSocket::bind(any_loopback_port).value();
  Client client = Client::connect(clients_game, config, monotonic_now()).value();
  play_until(client, Client::State::playing);
}

TEST_F(AHost, GuessesAtThePasswordAreLimitedButComingWithoutOneIsNoGuess) {
  settings.password = std::string(128, 'p');
  start();
  const auto refusal_of = [&](const std::string& password) {
    socket = UdpSocket::bind(any_loopback_port).value();
    Client client =
        Client::connect(clients_game, {.server = host->address(), .password = password}, monotonic_now())
            .value();
    play_until(client, [&] { return client.ended() || client.state() == Client::State::playing; });
    return client.ended() ? client.ended()->detail : "";
  };
  for (int i = 0; i < 6; ++i) EXPECT_EQ(refusal_of(""), "this server needs a password");
  EXPECT_EQ(refusal_of(settings.password), "");
  for (int i = 0; i < 5; ++i) EXPECT_EQ(refusal_of(std::string(127, 'p')), "wrong password");
  // A slow machine may have earned another guess by now.
  for (int i = 0; i < 20 && refusal_of("guess") == "wrong password";) ++i;
  EXPECT_TRUE(refusal_of(settings.password).starts_with("too many wrong passwords"));
  EXPECT_FALSE(Client::connect(clients_game, {.password = std::string(129, 'p')}, monotonic_now()));
}

TEST_F(AHost, WarnsOfAMasterThatItsSocketCannotReach) {
  start({.address = any_loopback_port, .masters = {socket.address(), resolve("[::1]:27950").value()}});
  EXPECT_EQ(unreachable, std::vector<std::string>{"[::1]:27950"});
}

TEST_F(AHost, ServesNoPageToARequestWithAnOversizedHead) {
  start({.address = any_loopback_port, .metrics = any_loopback_port});
  std::string request = "GET /metrics HTTP/1.1\r\n";
  while (request.size() < 20'000) request += "Padding: text\r\n";
  const Tcp link(metrics);
  link.write(request + "\r\n");
  EXPECT_FALSE(link.read(12).ends_with("200"));
  host->tick();
  EXPECT_EQ(health(), "200");
}

TEST_F(AHost, IsHealthyOnlyWhileTicksAdvance) {
  const Tcp sidecar;
  start({.address = any_loopback_port, .metrics = any_loopback_port, .agones = sidecar.address()});
  const auto take_call = [&] {
    const Tcp call = sidecar.accept();
    std::string request;
    for (std::string next; !request.ends_with("}") && !request.ends_with("Length: 0\r\n\r\n") &&
                           !(next = call.read(1)).empty();)
      request += next;
    call.write("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n");
    return request.substr(0, request.find(" HTTP"));
  };
  const auto tick_until_health = [&] {
    for (int tick = 0; !sidecar.readable() || take_call() != "POST /health"; ++tick) {
      ASSERT_LT(tick, 128 * 30);
      host->tick();
    }
    host->tick();
  };
  tick_until_health();
  EXPECT_EQ(health(), "200");

  for (int tries = 0; health() != "503"; ++tries) {
    ASSERT_LT(tries, 300);
    if (sidecar.readable(100)) take_call();
  }
  if (sidecar.readable(300)) take_call();  // One may have been on its way.
  EXPECT_FALSE(sidecar.readable(2200));

  tick_until_health();
  EXPECT_EQ(health(), "200");
}

}  // namespace
}  // namespace tb::test
