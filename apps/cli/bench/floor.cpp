#include "cli/bench/floor.hpp"

#include <netinet/in.h>
#include <sodium.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <string>
#include <system_error>
#include <tickback/udp.hpp>
#include <vector>

#include "cli/child_process.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;

constexpr int max_players = 1024;  // the most that one recvmmsg or sendmmsg takes
constexpr tb::Duration warm_up = 250ms;
constexpr auto system_error = tb::Error::Kind::system;

// A datagram is its nonce, then the sealed text and its tag.
constexpr std::size_t nonce_size = crypto_aead_chacha20poly1305_ietf_NPUBBYTES;
constexpr std::size_t overhead = nonce_size + crypto_aead_chacha20poly1305_ietf_ABYTES;
constexpr std::size_t command_size = 32;
constexpr std::size_t reply_size = 300;

/// Seals and opens the datagrams of one direction.
class Cipher {
 public:
  Cipher() { crypto_aead_chacha20poly1305_ietf_keygen(key_.data()); }

  /// Writes `text_size` + `overhead` bytes.
  void seal(std::size_t text_size, std::uint8_t* out) {
    ++sealed_;
    std::memset(out, 0, nonce_size);
    std::memcpy(out, &sealed_, sizeof sealed_);
    crypto_aead_chacha20poly1305_ietf_encrypt(out + nonce_size, nullptr, text_.data(), text_size, nullptr, 0,
                                              nullptr, out, key_.data());
  }

  [[nodiscard]] bool open(std::size_t text_size, tb::Bytes datagram) {
    return datagram.size() == text_size + overhead &&
           crypto_aead_chacha20poly1305_ietf_decrypt(text_.data(), nullptr, nullptr, &datagram[nonce_size],
                                                     datagram.size() - nonce_size, nullptr, 0,
                                                     datagram.data(), key_.data()) == 0;
  }

 private:
  std::array<std::uint8_t, crypto_aead_chacha20poly1305_ietf_KEYBYTES> key_{};
  std::array<std::uint8_t, reply_size> text_{};
  std::uint64_t sealed_ = 0;
};

struct Ciphers {
  Cipher commands, replies;
};

/// When both processes act. They share the monotonic clock.
struct Schedule {
  tb::TickRate rate;
  tb::Time start;
  std::int64_t warm_up_ticks, measured_ticks;

  [[nodiscard]] std::int64_t ticks() const { return warm_up_ticks + measured_ticks; }

  /// Clients send half a tick before the server wakes, so that the two do not compete.
  void await_clients_turn(std::int64_t tick) const { await(2 * tick); }
  void await_servers_turn(std::int64_t tick) const { await(2 * tick + 1); }

 private:
  void await(std::int64_t half_ticks) const {
    const tb::Time time = start + rate.time_of(tb::Tick{half_ticks}) / 2;
    while (tb::monotonic_now() < time) tb::sleep_until(time);
  }
};

/// Calls the kernel itself, not through tb::UdpSocket, so that nothing slow of ours can raise the floor.
class BareServer {
 public:
  BareServer(std::size_t players, const Ciphers& ciphers)
      : ciphers_(ciphers), slots_(players), commands_(players), replies_(players) {
    for (std::size_t i = 0; i < players; ++i) {
      Slot& slot = slots_[i];
      slot.command_span = {slot.command.data(), slot.command.size()};
      slot.reply_span = {slot.reply.data(), slot.reply.size()};
      commands_[i] = header_for(slot.peer, slot.command_span);
    }
  }
  BareServer(const BareServer&) = delete;
  BareServer& operator=(const BareServer&) = delete;
  ~BareServer() {
    if (socket_ >= 0) close(socket_);
  }

  [[nodiscard]] tb::Result<tb::Address> listen() {
    sockaddr_in name{};
    name.sin_family = AF_INET;
    name.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    auto* any = reinterpret_cast<sockaddr*>(&name);
    socklen_t size = sizeof name;
    const int buffer_size = 4 << 20;
    socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (socket_ < 0 || setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &buffer_size, sizeof buffer_size) != 0 ||
        bind(socket_, any, size) != 0 || getsockname(socket_, any, &size) != 0) {
      const std::string cause = std::generic_category().message(errno);
      return tb::fail("cannot open the floor's socket: " + cause, system_error);
    }
    return tb::resolve("127.0.0.1", ntohs(name.sin_port));
  }

  /// True if it answered as many datagrams as there are players.
  bool tick() {
    const auto players = static_cast<unsigned>(slots_.size());
    const int received = recvmmsg(socket_, commands_.data(), players, 0, nullptr);
    if (received <= 0) return false;
    unsigned answered = 0;
    for (std::size_t i = 0; i < static_cast<std::size_t>(received); ++i) {
      Slot& slot = slots_[i];
      if (!ciphers_.commands.open(command_size, {slot.command.data(), commands_[i].msg_len})) continue;
      ciphers_.replies.seal(reply_size, slot.reply.data());
      replies_[answered++] = header_for(slot.peer, slot.reply_span);
    }
    return sendmmsg(socket_, replies_.data(), answered, 0) == static_cast<int>(players);
  }

 private:
  struct Slot {
    sockaddr_in peer;
    iovec command_span, reply_span;
    std::array<std::uint8_t, command_size + overhead> command;
    std::array<std::uint8_t, reply_size + overhead> reply;
  };

  static mmsghdr header_for(sockaddr_in& peer, iovec& span) {
    mmsghdr header{};
    header.msg_hdr.msg_name = &peer;
    header.msg_hdr.msg_namelen = sizeof peer;
    header.msg_hdr.msg_iov = &span;
    header.msg_hdr.msg_iovlen = 1;
    return header;
  }

  int socket_ = -1;
  Ciphers ciphers_;
  std::vector<Slot> slots_;
  std::vector<mmsghdr> commands_, replies_;
};

/// All the clients, as one endpoint that their sockets take turns to feed and drain.
class Clients : public tb::Endpoint {
 public:
  Clients(const tb::Address& server, const Ciphers& ciphers) : ciphers_(ciphers) {
    command_.peer = server;
    command_.size = command_size + overhead;
  }

  [[nodiscard]] tb::Result<> open_sockets(std::size_t players) {
    while (sockets_.size() < players) {
      auto opened = tb::UdpSocket::bind_to_reach(command_.peer);
      if (!opened) return tb::fail(opened.error());
      sockets_.push_back(std::move(*opened));
    }
    return {};
  }

  /// True if they opened at least half of the replies that were due.
  [[nodiscard]] bool play(const Schedule& schedule) {
    for (std::int64_t tick = 0; tick < schedule.ticks(); ++tick) {
      schedule.await_clients_turn(tick);
      for (tb::UdpSocket& socket : sockets_) socket.send(drain());
      hear_replies();
    }
    const std::int64_t wanted = (schedule.ticks() * std::ssize(sockets_) + 1) / 2;
    // On a busy machine the server may be behind.
    const std::int64_t last_tick = schedule.ticks() + schedule.rate.ticks_in(2s);
    for (std::int64_t tick = schedule.ticks(); opened_ < wanted && tick < last_tick; ++tick) {
      schedule.await_clients_turn(tick);
      hear_replies();
    }
    return opened_ >= wanted;
  }

  void receive(tb::Time /*now*/, const tb::Address& /*from*/, tb::Bytes datagram) override {
    if (ciphers_.replies.open(reply_size, datagram)) ++opened_;
  }

  std::span<const tb::Datagram> drain() override {
    ciphers_.commands.seal(command_size, command_.data.data());
    return {&command_, 1};
  }

 private:
  void hear_replies() {
    const tb::Time now = tb::monotonic_now();
    for (tb::UdpSocket& socket : sockets_) socket.receive(now, *this);
  }

  Ciphers ciphers_;
  tb::Datagram command_{};
  std::vector<tb::UdpSocket> sockets_;
  std::int64_t opened_ = 0;
};

/// The mean cost in microseconds of the ticks that served everyone, with their sleeping and waking.
tb::Result<double> serve(BareServer& server, const Schedule& schedule) {
  tb::Duration cost{};
  std::int64_t full_ticks = 0;
  tb::Duration before = tb::process_cpu_time();
  for (std::int64_t tick = 0; tick < schedule.ticks(); ++tick) {
    schedule.await_servers_turn(tick);
    const bool full = server.tick();
    const tb::Duration after = tb::process_cpu_time();
    if (full && tick >= schedule.warm_up_ticks) {
      cost += after - before;
      ++full_ticks;
    }
    before = after;
  }
  if (2 * full_ticks <= schedule.measured_ticks) {
    return tb::fail("the floor served every player in only " + std::to_string(full_ticks) + " of " +
                        std::to_string(schedule.measured_ticks) + " ticks",
                    system_error);
  }
  return tb::to_seconds(cost) * 1e6 / static_cast<double>(full_ticks);
}

tb::Result<> check_arguments(int players, int tick_rate, tb::Duration duration) {
  if (players < 1 || players > max_players) {
    return tb::fail("the floor takes 1 to " + std::to_string(max_players) + " players");
  }
  if (tick_rate < 1 || tick_rate > 1000) return tb::fail("the floor takes a tick rate of 1 to 1000 Hz");
  if (duration <= 0s || duration > 1h) return tb::fail("the floor takes a duration above 0, up to an hour");
  return {};
}

}  // namespace

tb::Result<double> measure_floor_us(int players, int tick_rate, tb::Duration duration) {
  if (auto checked = check_arguments(players, tick_rate, duration); !checked)
    return tb::fail(checked.error());
  if (sodium_init() < 0) return tb::fail("cannot start libsodium", system_error);

  const Ciphers ciphers;
  BareServer server(static_cast<std::size_t>(players), ciphers);
  const tb::Result<tb::Address> address = server.listen();
  if (!address) return tb::fail(address.error());
  Clients clients(*address, ciphers);
  if (auto opened = clients.open_sockets(static_cast<std::size_t>(players)); !opened) {
    return tb::fail(opened.error());
  }

  const tb::TickRate rate{tick_rate};
  const Schedule schedule{rate, tb::monotonic_now(), rate.ticks_in(warm_up), rate.ticks_in(duration)};
  auto child = ChildProcess::start([&] { return clients.play(schedule) ? 0 : 1; });
  if (!child) return tb::fail(child.error());

  tb::Result<double> cost = serve(server, schedule);
  if (!cost) return cost;
  const tb::Result<int> status = child->wait();
  if (!status) return tb::fail(status.error());
  if (*status != 0) return tb::fail("the floor's replies did not reach its clients", system_error);
  return cost;
}

}  // namespace cli
