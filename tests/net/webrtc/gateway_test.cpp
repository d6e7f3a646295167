#include <gtest/gtest.h>

#include <list>

#include "support/browser.hpp"

namespace tb::test {
namespace {

using Message = Browser::Message;

/// As a server's packets to a client that has a seat begin.
const Message sealed{static_cast<std::uint8_t>(DatagramKind::short_data), 1, 2};

Address household(int number, int port = 4000) {
  return {Address::Family::ipv4,
          {203, 0, static_cast<std::uint8_t>(number >> 8), static_cast<std::uint8_t>(number)},
          static_cast<std::uint16_t>(port)};
}

Message forged_record(std::uint8_t type, std::uint8_t epoch, std::uint8_t number, std::uint8_t size) {
  Message record{type, 0xFE, 0xFD, 0, epoch, 0, 0, 0, 0, 1, number, 0, size};
  record.resize(record.size() + size, 2);
  return record;
}

class Gateway : public testing::Test {
 protected:
  std::vector<Datagram> answers_to(Bytes datagram, const Address& from = household(1)) {
    gateway->receive(now, from, datagram);
    const std::span<const Datagram> sent = gateway->drain();
    return {sent.begin(), sent.end()};
  }

  bool echoes(Browser& browser, const Message& message) {
    browser.received.clear();
    browser.send_message(message);
    browser.exchange(now, *gateway, 2);
    return browser.received == std::vector<Message>{message};
  }

  Time now{};
  Mirror server;
  std::unique_ptr<WebRtcGateway> gateway = WebRtcGateway::create(server, 2).value();
  std::string description = gateway->describe("example.org", 27960, {}).value();
};

TEST_F(Gateway, ABrowsersMessagesAndANativeClientsDatagramsReachOneServer) {
  Browser browser(household(1));
  browser.exchange(now, *gateway);
  EXPECT_TRUE(echoes(browser, sealed));
  EXPECT_TRUE(echoes(browser, Message(max_packet_size, 7)));

  const std::vector<Datagram> native = answers_to(sealed, household(2));
  ASSERT_EQ(native.size(), 1U);
  EXPECT_TRUE(std::ranges::equal(native[0].bytes(), sealed));
}

TEST_F(Gateway, ABindingRequestIsToldItsAddressInNoMoreBytesThanItHad) {
  const Message request = binding_request(description);
  const std::vector<Datagram> answers = answers_to(request);
  ASSERT_EQ(answers.size(), 1U);
  EXPECT_LE(answers[0].size, request.size());
  // 203.0.0.1:4000, under the mask of RFC 8489.
  EXPECT_TRUE(std::ranges::equal(answers[0].bytes().subspan(20, 12),
                                 Message{0, 0x20, 0, 8, 0, 1, 0x2E, 0xB2, 0xEA, 0x12, 0xA4, 0x43}));
  EXPECT_EQ(gateway->stats().browsers, 0U);

  const Address ipv6{Address::Family::ipv6, {0x20, 1}, 1};
  EXPECT_TRUE(answers_to(binding_request(description, 0), ipv6).empty()) << "its answer would be longer";
  Message forged = request;
  forged.back() ^= 1;
  EXPECT_TRUE(answers_to(forged).empty());
  EXPECT_EQ(gateway->stats().dropped, 2U);
}

TEST_F(Gateway, NothingIsKeptForAnAddressThatHasNotSentBackItsCookie) {
  Browser browser(household(1));
  browser.exchange(now, *gateway, 2);
  for (int number = 2; number < 1000; ++number) {
    // The second has a cookie, but that of another address.
    for (const Message& hello : {browser.sent[0], browser.sent[1]}) {
      const std::vector<Datagram> answers = answers_to(hello, household(number));
      ASSERT_EQ(answers.size(), 1U);
      EXPECT_LT(answers[0].size, hello.size());
    }
  }
  EXPECT_EQ(gateway->stats().browsers, 1U);
}

TEST_F(Gateway, OneNetworkCannotUseUpTheHandshakes) {
  for (int port = 1; port <= 60; ++port) Browser(household(1, port)).exchange(now, *gateway, 2);
  EXPECT_EQ(gateway->stats().browsers, 16U);
  EXPECT_EQ(gateway->stats().dropped, 44U);
  Browser other(household(2));
  other.exchange(now, *gateway);
  EXPECT_TRUE(echoes(other, sealed));
}

TEST_F(Gateway, IdleChannelsAreBoundedAndPushOutNeitherPlayersNorOtherNetworks) {
  Browser player(household(1, 1));
  Browser joining(household(2));
  player.exchange(now, *gateway);
  joining.exchange(now, *gateway);
  for (int port = 2; port < 200; ++port, now += 20ms) {
    ASSERT_TRUE(echoes(player, sealed));
    Browser(household(1, port)).exchange(now, *gateway, 2);
  }
  EXPECT_EQ(gateway->stats().browsers, 130U);
  EXPECT_TRUE(echoes(joining, sealed));
}

TEST_F(Gateway, AChannelIsClosedUnlessTheServerKeepsSendingItSealedPackets) {
  Browser seated(household(1));
  Browser chatty(household(2));
  seated.exchange(now, *gateway);
  chatty.exchange(now, *gateway);
  for (; now <= Time{14s}; now += 1s) EXPECT_TRUE(echoes(seated, sealed) && echoes(chatty, {1, 2, 3}));
  now += 1s;
  EXPECT_FALSE(echoes(chatty, {1, 2, 3}) && chatty.is_open());
  EXPECT_TRUE(echoes(seated, sealed));
  EXPECT_EQ(gateway->stats().browsers, 1U);
}

TEST_F(Gateway, RecordsThatComeBeforeTheHandshakesEndCannotPileUp) {
  Browser(household(1)).exchange(now, *gateway, 2);
  for (std::uint8_t number = 0; number < 17; ++number) {
    gateway->update(now);
    ASSERT_EQ(gateway->stats().browsers, 1U);
    answers_to(forged_record(23, 1, number, 30));
  }
  gateway->update(now);
  EXPECT_EQ(gateway->stats().browsers, 0U);
}

TEST_F(Gateway, NoForgedRecordEndsAnOpenChannel) {
  Browser browser(household(1));
  browser.exchange(now, *gateway);
  for (std::uint8_t type = 20; type < 26; ++type) {
    for (std::uint8_t epoch = 0; epoch < 3; ++epoch) {
      for (std::uint8_t size = 0; size < 50; ++size) answers_to(forged_record(type, epoch, size, size));
    }
  }
  EXPECT_TRUE(echoes(browser, sealed));
}

TEST_F(Gateway, LossHoldsNoPacketBackOnTheWayDown) {
  Browser browser(household(1));
  browser.exchange(now, *gateway);
  // Each round trip carries 40 kB, of which a fifth is lost.
  for (int round_trip = 0; round_trip < 200; ++round_trip) {
    for (int i = 0; i < 40; ++i) server.receive(now, browser.address, Message(1000, 7));
    browser.received.clear();
    int number = 0;
    for (const Datagram& datagram : gateway->drain()) {
      if (datagram.size < 1000 || ++number % 5 != 0) browser.receive({&datagram, 1});
    }
    ASSERT_EQ(browser.received.size(), 32U) << round_trip;
    browser.exchange(now, *gateway, 3);
  }
}

TEST_F(Gateway, LossHoldsNoPacketBackOnTheWayUp) {
  /// Loses every fifth datagram, and none that is last in its round trip.
  struct LossyLink final : Endpoint {
    void receive(Time at, const Address& from, Bytes datagram) override {
      if (datagram.size() < 150 || ++number % 5 != 3) to->receive(at, from, datagram);
    }
    std::span<const Datagram> drain() override { return {}; }

    Endpoint* to = nullptr;
    int number = 0;
  } link;
  link.to = gateway.get();
  Browser browser(household(1));
  browser.exchange(now, *gateway);
  for (int round_trip = 1; round_trip <= 200; ++round_trip) {
    for (int i = 0; i < 25; ++i) browser.send_message(Message(100, 7));
    browser.send_to(now, link);
    browser.receive(gateway->drain());
    ASSERT_EQ(server.heard, 20 * round_trip);
  }
}

TEST_F(Gateway, AHostThatIsNoNameIsRefused) {
  EXPECT_FALSE(gateway->describe("a\"b", 1, {}));
  EXPECT_FALSE(gateway->describe("a b\r\n", 1, {}));
  EXPECT_TRUE(gateway->describe("2001:db8::1", 1, {}));
}

}  // namespace
}  // namespace tb::test
