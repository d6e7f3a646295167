#include <deque>
#include <tickback/udp.hpp>

#include "arena/bots/bot.hpp"
#include "cli/bench/benches.hpp"
#include "cli/interrupt.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;

/// With the buffers at both ends, this leaves a little over 250 ms of commands to replay.
constexpr tb::Duration one_way = 120ms;
constexpr tb::Duration unmeasured = 5s;

/// A match in virtual time, in which every snapshot corrects the first client, which has one frame for each.
class ClientBench {
 public:
  ClientBench(const Match& match, const BenchOptions& options) : match_(match), options_(options) {}

  tb::Result<> run() {
    tb::Result<tb::Server> server =
        tb::Server::create(arena_, match_.settings.server_config(), now_, match_.level);
    if (!server) return tb::fail(server.error());
    for (std::size_t i = 0; std::cmp_less(i, options_.players); ++i) {
      bots_.emplace_back(levels_, arena::Bot::Config{}, tb::Random(1, i));
      tb::Result<tb::Client> client =
          tb::Client::connect(bots_.back().game(), {.server = {.port = static_cast<std::uint16_t>(i)}}, now_);
      if (!client) return tb::fail(client.error());
      clients_.push_back(std::move(*client));
    }
    for (const tb::Time end{unmeasured + tb::from_seconds(options_.duration)};
         now_ < end && !interrupted();) {
      run_tick(*server);
      run_measured_frame();
      for (std::size_t i = 1; i < clients_.size(); ++i) {
        bots_[i].before_frame(clients_[i], now_);
        clients_[i].update(now_);
        tb::deliver_local(now_, clients_[i].drain(), *server);
        bots_[i].after_frame(clients_[i], now_);
      }
    }
    if (frames_ == 0) return tb::fail("no measurement: no frame was corrected", tb::Error::Kind::system);
    return {};
  }

  void summarise(double floor_us, Summary& summary) const {
    const double frame_us = tb::to_seconds(cpu_) * 1e6 / static_cast<double>(frames_);
    summary.add("frames", frames_);
    summary.add("replayed_ms", tb::to_seconds(replayed_) * 1e3 / static_cast<double>(frames_));
    summary.add("frame_us", frame_us);
    summary.add("floor_us", floor_us);
    summary.add("ratio", frame_us / floor_us);
  }

 private:
  void run_tick(tb::Server& server) {
    now_ = server.next_tick_at();
    while (const tb::Datagram* datagram = up_.receive(now_))
      server.receive(now_, datagram->peer, datagram->bytes());
    // Kept alive, since the dead cost little to predict, and turned a little, which no client can foresee.
    if (auto* player =
            clients_[0].id() ? server.owned_by<arena::Player>(clients_[0].id()).first() : nullptr) {
      player->health = arena::full_health;
      player->turned = tb::wrap_degrees(player->turned + 0.01F);
    }
    server.update(now_);
    for (const tb::Datagram& datagram : server.drain()) {
      if (datagram.peer.port == 0) {
        down_.send(now_, datagram);
      } else {
        clients_[datagram.peer.port].receive(now_, datagram.peer, datagram.bytes());
      }
    }
  }

  void run_measured_frame() {
    tb::Client& client = clients_[0];
    bots_[0].before_frame(client, now_);
    const tb::Duration began = tb::process_cpu_time();
    while (const tb::Datagram* datagram = down_.receive(now_))
      client.receive(now_, datagram->peer, datagram->bytes());
    client.update(now_);
    const tb::Duration taken = tb::process_cpu_time() - began;
    up_.send(now_, client.drain());
    bots_[0].after_frame(client, now_);
    if (now_ < tb::Time{unmeasured} || client.corrections().empty()) return;
    ++frames_;
    cpu_ += taken;
    replayed_ += client.rate().time_of(tb::Tick{client.tick() - client.corrections().front().tick});
  }

  const Match& match_;
  const BenchOptions& options_;
  tb::Time now_;
  arena::LevelCache levels_{arena::LevelCache::Navigation::with};
  arena::Arena arena_{levels_, {}};
  std::deque<arena::Bot> bots_;
  std::vector<tb::Client> clients_;
  tb::Link up_{{.delay = one_way}, tb::Random(1), now_}, down_{{.delay = one_way}, tb::Random(2), now_};
  std::uint64_t frames_ = 0;
  tb::Duration cpu_{}, replayed_{};
};

}  // namespace

tb::Result<> run_bench_client(const BenchOptions& options, Summary& summary) {
  const tb::Result<Match> match = options.prepare();
  if (!match) return tb::fail(match.error());
  ClientBench bench(*match, options);
  return options.beside_floor(*match, [&] { return bench.run(); }).map([&](double floor_us) {
    bench.summarise(floor_us, summary);
  });
}

}  // namespace cli
