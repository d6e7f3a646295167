#include "support/duel.hpp"

namespace tb::test {
namespace {

using Blob = std::vector<std::uint8_t>;

Blob blob_of(std::size_t size, std::uint64_t seed = 1) {
  Blob blob(size);
  Random random(seed);
  for (std::uint8_t& byte : blob) byte = static_cast<std::uint8_t>(random.next());
  return blob;
}

/// What one end's lists of transfers have shown.
struct Tally {
  void add(std::span<const BulkTransfer> transfers) {
    for (const BulkTransfer& transfer : transfers) {
      partial += transfer.arrived > 0 && !transfer.is_complete() ? 1 : 0;
      if (!transfer.is_complete()) continue;
      if (transfer.is_incoming) {
        received.emplace_back(transfer.tag, Blob(transfer.bytes.begin(), transfer.bytes.end()));
      } else {
        delivered.push_back(transfer.tag);
      }
    }
  }

  std::vector<std::pair<std::uint32_t, Blob>> received;
  std::vector<std::uint32_t> delivered;
  int partial = 0;
};

struct Exchange : Match {
  explicit Exchange(const Seat& seat) : player(join(seat)) {
    judge.each_tick = [this](Server& now) { on_server.add(now.bulk_transfers()); };
    player.each_frame = [this](Time /*now*/) { on_client.add(player.client().bulk_transfers()); };
  }

  Puppet& player;
  Tally on_server, on_client;
};

TEST(Bulk, TransfersArriveWholeAndInOrderEitherWayOverABadLink) {
  Seat seat = Seat::with(120ms, 30ms, 0.15);
  seat.up.duplicate = seat.down.duplicate = 0.1;
  seat.down.outages = seat.up.outages = {{5s, 1s}};
  Exchange match(seat);
  const std::vector<std::pair<std::uint32_t, Blob>> sent{
      {7, blob_of(600'000)}, {0, {}}, {UINT32_MAX, blob_of(1)}, {7, blob_of(20'000, 2)}};
  for (const auto& [tag, blob] : sent) {
    ASSERT_TRUE(match.server().send_bulk(match.player.client().id(), tag, blob));
    ASSERT_TRUE(match.player.client().send_bulk(tag, blob));
  }
  match.run(40s);
  for (const Tally* tally : {&match.on_server, &match.on_client}) {
    EXPECT_TRUE(tally->received == sent);
    EXPECT_EQ(tally->delivered, (std::vector<std::uint32_t>{7, 0, UINT32_MAX, 7}));
    EXPECT_GT(tally->partial, 100);
  }
}

TEST(Bulk, ATransferHoldsUpNeitherChatNorSnapshots) {
  for (const double bytes_per_second : {20e3, 200e3, 2e6}) {
    SCOPED_TRACE(bytes_per_second);
    Seat seat = Seat::with(40ms);
    seat.up.bytes_per_second = seat.down.bytes_per_second = bytes_per_second;
    Exchange match(seat);
    Client& client = match.player.client();
    const Blob blob(static_cast<std::size_t>(bytes_per_second * 20));
    ASSERT_TRUE(match.server().send_bulk(client.id(), 1, blob));
    ASSERT_TRUE(client.send_bulk(1, blob));
    Duration total_age{};
    for (std::size_t line = 1; line <= 60; ++line) {
      match.server().send(client.id(), Note{});
      ASSERT_TRUE(client.send(Note{}));
      match.run(200ms);
      ASSERT_EQ(match.player.notes.size(), line);
      ASSERT_EQ(match.judge.notes.size(), line);
      ASSERT_LT(client.stats().update_age, 100ms);
      total_age += client.stats().update_age;
    }
    EXPECT_LT(total_age / 60, 36ms) << "an idle link gives 24";
    const CommandCounts counts = match.server().stats().commands;
    EXPECT_EQ(counts.starved + counts.frozen + counts.too_old, 0U);
    for (const BulkTransfer& transfer : client.bulk_transfers())
      EXPECT_GT(transfer.arrived, transfer.size / 6) << "it uses what is spare";
  }
}

TEST(Bulk, ASenderIsToldWhenThereIsNoRoom) {
  Exchange match({});
  const ClientId id = match.player.client().id();
  const Blob largest(max_bulk_size + 1);
  EXPECT_FALSE(match.server().send_bulk(id, 0, largest));
  EXPECT_FALSE(match.player.client().send_bulk(0, largest));
  EXPECT_FALSE(match.server().send_bulk(ClientId{9}, 0, {}));
  EXPECT_TRUE(match.server().send_bulk(id, 0, Bytes(largest).first(max_bulk_size)));
  EXPECT_TRUE(match.server().send_bulk(id, 0, Bytes(largest).first(max_bulk_size)));
  EXPECT_FALSE(match.server().send_bulk(id, 0, Blob(1)));
}

TEST(Bulk, UploadsTakeTurnsOnceTheyFillTheirMemoryAndAllFinish) {
  Match match({.tick_rate = 32});
  const Blob large(30 << 20);
  for (std::size_t i = 0; i < 4; ++i) ASSERT_TRUE(match.join().client().send_bulk(0, large));
  std::size_t most_held = 0;
  int complete = 0;
  match.judge.each_tick = [&](Server& server) {
    std::size_t held = 0;
    for (const BulkTransfer& transfer : server.bulk_transfers()) {
      held += transfer.arrived;
      complete += transfer.is_complete() ? 1 : 0;
    }
    most_held = std::max(most_held, held);
  };
  match.run(90s);
  EXPECT_EQ(complete, 4);
  EXPECT_LT(most_held, 90U << 20);
}

TEST(Bulk, SlowUploadsOfOthersHoldUpNobody) {
  Seat narrow = Seat::with(40ms);
  narrow.up.bytes_per_second = 20'000;
  Exchange match({});
  for (int i = 0; i < 2; ++i) ASSERT_TRUE(match.join(narrow).client().send_bulk(0, Blob(max_bulk_size)));
  match.run(1s);
  ASSERT_TRUE(match.player.client().send_bulk(1, blob_of(400'000)));
  match.run(6s);
  EXPECT_EQ(match.on_server.received.size(), 1U);
}

TEST(Bulk, SmallTransfersFollowEachOtherClosely) {
  Exchange match(Seat::with(2ms));
  for (std::uint32_t tag = 0; tag < 50; ++tag)
    ASSERT_TRUE(match.server().send_bulk(match.player.client().id(), tag, blob_of(100)));
  match.run(2s);
  EXPECT_EQ(match.on_client.received.size(), 50U);
}

TEST(Bulk, AWindowInTheBackgroundStillSendsAndReceives) {
  Seat seat = Seat::with(40ms);
  seat.fps = 2;
  Exchange match(seat);
  const std::uint64_t before = match.server().stats().traffic.bytes_sent;
  ASSERT_TRUE(match.server().send_bulk(match.player.client().id(), 1, blob_of(1'000'000)));
  ASSERT_TRUE(match.player.client().send_bulk(1, blob_of(1'000'000)));
  match.run(40s);
  EXPECT_EQ(match.on_server.received.size() + match.on_client.received.size(), 2U);
  EXPECT_LT(match.server().stats().traffic.bytes_sent - before, 1'600'000U);
}

}  // namespace
}  // namespace tb::test
