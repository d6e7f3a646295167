#include <deque>
#include <tickback/link.hpp>

#include "apps/arena/trials.hpp"
#include "arena/bots/bot.hpp"
#include "support/allocations.hpp"

namespace arena::test {
namespace {

/// Counts what the calls inside it allocate, and nothing of the links' or the bots'.
struct Meter {
  template <class Calls>
  void measure(Calls calls) {
    const std::size_t before = tb::test::allocations();
    calls();
    total += tb::test::allocations() - before;
  }

  std::size_t total = 0;
};

struct Seated {
  Seated(LevelCache& levels, std::uint16_t number)
      : bot(levels, {weapon_for(number)}, tb::Random(number)),
        client(tb::Client::connect(bot.game(), {.server = {.port = number}}, {}).value()),
        up(conditions, tb::Random(number, 1), {}),
        down(conditions, tb::Random(number, 2), {}) {}

  tb::LinkConditions conditions{.delay = 60ms, .jitter = 15ms, .loss = 0.1, .duplicate = 0.05};
  Bot bot;
  tb::Client client;
  tb::Link up, down;
};

TEST(Allocation, OnlyGrowthAllocatesOnEitherEnd) {
  LevelCache levels(LevelCache::Navigation::with);
  Arena arena(levels);
  tb::Server server = tb::Server::create(arena, {}, {}, trial_in("", Mode::deathmatch).level).value();
  std::deque<Seated> seats;
  for (std::uint16_t number = 0; number < 12; ++number) seats.emplace_back(levels, number);

  Meter meter;
  const auto deliver = [&](tb::Link& link, tb::Endpoint& to, tb::Time now) {
    while (const tb::Datagram* datagram = link.receive(now))
      meter.measure([&] { to.receive(now, datagram->peer, datagram->bytes()); });
  };
  const auto play_until = [&](tb::Time end) {
    for (tb::Time now = server.next_tick_at(); now < end; now = server.next_tick_at()) {
      for (Seated& seat : seats) {
        deliver(seat.down, seat.client, now);
        meter.measure([&] { seat.bot.before_frame(seat.client, now), seat.client.update(now); });
        seat.bot.after_frame(seat.client, now);
        seat.up.send(now, seat.client.drain());
        deliver(seat.up, server, now);
      }
      meter.measure([&] { server.update(now); });
      for (const tb::Datagram& datagram : server.drain()) seats[datagram.peer.port].down.send(now, datagram);
    }
  };

  // Buffers go on growing for over a minute, at a pace that depends on how the match goes.
  play_until(tb::Time{88s});
  ASSERT_EQ(server.stats().clients_joined, seats.size());
  EXPECT_GT(std::exchange(meter.total, 0), 100U);  // Joining does allocate, so the meter works.
  play_until(tb::Time{100s});
  // That is 20,000 ticks and frames. A client still allocates when it first comes near a door, say, or
  // keeps more baselines than ever before.
  EXPECT_LT(meter.total, 100U);
  EXPECT_GT(arena.deaths(), 3U);
  EXPECT_GT(seats[0].client.stats().corrections, 0U);
}

}  // namespace
}  // namespace arena::test
