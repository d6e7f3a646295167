#include "net/channel/connection.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <tickback/link.hpp>

namespace tb {
namespace {

struct End : MessageSink {
  End(std::uint8_t sending, std::uint8_t receiving)
      : connection({}, {}, ConnectionId{1}, {Cipher(Digest{sending}), Cipher(Digest{receiving})}) {}

  void on_message(Bytes message) override { messages.emplace_back(message.begin(), message.end()); }

  ReceiveResult receive(Time now, Bytes datagram) {
    const ReceiveResult result = connection.open(datagram, buffer, packet);
    if (result == ReceiveResult::taken) acks = connection.accept(now, packet, *this);
    return result;
  }

  Datagram send(Bytes payload = {}) {
    connection.send({}, payload, send_queue);
    return send_queue.drain()[0];
  }

  Connection connection;
  SendQueue send_queue{8};
  PacketBuffer buffer{};
  Packet packet;
  Acks acks;
  std::vector<Buffer> messages;
};

struct Channel : testing::Test {
  End alice{1, 2};
  End bob{2, 1};
};

TEST_F(Channel, APayloadIsEncryptedAndTheLargestFitsADatagram) {
  const Buffer payload(Connection::max_payload_size, 'x');
  ASSERT_TRUE(alice.connection.queue(Buffer(max_message_size)));
  const Datagram datagram = alice.send(payload);
  EXPECT_LT(std::ranges::count(datagram.bytes(), 'x'), 30);
  ASSERT_EQ(bob.receive({}, datagram.bytes()), ReceiveResult::taken);
  EXPECT_TRUE(std::ranges::equal(bob.packet.payload, payload));
}

TEST_F(Channel, APacketIsTakenOnceEvenIfLateButNotIfVeryLate) {
  std::vector<Datagram> sent;
  sent.reserve(100);
  for (int i = 0; i < 100; ++i) sent.push_back(alice.send());
  EXPECT_EQ(bob.receive({}, sent[99].bytes()), ReceiveResult::taken);
  EXPECT_EQ(bob.receive({}, sent[99].bytes()), ReceiveResult::stale);
  EXPECT_EQ(bob.receive({}, sent[36].bytes()), ReceiveResult::taken);
  EXPECT_EQ(bob.receive({}, sent[36].bytes()), ReceiveResult::stale);
  EXPECT_EQ(bob.receive({}, sent[35].bytes()), ReceiveResult::stale);
}

TEST_F(Channel, AForgedSequenceNumberDoesNotMoveTheWindow) {
  const Datagram good = alice.send();
  Datagram forged = good;
  forged.data[6] = 0x40;
  EXPECT_EQ(bob.receive({}, forged.bytes()), ReceiveResult::forged);
  EXPECT_EQ(bob.receive({}, good.bytes()), ReceiveResult::taken);
  EXPECT_EQ(alice.receive({}, good.bytes()), ReceiveResult::forged);  // Nor can a packet be turned round.
}

TEST_F(Channel, EachPacketIsReportedAsAcknowledgedOnce) {
  const std::array sent{alice.send(), alice.send(), alice.send()};
  bob.receive({}, sent[2].bytes());
  alice.receive({}, bob.send().bytes());
  EXPECT_TRUE(alice.acks.covers(2));
  EXPECT_FALSE(alice.acks.covers(0));

  bob.receive({}, sent[0].bytes());
  alice.receive({}, bob.send().bytes());
  EXPECT_TRUE(alice.acks.covers(0));
  EXPECT_FALSE(alice.acks.covers(1) || alice.acks.covers(2));
}

TEST_F(Channel, AnUnorderedMessageDoesNotWaitForALostOne) {
  ASSERT_TRUE(alice.connection.queue(Buffer{1}));
  const Datagram delayed = alice.send();
  ASSERT_TRUE(alice.connection.queue(Buffer{2}));
  ASSERT_TRUE(alice.connection.queue(Buffer{3}, Order::on_arrival));
  bob.receive({}, alice.send().bytes());
  EXPECT_EQ(bob.messages, (std::vector<Buffer>{{3}}));
  bob.receive({}, delayed.bytes());
  EXPECT_EQ(bob.messages, (std::vector<Buffer>{{3}, {1}, {2}}));
}

TEST_F(Channel, SilenceCountsFromWhenAPacketWasRead) {
  ASSERT_EQ(bob.receive(Time{1s}, alice.send().bytes()), ReceiveResult::taken);
  EXPECT_FALSE(bob.connection.has_timed_out(Time{14s}, 10s));
  EXPECT_TRUE(bob.connection.has_timed_out(Time{25s}, 10s));
}

TEST_F(Channel, MessagesOfLowPriorityAreCountedApartAndOvertaken) {
  for (int i = 0; i < 100; ++i) alice.connection.queue_low_priority(Buffer(500, 1));
  ASSERT_TRUE(alice.connection.queue(Buffer{2}));
  EXPECT_EQ(alice.connection.sender().bytes_waiting(), 1U);
  EXPECT_GE(alice.connection.sender().low_priority_bytes(), 50'000U);
  for (int i = 0; i < 3; ++i) bob.receive({}, alice.send().bytes());
  EXPECT_EQ(std::ranges::count(bob.messages, Buffer{2}), 1);
}

TEST(Reliable, MessagesOfAnySizeArriveOnceAndInOrderOverAnyLink) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const LinkConditions conditions{.delay = random.below(200) * 1ms,
                                    .jitter = random.below(50) * 1ms,
                                    .loss = random.unit() * 0.4,
                                    .burst_chance = 0.01,
                                    .burst_length = 10,
                                    .duplicate = random.unit() * 0.3};
    End alice(1, 2);
    End bob(2, 1);
    Link there(conditions, Random(seed, 1), {});
    Link back(conditions, Random(seed, 2), {});
    std::vector<Buffer> sent;
    for (Time now; now < Time{5s} || (now < Time{60s} && !alice.connection.sender().idle()); now += 8ms) {
      Buffer message(random.below(random.chance(0.1) ? max_message_size + 1 : 20));
      std::iota(message.begin(), message.end(), static_cast<std::uint8_t>(sent.size()));
      if (now < Time{5s} && alice.connection.queue(message)) sent.push_back(message);
      for (const auto& [from, link, to] : {std::tie(alice, there, bob), std::tie(bob, back, alice)}) {
        from.connection.flush(now, from.send_queue);
        link.send(now, from.send_queue.drain());
        while (const Datagram* datagram = link.receive(now))
          ASSERT_NE(to.receive(now, datagram->bytes()), ReceiveResult::malformed);
      }
    }
    ASSERT_GT(sent.size(), 300U);
    ASSERT_EQ(bob.messages, sent) << "seed " << seed;
  }
}

TEST(BulkReceiver, BlocksOfAnySizeInAnyOrderMakeTheWholeAndAcksCoverOnlyWhatHasArrived) {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    Buffer whole(1 + random.below(3000));
    for (std::uint8_t& byte : whole) byte = static_cast<std::uint8_t>(random.next());
    const auto size = static_cast<std::uint32_t>(whole.size());
    const auto random_range = [&] {
      const std::uint32_t end = 1 + random.below(size + 10);
      return ByteRange{std::min(end - std::min(end, 1 + random.below(20)), size - 1), std::min(end, size)};
    };
    BulkReceiver receiver(size, default_memory());
    std::vector<bool> arrived(size);
    while (!receiver.is_complete()) {
      const ByteRange block = random_range();
      ASSERT_TRUE(receiver.add(block.begin, Bytes(whole).subspan(block.begin, block.size())));
      std::fill(arrived.begin() + block.begin, arrived.begin() + block.end, true);
      ASSERT_EQ(receiver.arrived(), std::ranges::count(arrived, true));

      PacketBuffer buffer{};
      BitWriter out(buffer);
      receiver.ack().write(out);
      BitReader in(out.bytes());
      const BulkAck ack = BulkAck::read(in);
      const ByteRange asked = random_range();
      const bool has_all =
          std::all_of(arrived.begin() + asked.begin, arrived.begin() + asked.end, std::identity{});
      ASSERT_EQ(ack.covers(asked), has_all && asked.end <= ack.end);
    }
    EXPECT_EQ(receiver.bytes(), whole);
    EXPECT_TRUE(receiver.ack().covers({0, size}));
    EXPECT_FALSE(receiver.add(size - 1, Buffer(2)));
  }
}

TEST_F(Channel, ABulkBlockIsSealedApartFromPackets) {
  ASSERT_TRUE(alice.connection.bulk(BulkKind::game).send(3, share_copy(Buffer(100, 'x'), default_memory())));
  alice.connection.flush(Time{10ms}, alice.send_queue, 1e6);
  Datagram datagram = alice.send_queue.drain().back();
  EXPECT_LT(std::ranges::count(datagram.bytes(), 'x'), 10);
  BulkBlock block;
  ASSERT_EQ(bob.connection.open_bulk(datagram.bytes(), bob.buffer, block), ReceiveResult::taken);
  EXPECT_TRUE(std::ranges::equal(block.bytes, Buffer(100, 'x')));

  // Both are the first of their kind. With one nonce, their key streams would be the same.
  std::array<std::uint8_t, 200> plain{};
  EXPECT_FALSE(
      Cipher(Digest{1}).open(0, datagram.bytes().first(9), datagram.bytes().subspan(9), plain.data()));
  ++datagram.data[40];
  EXPECT_EQ(bob.connection.open_bulk(datagram.bytes(), bob.buffer, block), ReceiveResult::forged);
}

}  // namespace
}  // namespace tb
