#include <nlohmann/json.hpp>

#include "base/bits.hpp"
#include "net/channel/client_handshake.hpp"
#include "net/channel/server_handshake.hpp"
#include "support/data.hpp"

namespace tb {
namespace {

using Role = NoiseHandshake::Role;

Buffer from_hex(const std::string& hex) {
  Buffer bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2)
    bytes.push_back(static_cast<std::uint8_t>(std::stoi(hex.substr(i, 2), nullptr, 16)));
  return bytes;
}

SecretKey key_from_hex(const std::string& hex) {
  SecretKey key;
  std::ranges::copy(from_hex(hex), key.bytes.begin());
  return key;
}

TEST(Noise, ReproducesThePublishedVector) {
  REQUIRE_DATA();
  const nlohmann::json vector = nlohmann::json::parse(
      test::read_file(test::data_path("noise/noise_xx_25519_chachapoly_sha256.json")))["vectors"][0];
  const auto make = [&](Role role, const std::string& side) {
    return NoiseHandshake(role, from_hex(vector[side + "_prologue"]),
                          KeyPair(key_from_hex(vector[side + "_static"])),
                          key_from_hex(vector[side + "_ephemeral"]), CipherKind::chacha20_poly1305);
  };
  std::array sides{make(Role::initiator, "init"), make(Role::responder, "resp")};

  ASSERT_EQ(vector["messages"].size(), 6U);
  for (std::size_t i = 0; i < 6; ++i) {
    const Buffer payload = from_hex(vector["messages"][i]["payload"]);
    const Buffer expected = from_hex(vector["messages"][i]["ciphertext"]);
    if (i < 3) {
      ASSERT_EQ(sides[i % 2].write(payload), expected);
      ASSERT_EQ(sides[1 - i % 2].read(expected), payload);
      continue;
    }
    Buffer sealed(payload.size() + Cipher::tag_size);
    sides[i % 2].split().sending.seal((i - 3) / 2, {}, payload, sealed.data());
    EXPECT_EQ(sealed, expected);
    EXPECT_TRUE(sides[1 - i % 2].split().receiving.open((i - 3) / 2, {}, expected, sealed.data()));
  }
  EXPECT_TRUE(std::ranges::equal(sides[0].transcript_hash(), from_hex(vector["handshake_hash"])));
}

TEST(Keys, APublicKeyReadsBackFromItsHexAndFromNothingElse) {
  const PublicKey key = SecretKey::generate().public_key();
  EXPECT_EQ(PublicKey::parse(key.hex()).value(), key);
  EXPECT_FALSE(PublicKey::parse(key.hex().substr(2)));
  EXPECT_FALSE(PublicKey::parse("zz" + key.hex().substr(2)));
}

/// A handshake that a test carries by hand.
struct Handshake : testing::Test {
  Buffer from_client() {
    now += 100ms;
    handshake.send(now, send_queue);
    return take();
  }

  Buffer take() {
    const std::span<const Datagram> sent = send_queue.drain();
    return sent.empty() ? Buffer{} : Buffer(sent[0].bytes().begin(), sent[0].bytes().end());
  }

  ReceiveResult to_server(Bytes datagram, const Address& from = {}) {
    return server_handshake.receive(now, from, datagram, send_queue, arrival);
  }

  /// Carries one datagram each way, and returns the client's.
  Buffer exchange() {
    Buffer request = from_client();
    EXPECT_EQ(to_server(request), ReceiveResult::taken);
    const Buffer reply = take();
    EXPECT_LE(reply.size(), request.size());
    EXPECT_EQ(handshake.receive(reply), ReceiveResult::taken);
    return request;
  }

  Time now{1h};
  SendQueue send_queue{4};
  SecretKey identity = SecretKey::generate();
  ServerHandshake server_handshake{SecretKey::generate(), system_entropy, 8};
  ClientHandshake handshake{{{}, identity, std::nullopt, {1, 2, 3}}, system_entropy};
  std::optional<ServerHandshake::Arrival> arrival;
};

TEST_F(Handshake, EndsWithEachKnowingTheOthersKeyAndNoReplyLargerThanItsRequest) {
  exchange();
  exchange();
  ASSERT_EQ(to_server(from_client()), ReceiveResult::taken);
  EXPECT_EQ(arrival->client_key, identity.public_key());
  EXPECT_EQ(arrival->greeting, (Buffer{1, 2, 3}));
  EXPECT_EQ(handshake.session()->server_key, server_handshake.public_key());
  EXPECT_EQ(handshake.session()->id, arrival->id);
}

TEST_F(Handshake, AgreesOnAesOnlyIfTheClientOffersIt) {
  for (const bool offers_aes : {false, has_aes_hardware()}) {
    handshake = {{{}, identity, std::nullopt, {}, {}, true, offers_aes}, system_entropy};
    exchange();
    exchange();
    ASSERT_EQ(to_server(from_client()), ReceiveResult::taken);
    EXPECT_EQ(arrival->keys.sending.kind() == CipherKind::aes256_gcm, offers_aes);
    Buffer sealed(3 + Cipher::tag_size);
    handshake.session()->keys.sending.seal(5, {}, Buffer{1, 2, 3}, sealed.data());
    EXPECT_FALSE(arrival->keys.receiving.open(6, {}, Buffer(sealed), Buffer(3).data()));
    EXPECT_TRUE(arrival->keys.receiving.open(5, {}, Buffer(sealed), Buffer(3).data()));
  }
}

TEST_F(Handshake, NobodyOnThePathCanChangeTheOfferOfAes) {
  exchange();
  Buffer offer = from_client();
  offer[1 + 8 + cookie_size + 32] ^= 1;
  ASSERT_EQ(to_server(offer), ReceiveResult::taken);
  EXPECT_NE(handshake.receive(take()), ReceiveResult::taken);
  EXPECT_FALSE(handshake.session());
}

TEST_F(Handshake, ACookieIsGoodForOneAddressAndForHalfAMinute) {
  exchange();
  const Buffer offer = from_client();
  EXPECT_EQ(to_server(offer, {.port = 1}), ReceiveResult::forged);
  now += 30s;
  EXPECT_EQ(to_server(offer), ReceiveResult::forged);
  EXPECT_TRUE(take().empty());
}

TEST_F(Handshake, ARepeatedOfferGetsTheSameAnswer) {
  exchange();
  const Buffer offer = from_client();
  ASSERT_EQ(from_client(), offer);
  ASSERT_EQ(to_server(offer), ReceiveResult::taken);
  const Buffer answer = take();
  ASSERT_EQ(to_server(offer), ReceiveResult::taken);
  EXPECT_EQ(take(), answer);
}

TEST_F(Handshake, ADamagedMessageDoesNotSpoilTheGoodOneAfterIt) {
  exchange();
  ASSERT_EQ(to_server(from_client()), ReceiveResult::taken);
  Buffer answer = take();
  answer.back() ^= 1;
  EXPECT_EQ(handshake.receive(answer), ReceiveResult::forged);
  answer.back() ^= 1;
  EXPECT_EQ(handshake.receive(answer), ReceiveResult::taken);

  Buffer finish = from_client();
  finish.back() ^= 1;
  EXPECT_EQ(to_server(finish), ReceiveResult::forged);
  finish.back() ^= 1;
  EXPECT_EQ(to_server(finish), ReceiveResult::taken);
}

TEST_F(Handshake, AnotherVersionIsToldWhichThisServerSpeaks) {
  Buffer hello = from_client();
  hello[9] = protocol_version + 1;
  ASSERT_EQ(to_server(hello), ReceiveResult::taken);
  ASSERT_EQ(handshake.receive(take()), ReceiveResult::taken);
  EXPECT_EQ(handshake.failure()->reason, Disconnect::Reason::wrong_version);
}

TEST_F(Handshake, KeyExchangesAreRationedAndNoNetworkCanTakeThemAll) {
  const auto answered = [&](int attempts, int networks) {
    int count = 0;
    for (int i = 0; i < attempts; ++i) {
      const Address from{Address::Family::ipv4, {10, 0, 0, static_cast<std::uint8_t>(i % networks)}};
      std::optional<ServerHandshake::Arrival> none;
      ClientHandshake caller({{}, identity, std::nullopt, {}}, system_entropy);
      caller.send(now, send_queue);
      EXPECT_EQ(server_handshake.receive(now, from, take(), send_queue, none), ReceiveResult::taken);
      EXPECT_EQ(caller.receive(take()), ReceiveResult::taken);
      caller.send(now, send_queue);
      count += server_handshake.receive(now, from, take(), send_queue, none) == ReceiveResult::taken ? 1 : 0;
      take();
    }
    return count;
  };
  EXPECT_EQ(answered(100, 1), 16);
  EXPECT_EQ(answered(100, 100), 16);
}

}  // namespace
}  // namespace tb
