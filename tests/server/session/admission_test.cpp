#include <algorithm>
#include <map>

#include "support/network.hpp"

namespace tb::test {
namespace {

using Why = Disconnect::Reason;
using Seated = ClientInfo::State;
using Machine = Network::Machine;

bool plays(const Machine& machine) {
  return machine.client && machine.client->state() == Client::State::playing;
}

std::optional<Why> why_gone(const Machine& machine) {
  const std::optional<Disconnect>& gone = machine.client->ended();
  return gone ? std::optional(gone->reason) : std::nullopt;
}

/// Credentials of 1 are a registration, of 2 a ban, and of 3 a bot's.
Admission check_credentials(const Applicant& applicant) {
  if (applicant.credentials.empty()) return {};
  if (applicant.credentials[0] == 2) return {.refusal = "banned for " + std::string(applicant.name.view())};
  if (applicant.credentials[0] == 3) return {.is_bot = true};
  return {.account = Text<64>("account")};
}

TEST(Seating, ASeatGoesRoundItsStatesAndTheClientGetsTheLogon) {
  Network net({.logon = {Text<512>("be nice"), Text<64>("1.2"), Text<32>("today")}});
  Machine& machine = net.add({.name = PlayerName("Red")});
  net.run(1s);
  EXPECT_EQ(machine.client->logon().message.view(), "be nice");
  EXPECT_EQ(machine.client->logon().version.view(), "1.2");
  EXPECT_EQ(machine.client->logon().built.view(), "today");
  ASSERT_TRUE(net.server.change_level({}));
  net.run(1s);
  machine.client->leave();
  net.run(500ms);

  std::vector<Seated> states;
  for (const ClientInfo& change : net.changes) states.push_back(change.state);
  EXPECT_EQ(states, (std::vector{Seated::connecting, Seated::loading, Seated::playing, Seated::loading,
                                 Seated::playing, Seated::zombie}));
  EXPECT_EQ(net.changes.back().name.view(), "Red");
  EXPECT_EQ(net.changes.back().ended->reason, Why::left);
  net.run(1s);
  EXPECT_EQ(net.server.info({0}).state, Seated::vacant);
}

TEST(Seating, AZombieIsNeitherAPlayerNorAFreeSeat) {
  Network net({.max_clients = 1});
  net.add();
  net.run(1s);
  net.server.kick({0}, "");
  Machine& next = net.add();
  net.run(700ms);
  EXPECT_EQ(net.server.info({0}).state, Seated::zombie);
  EXPECT_TRUE(net.server.clients().empty());
  EXPECT_FALSE(net.server.spawn(Pawn{}, {0}));
  EXPECT_EQ(next.client->state(), Client::State::connecting);
  EXPECT_EQ(net.server.stats().traffic.dropped_stranger, 0U);
  net.run(1s);
  EXPECT_TRUE(plays(next));
}

TEST(Seating, LastWordsOutlastAnOutage) {
  Network net({}, {.delay = 20ms, .outages = {{1s, 300ms}}});
  Machine& machine = net.add();
  net.run(1s);
  net.server.send({0}, Note{7, {}});
  net.server.kick({0}, "goodbye");
  net.run(2s);
  ASSERT_EQ(machine.notes.size(), 1U);
  EXPECT_EQ(why_gone(machine), Why::kicked);
  EXPECT_EQ(machine.client->ended()->detail, "goodbye");
}

TEST(Seating, APlayerWhoCrashedTakesTheirSeatBackAtOnceFromAnyAddress) {
  Network net({.max_clients = 1});
  const ClientConfig config{.key = SecretKey::generate(net.entropy)};
  Machine& machine = net.add(config);
  net.run(1s);
  machine.address = net.new_address();
  net.connect(machine, config);
  net.run(400ms);
  EXPECT_TRUE(plays(machine));
  EXPECT_EQ(net.game.leaves.at(0).reason, Why::replaced);
}

TEST(Seating, AClientKeepsItsPlayerWhenItsAddressChanges) {
  Network net({}, {.delay = 40ms, .jitter = 20ms, .loss = 0.1});
  Machine& machine = net.add();
  net.run(3s);
  const EntityId pawn = net.server.all<Pawn>().first_key();
  machine.address = net.new_address();
  net.run(15s);
  EXPECT_TRUE(plays(machine));
  EXPECT_EQ(net.server.info({0}).address, machine.address);
  EXPECT_EQ(net.server.all<Pawn>().first_key(), pawn);
}

TEST(Seating, AForgedSourceGetsLessThanItSentAndIsNotFollowed) {
  Network net;
  Machine& machine = net.add();
  net.run(1s);
  Machine& victim = net.machines.emplace_back();
  victim.address = net.new_address();
  std::uint64_t sent = 0;
  for (int frame = 0; frame < 200; ++frame) {
    net.run(10ms);
    machine.client->update(net.now);
    for (const Datagram& datagram : machine.client->drain()) {
      net.up.send(net.now, victim.address, datagram.bytes());
      sent += datagram.size;
    }
  }
  EXPECT_GT(victim.received.size(), 0U);
  EXPECT_LT(victim.received.size() * 10, sent);
  EXPECT_EQ(net.server.info({0}).address, machine.address);
}

TEST(Seating, ARegisteredPlayerDisplacesTheNewestWhoIsNot) {
  Network net({.max_clients = 3, .admit = check_credentials});
  const auto join = [&](const std::vector<std::uint8_t>& credentials) -> Machine& {
    Machine& machine = net.add({.name = PlayerName("spam"), .credentials = credentials});
    net.run(2s);
    return machine;
  };
  const Machine& oldest = join({});
  const Machine& newer = join({});
  const Machine& member = join({1});
  EXPECT_EQ(join({2}).client->ended()->detail, "banned for spam");
  EXPECT_EQ(why_gone(join({})), Why::server_full);

  EXPECT_TRUE(plays(join({1})));
  EXPECT_EQ(why_gone(newer), Why::displaced);
  EXPECT_TRUE(plays(oldest));
  EXPECT_TRUE(plays(join({1})));
  EXPECT_EQ(why_gone(join({1})), Why::server_full);
  EXPECT_TRUE(plays(member));
}

TEST(Seating, BotsGiveWayToAsManyAsArriveButNotToOneWhoIsRefused) {
  Network net({.max_clients = 4, .admit = check_credentials});
  const auto add = [&](const std::vector<std::uint8_t>& credentials) {
    return &net.add({.credentials = credentials});
  };
  const std::array bots{add({3}), add({3}), add({3}), add({3})};
  const auto bots_playing = [&] {
    net.run(2s);
    return std::ranges::count_if(bots, [](const Machine* bot) { return plays(*bot); });
  };
  EXPECT_EQ(bots_playing(), 4);
  const std::array refused{add({2}), add({3})};
  EXPECT_EQ(bots_playing(), 4);
  EXPECT_EQ(why_gone(*refused[1]), Why::server_full);

  const std::array guests{add({}), add({}), add({})};
  EXPECT_EQ(bots_playing(), 1);
  const Machine* member = add({1});
  EXPECT_EQ(bots_playing(), 0);
  EXPECT_TRUE(plays(*member));
  for (const Machine* guest : guests) EXPECT_TRUE(plays(*guest));
  EXPECT_EQ(why_gone(*bots[0]), Why::server_full);
  EXPECT_EQ(net.server.stats().clients_lost, 0U);
}

TEST(Seating, ASeatThatIsComingFreeGoesToAPersonBeforeABotThatAskedFirst) {
  Network net({.max_clients = 1, .admit = check_credentials});
  Machine& leaver = net.add();
  net.run(1s);
  leaver.client->leave();
  const Machine& bot = net.add({.credentials = {3}});
  net.run(300ms);
  const Machine& person = net.add();
  net.run(2s);
  EXPECT_TRUE(plays(person));
  EXPECT_EQ(why_gone(bot), Why::server_full);
}

TEST(Seating, AClientThatDistrustsTheServerNeverSaysWhoItIs) {
  Network net;
  const Machine& machine = net.add({.trusts = [](const PublicKey& /*key*/) { return false; }});
  net.run(1s);
  EXPECT_EQ(why_gone(machine), Why::refused);
  EXPECT_TRUE(net.changes.empty());
}

TEST(Seating, NobodyKeepsASeatByLoadingForEver) {
  Network net({.load_timeout = 1s});
  Machine& machine = net.add();
  machine.game.loaded = 0.5F;
  for (std::uint8_t level = 0; level < 6; ++level) {
    ASSERT_TRUE(net.server.change_level(std::vector<std::uint8_t>(1000, level)));
    net.run(500ms);
  }
  ASSERT_EQ(why_gone(machine), Why::timed_out);
  EXPECT_EQ(machine.client->ended()->detail, "the level took too long to load");
}

/// Seven machines contend for five seats. Both ends number their messages from 0 in each connection.
class Churn {
 public:
  explicit Churn(std::uint64_t seed)
      : net_({.max_clients = 5, .tick_rate = 32, .timeout = 3s, .load_timeout = 4s},
             {.delay = 60ms, .jitter = 40ms, .loss = 0.15, .duplicate = 0.05}, seed) {
    for (int i = 0; i < 7; ++i) keys_[&net_.machines.emplace_back()] = SecretKey::generate(net_.entropy);
    for (Machine& machine : net_.machines) machine.address = net_.new_address();
    net_.game.each_tick = [this](Server& server) { exchange_notes(server); };
  }

  void disturb() {
    Machine& machine = *std::next(net_.machines.begin(), net_.random.below(7));
    switch (net_.random.below(8)) {
      case 0:
        if (machine.client) machine.client->leave();
        break;
      case 1: machine.client.reset(); break;
      case 2: machine.address = net_.new_address(); break;
      case 3: net_.server.kick({static_cast<std::uint16_t>(net_.random.below(5))}, ""); break;
      case 4: change_level(); break;
      default: net_.connect(machine, {.key = keys_[&machine], .timeout = 3s}); sent_up_[&machine] = 0;
    }
  }

  void play(Duration length) {
    for (const Time end = net_.now + length; net_.now < end; net_.run(20ms)) {
      for (Machine& machine : net_.machines) {
        if (machine.client && machine.client->send(Note{sent_up_[&machine], {}})) ++sent_up_[&machine];
        if (!machine.notes.empty()) {
          ASSERT_EQ(machine.notes.back().number + 1, std::ssize(machine.notes));
          ASSERT_TRUE(std::ranges::is_sorted(machine.notes, std::less_equal{}, &Note::number));
        }
      }
    }
  }

  /// Returns how many play.
  std::size_t expect_nobody_hangs() {
    std::size_t playing = 0;
    for (const Machine& machine : net_.machines) {
      if (!machine.client || why_gone(machine)) continue;
      EXPECT_TRUE(plays(machine));
      EXPECT_EQ(machine.game.level, net_.game.level);
      ++playing;
    }
    EXPECT_EQ(net_.server.clients().size(), playing);
    return playing;
  }

  void expect_every_seat_back() {
    for (Machine& machine : net_.machines) machine.client.reset();
    net_.run(6s);
    for (std::uint16_t seat = 0; seat < 5; ++seat) EXPECT_EQ(net_.server.info({seat}).state, Seated::vacant);
    EXPECT_TRUE(net_.server.all<Pawn>().empty());
    EXPECT_EQ(net_.game.leaves.size(), net_.server.stats().clients_joined);
  }

 private:
  void change_level() {
    const auto fill = static_cast<std::uint8_t>(net_.random.below(3));
    EXPECT_TRUE(net_.server.change_level(std::vector<std::uint8_t>(std::size_t{fill} * 30'000, fill)));
  }

  void exchange_notes(Server& server) {
    for (const ClientInfo& change : std::exchange(net_.changes, {})) {
      if (change.state == Seated::connecting) sent_down_[change.id] = heard_[change.id] = 0;
    }
    for (const auto [client, note] : server.messages<Note>()) EXPECT_EQ(note.number, heard_[client]++);
    for (const ClientId client : server.clients()) server.send(client, Note{sent_down_[client]++, {}});
  }

  Network net_;
  std::map<const Machine*, SecretKey> keys_;
  std::map<const Machine*, int> sent_up_;
  std::map<ClientId, int> sent_down_, heard_;
};

TEST(Seating, UnderChurnAndLossNoSeatLeaksNobodyHangsAndMessagesComeOnceInOrder) {
  std::size_t playing = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    Churn churn(seed);
    Random pauses(seed);
    for (int i = 0; i < 60; ++i) {
      churn.disturb();
      churn.play(pauses.below(600) * 1ms);
    }
    churn.play(8s);
    playing += churn.expect_nobody_hangs();
    churn.expect_every_seat_back();
  }
  EXPECT_GT(playing, 24U);
}

}  // namespace
}  // namespace tb::test
