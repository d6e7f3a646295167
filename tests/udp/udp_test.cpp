#include <gtest/gtest.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <string>
#include <tickback/udp.hpp>
#include <utility>
#include <vector>

namespace tb {
namespace {

struct Inbox : Endpoint {
  void receive(Time /*now*/, const Address& from, Bytes datagram) override {
    senders.push_back(from);
    texts.emplace_back(datagram.begin(), datagram.end());
  }
  std::span<const Datagram> drain() override { return {}; }

  std::vector<Address> senders;
  std::vector<std::string> texts;
};

UdpSocket bound_to(const char* host) { return UdpSocket::bind(resolve(host, 0).value()).value(); }

Datagram datagram_for(const Address& peer, const std::string& text) {
  Datagram datagram{peer, text.size(), {}};
  std::copy(text.begin(), text.end(), datagram.data.begin());
  return datagram;
}

void send_text(UdpSocket& socket, const Address& to, const std::string& text) {
  const Datagram datagram = datagram_for(to, text);
  socket.send({&datagram, 1});
}

/// Loopback usually delivers within the send call, but a busy kernel may put that off.
Inbox collect(UdpSocket& socket, std::size_t count) {
  Inbox inbox;
  for (int attempt = 0; attempt < 5000; ++attempt) {
    socket.receive({}, inbox);
    if (inbox.texts.size() >= count) break;
    sleep_until(monotonic_now() + 1ms);
  }
  return inbox;
}

using Texts = std::vector<std::string>;

TEST(Resolve, ReadsWhatToStringWrites) {
  for (const char* text : {"127.2.3.4:5", "[::1]:65535", "127.0.0.1:0"}) {
    EXPECT_EQ(to_string(resolve(text).value()), text);
  }
  EXPECT_EQ(resolve("127.2.3.4:5").value(), (Address{Address::Family::ipv4, {127, 2, 3, 4}, 5}));
  EXPECT_EQ(to_string(Address{}), "local");
}

TEST(Resolve, OneHostHasOneAddressHoweverItIsWritten) {
  EXPECT_EQ(to_string(resolve("localhost:5").value()), "127.0.0.1:5");
  EXPECT_EQ(to_string(resolve("[::ffff:127.0.0.1]:5").value()), "127.0.0.1:5");
  EXPECT_EQ(to_string(resolve("::1", 5).value()), "[::1]:5");
}

TEST(Resolve, NamesWhatIsWrong) {
  const std::vector<std::pair<std::string, std::string>> cases{{"127.0.0.1", "no port"},
                                                               {"[::1]", "no port"},
                                                               {"127.0.0.1:", "0 to 65535"},
                                                               {"127.0.0.1:65536", "65536"},
                                                               {"127.0.0.1:5x", "5x"},
                                                               {":5", "no host"},
                                                               {"::1:5", "brackets"},
                                                               {"127.1:5", "not an IPv4"},
                                                               {"[127.0.0.1]:5", "not an IPv6"},
                                                               {"127.0.0.1:5\n", "control"},
                                                               {std::string(999, '1'), "too long"}};
  for (const auto& [text, cause] : cases) {
    const Result<Address> address = resolve(text);
    ASSERT_FALSE(address) << text;
    EXPECT_EQ(address.error().kind, Error::Kind::bad_input);
    EXPECT_NE(address.error().message.find(cause), std::string::npos) << address.error().message;
  }
}

TEST(UdpSocket, AClientOnLoopbackIsAnsweredInEitherFamily) {
  for (const char* host : {"127.0.0.1", "::1"}) {
    UdpSocket server = bound_to(host);
    UdpSocket client = UdpSocket::bind_to_reach(server.address()).value();
    EXPECT_EQ(client.address().host, server.address().host);

    send_text(client, server.address(), "ping");
    const Inbox heard = collect(server, 1);
    ASSERT_EQ(heard.texts, Texts{"ping"});
    EXPECT_EQ(heard.senders[0], client.address());
    send_text(server, heard.senders[0], "pong");
    EXPECT_EQ(collect(client, 1).texts, Texts{"pong"});
  }
}

TEST(UdpSocket, AnIpv6SocketServesIpv4PeersAndReportsThemAsIpv4) {
  // ::ffff:127.0.0.1 takes the same path as "::", without listening beyond loopback.
  const Address mapped{Address::Family::ipv6, {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 127, 0, 0, 1}, 0};
  UdpSocket server = UdpSocket::bind(mapped).value();
  UdpSocket client = bound_to("127.0.0.1");

  send_text(client, server.address(), "ping");
  ASSERT_EQ(collect(server, 1).senders, std::vector{client.address()});
  send_text(server, client.address(), "pong");
  EXPECT_EQ(collect(client, 1).texts, Texts{"pong"});
}

TEST(UdpSocket, APortIsInUseUntilItsLastOwnerLetsGo) {
  UdpSocket owner = bound_to("127.0.0.1");
  const Address address = owner.address();
  UdpSocket heir = std::move(owner);
  owner = bound_to("127.0.0.1");

  const Result<UdpSocket> second = UdpSocket::bind(address);
  ASSERT_FALSE(second);
  EXPECT_EQ(second.error().kind, Error::Kind::system);
  EXPECT_EQ(second.error().message, "cannot bind UDP " + to_string(address) + ": the port is already in use");

  heir = bound_to("127.0.0.1");
  EXPECT_TRUE(UdpSocket::bind(address));
  EXPECT_FALSE(UdpSocket::bind(Address{}));
}

TEST(UdpSocket, ManyBatchesArriveWhole) {
  UdpSocket socket = bound_to("127.0.0.1");
  Texts texts{"", std::string(max_datagram_size, 'x')};
  for (int i = 0; i < 300; ++i) texts.push_back(std::to_string(i));
  std::vector<Datagram> datagrams;
  for (const std::string& text : texts) datagrams.push_back(datagram_for(socket.address(), text));

  socket.send(datagrams);
  EXPECT_EQ(collect(socket, texts.size()).texts, texts);
  EXPECT_EQ(socket.stats().sent, texts.size());
  EXPECT_EQ(socket.stats().received, texts.size());
}

TEST(UdpSocket, OneFailingPeerLosesNothingElse) {
  UdpSocket socket = bound_to("127.0.0.1");
  const Address no_port = resolve("127.0.0.1:0").value();
  const Address other_family = resolve("::1", socket.address().port).value();
  socket.send(std::vector{datagram_for(no_port, "-"), datagram_for(socket.address(), "a"),
                          datagram_for(other_family, "-"), datagram_for(Address{}, "local"),
                          datagram_for(socket.address(), "b")});

  EXPECT_EQ(collect(socket, 2).texts, (Texts{"a", "b"}));
  EXPECT_EQ(socket.stats().sent, 2);
  EXPECT_EQ(socket.stats().send_failures, 2);
}

TEST(UdpSocket, AnOverLongDatagramArrivesOverLong) {
  UdpSocket server = bound_to("127.0.0.1");
  const sockaddr_in to{AF_INET, htons(server.address().port), {htonl(INADDR_LOOPBACK)}, {}};
  const std::string text(3000, 'x');
  const int sender = socket(AF_INET, SOCK_DGRAM, 0);
  sendto(sender, text.data(), text.size(), 0, reinterpret_cast<const sockaddr*>(&to), sizeof to);
  close(sender);

  EXPECT_EQ(collect(server, 1).texts, Texts{text.substr(0, max_datagram_size + 1)});
}

TEST(UdpSocket, AFloodCannotHoldTheCaller) {
  struct Flood : Inbox {
    void receive(Time /*now*/, const Address& from, Bytes /*datagram*/) override {
      if (socket.stats().sent < 2 * UdpSocket::receive_limit) send_text(socket, from, "again");
    }
    UdpSocket socket = bound_to("127.0.0.1");
  } flood;
  for (int i = 0; i < 200; ++i) send_text(flood.socket, flood.socket.address(), "first");

  const std::size_t read = flood.socket.receive({}, flood);
  EXPECT_LE(read, UdpSocket::receive_limit);
  EXPECT_GE(read, 200);
}

TEST(Clock, SleepEndsNoSoonerThanAsked) {
  const Time wake_at = monotonic_now() + 5ms;
  sleep_until(wake_at);
  EXPECT_GE(monotonic_now(), wake_at);
  sleep_until(Time::min());
}

TEST(Clock, ProcessorTimeIsWhatTheCLibraryCounts) {
  const std::clock_t before = std::clock();
  const double seconds = to_seconds(process_cpu_time());
  EXPECT_GE(seconds * CLOCKS_PER_SEC, before - 1);
  EXPECT_LE(seconds * CLOCKS_PER_SEC, std::clock() + 1);
}

TEST(Clock, ASignalEndsASleep) {
  const auto previous = std::signal(SIGALRM, [](int) {});
  const itimerval every_millisecond{{0, 1000}, {0, 1000}};
  const itimerval never{};
  const Time wake_at = monotonic_now() + 30s;
  setitimer(ITIMER_REAL, &every_millisecond, nullptr);
  sleep_until(wake_at);
  setitimer(ITIMER_REAL, &never, nullptr);
  std::signal(SIGALRM, previous);
  EXPECT_LT(monotonic_now(), wake_at);
}

}  // namespace
}  // namespace tb
