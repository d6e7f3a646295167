#include <utility>

#include "support/duel.hpp"

namespace tb::test {
namespace {

using Reason = Disconnect::Reason;
using State = Client::State;

std::vector<std::uint8_t> random_level(std::size_t size, std::uint64_t seed) {
  Random random(seed);
  std::vector<std::uint8_t> level(size);
  for (std::uint8_t& byte : level) byte = static_cast<std::uint8_t>(random.below(255));
  return level;
}

/// A server and a client in one process, with nothing between them.
struct Listen {
  Listen() { reconnect(); }

  void reconnect() { client = Client::connect(client_game, {.entropy = entropy}, now).value(); }

  /// `tap` sees each datagram before its receiver does.
  void run(Duration length, const std::function<void(Endpoint&, const Datagram&)>& tap = {}) {
    const auto carry = [&](Endpoint& from, Endpoint& to) {
      const std::span<const Datagram> drained = from.drain();
      const std::vector<Datagram> datagrams(drained.begin(), drained.end());
      for (const Datagram& datagram : datagrams) {
        if (tap) tap(to, datagram);
        deliver_local(&to == &server ? now : now - client_lag, {&datagram, 1}, to);
      }
    };
    for (const Time end = now + length; now < end; now += 4ms) {
      client->input(Input{.aim = {}, .run = 100});
      client->update(now - client_lag);
      carry(*client, server);
      server.update(now);
      carry(server, *client);
    }
  }

  Random random{1};
  Entropy entropy = [this](std::span<std::uint8_t> out) {
    for (std::uint8_t& byte : out) byte = static_cast<std::uint8_t>(random.next());
  };
  Time now;
  Duration client_lag{};  ///< Of its clock.
  Duel server_game, client_game;
  Server server = Server::create(server_game, {.entropy = entropy}, now).value();
  std::optional<Client> client;
};

TEST(Connection, GoesThroughEachStateAndGetsTheLevelFromTheServer) {
  const std::vector<std::uint8_t> level = random_level(300'000, 1);
  Match match({}, 7, level);
  Puppet& player = match.add(Seat::with(150ms, 30ms, 0.2));
  std::vector<State> states;
  float progress = 0;
  player.each_frame = [&](Time /*now*/) {
    if (states.empty() || states.back() != player.client().state()) states.push_back(player.client().state());
    ASSERT_GE(player.client().load_progress(), std::exchange(progress, player.client().load_progress()));
  };
  ASSERT_TRUE(match.lab.run_until_playing());
  EXPECT_LT(match.lab.now(), Time{10s});  // With this much loss, other seeds take from 5 to 9 s.
  EXPECT_EQ(player.duel.level, level);
  EXPECT_EQ(match.server().info(player.client().id()).state, ClientInfo::State::playing);
  match.run(1s);
  match.lab.finish();

  EXPECT_EQ(states, (std::vector{State::connecting, State::loading, State::playing, State::leaving,
                                 State::disconnected}));
  EXPECT_EQ(match.judge.leaves.at(0).reason, Reason::left);
  EXPECT_TRUE(match.server().all<Pawn>().empty());
  EXPECT_EQ(match.server().stats().clients_lost, 0U);
}

TEST(Connection, AServerRunsInTheClientsOwnProcess) {
  Listen listen;
  listen.run(1s);
  EXPECT_EQ(listen.client->state(), State::playing);
  EXPECT_NEAR(listen.server.all<Pawn>().first()->position.y, 92, 6);
}

TEST(Connection, AClientWhoseClockPausedPlaysOn) {
  for (const Duration pause : {400ms, 3000ms}) {
    Listen listen;
    listen.run(1s);
    listen.client_lag = pause;
    for (const Time end = listen.now + pause; listen.now < end; listen.now += 4ms)
      listen.server.update(listen.now);
    listen.run(2s);
    const std::uint64_t before = listen.server.stats().commands.run;
    listen.run(1s);
    EXPECT_NEAR(static_cast<double>(listen.server.stats().commands.run - before), 128, 2);
  }
}

TEST(Connection, TwoLevelChangesDuringALoadEndOnTheLastLevel) {
  Match match({}, 7, random_level(1'200'000, 1));
  Puppet& player = match.add(Seat::with(100ms, 10ms, 0.1));
  match.run(2s);
  ASSERT_EQ(player.client().state(), State::loading);
  ASSERT_TRUE(match.server().change_level(random_level(900'000, 2)));
  match.run(1s);
  ASSERT_TRUE(match.server().change_level(random_level(50'000, 3)));
  ASSERT_TRUE(match.lab.run_until_playing());

  EXPECT_EQ(player.duel.level, random_level(50'000, 3));
  player.input.run = 100;
  match.run(1s);
  EXPECT_GT(match.truth(player).position.y, 80);
}

TEST(Connection, NoInputOfTheOldLevelRunsInTheNew) {
  Match match;
  Puppet& player = match.join(Seat::with(300ms, 30ms, 0.1));
  player.input.run = 500;
  match.run(1s);
  const EntityId old_pawn = match.id_of(player);
  ASSERT_TRUE(match.server().change_level(random_level(10, 1)));
  match.run(100ms);
  player.input.run = 0;
  match.run(4s);

  ASSERT_EQ(player.client().state(), State::playing);
  EXPECT_NE(match.id_of(player), old_pawn);
  EXPECT_EQ(match.truth(player).position, Vec3{});
  EXPECT_EQ(player.client().stats().corrections, 0U);
  EXPECT_EQ(match.server().stats().clients_joined, 1U);
}

TEST(Connection, ALevelThatTheServerCannotLoadChangesNothing) {
  Match match;
  Puppet& player = match.join();
  EXPECT_EQ(match.server().change_level(std::vector<std::uint8_t>{0xFF}).error().message,
            "this level is cursed");
  match.run(1s);
  EXPECT_EQ(player.client().state(), State::playing);
  EXPECT_TRUE(match.id_of(player));
}

TEST(Connection, APinnedKeyAdmitsItsServerAndNoOther) {
  Match match;
  Puppet& trusting = match.add({}, {.server_key = match.server().public_key()});
  Puppet& wary = match.add({}, {.server_key = SecretKey::generate().public_key()});
  match.run(1s);
  EXPECT_EQ(trusting.client().state(), State::playing);
  EXPECT_EQ(wary.client().ended()->reason, Reason::wrong_key);
  EXPECT_EQ(match.server().clients().size(), 1U);
}

TEST(Connection, TheServerLearnsTheClientsKey) {
  const SecretKey key = SecretKey::generate();
  Match match;
  Puppet& player = match.add({}, {.key = key});
  match.run(1s);
  EXPECT_EQ(match.server().info(player.client().id()).key, key.public_key());
}

TEST(Connection, AFullServerAndAnotherGameEachSaySo) {
  Match match({.max_clients = 1});
  match.judge.crates = 9;
  Puppet& stranger = match.add();
  match.run(1s);
  EXPECT_EQ(stranger.client().ended()->reason, Reason::wrong_game);

  match.judge.crates = 8;
  match.join();
  Puppet& late = match.add();
  match.run(1s);
  EXPECT_EQ(late.client().ended()->reason, Reason::server_full);
}

TEST(Connection, AKickAndATimeoutGiveBothEndsTheReason) {
  Seat doomed;
  doomed.up.outages = doomed.down.outages = {{5s, 60s}};
  Match match;
  Puppet& kicked = match.join();
  Puppet& silent = match.join(doomed);
  match.server().kick(kicked.client().id(), "for camping");
  match.run(12s);

  EXPECT_EQ(kicked.client().ended()->reason, Reason::kicked);
  EXPECT_EQ(kicked.client().ended()->detail, "for camping");
  EXPECT_EQ(silent.client().ended()->reason, Reason::timed_out);
  ASSERT_EQ(match.judge.leaves.size(), 2U);
  EXPECT_EQ(match.judge.leaves[1].reason, Reason::timed_out);
  EXPECT_EQ(match.server().stats().clients_lost, 2U);
  EXPECT_TRUE(kicked.client().view().all<Pawn>().empty());
}

TEST(Connection, ABadConfigNamesItsField) {
  Duel game;
  EXPECT_EQ(Server::create(game, {.tick_rate = 64, .snapshot_rate = 128}, {}).error().message,
            "snapshot_rate is 128; it must be from 10 to 64");
  EXPECT_EQ(Client::connect(game, {.fade = 2s}, {}).error().message,
            "fade is 2000 ms; it must be from 0 to 1000 ms");
}

TEST(Connection, ReconnectingFromOneAddressWorksWhileOldPacketsStillArrive) {
  Listen listen;
  std::deque<std::tuple<Time, bool, Datagram>> delayed;
  const auto repeat_later = [&](Endpoint& to, const Datagram& datagram) {
    delayed.emplace_back(listen.now + 2s, &to == &listen.server, datagram);
    for (; std::get<Time>(delayed.front()) <= listen.now; delayed.pop_front()) {
      Endpoint& receiver =
          std::get<bool>(delayed.front()) ? static_cast<Endpoint&>(listen.server) : *listen.client;
      receiver.receive(listen.now, {}, std::get<Datagram>(delayed.front()).bytes());
    }
  };
  for (int session = 0; session < 100; ++session) {
    listen.reconnect();
    listen.run(100ms, repeat_later);
    ASSERT_TRUE(listen.client->send(Note{session, {}}));
    listen.run(50ms, repeat_later);
    ASSERT_EQ(listen.client->state(), State::playing) << session;
    ASSERT_EQ(listen.server.clients().size(), 1U);
    ASSERT_EQ(listen.server_game.notes.size(), static_cast<std::size_t>(session) + 1);
  }
}

TEST(Connection, BadDatagramsAreDroppedAndCountedAndChangeNothing) {
  Listen clean;
  Listen abused;
  clean.run(500ms);
  abused.run(500ms);
  const std::uint64_t dropped_before =
      abused.server.stats().traffic.dropped() + abused.client->stats().traffic.dropped();

  Random random(2);
  std::uint64_t bad = 0;
  std::map<Endpoint*, Datagram> previous;
  abused.run(2s, [&](Endpoint& to, const Datagram& good) {
    std::vector<std::uint8_t> flipped(good.bytes().begin(), good.bytes().end());
    flipped[random.below(static_cast<std::uint32_t>(good.size))] ^=
        static_cast<std::uint8_t>(1 << random.below(8));
    std::vector<std::uint8_t> junk = random_level(random.below(1500), random.next());
    if (junk.size() > 30) junk[0] = static_cast<std::uint8_t>(random.below(9));
    for (const Bytes bytes : {Bytes(flipped), Bytes(junk), good.bytes().first(good.size - 1),
                              good.bytes().first(random.below(23))}) {
      to.receive(abused.now, {}, bytes);
    }
    to.receive(abused.now, {.port = 9}, flipped);
    bad += 5;
    if (previous.contains(&to)) to.receive(abused.now, {}, previous[&to].bytes()), ++bad;
    previous[&to] = good;
  });
  clean.run(2s);

  EXPECT_EQ(
      abused.server.stats().traffic.dropped() + abused.client->stats().traffic.dropped() - dropped_before,
      bad);
  EXPECT_EQ(abused.server.stats().state_hash, clean.server.stats().state_hash);
  EXPECT_EQ(abused.server.stats().traffic.bytes_sent, clean.server.stats().traffic.bytes_sent);
  EXPECT_EQ(abused.client->stats().traffic.bytes_sent, clean.client->stats().traffic.bytes_sent);
}

}  // namespace
}  // namespace tb::test
