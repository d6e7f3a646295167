#include "cli/crowd.hpp"

#include "cli/interrupt.hpp"

namespace cli {

namespace {

/// A bot's first second is its dearest, so hundreds that joined at once would hold up each other's frames.
constexpr int first_wave = 32;
constexpr tb::Duration join_interval = std::chrono::milliseconds(15);

}  // namespace

struct Crowd::Member {
  Member(arena::Bot pilot, tb::ClientSocket opened) : bot(std::move(pilot)), socket(std::move(opened)) {}

  [[nodiscard]] bool is_gone() const { return client->state() == tb::Client::State::disconnected; }

  void run_frame(tb::Time now) {
    socket.receive(now, *link);
    link->advance(now);
    bot.before_frame(*client, now);
    client->update(now);
    link->advance(now);
    socket.send(link->drain());
    bot.after_frame(*client, now);
    played = played || client->state() == tb::Client::State::playing;
    if (!is_gone()) last_frame_at = now;
  }

  arena::Bot bot;
  tb::ClientSocket socket;
  std::optional<tb::Client> client;
  std::optional<tb::ImpairedEndpoint> link;
  tb::Time began = tb::monotonic_now();
  tb::Time last_frame_at = began;
  bool played = false;
  std::optional<tb::Duration> added_delay;  ///< As it began to leave. A client that has gone has none.
};

Crowd::Crowd(std::vector<tb::Address> server, std::vector<tb::Address> master, tb::ClientConfig config,
             std::uint64_t seed, arena::ShotSink shots)
    : server_(std::move(server)),
      master_(std::move(master)),
      config_(std::move(config)),
      seeds_(seed),
      shots_(std::move(shots)) {}

Crowd::~Crowd() = default;

tb::Result<> Crowd::add(const BotSettings& settings) {
  tb::Result<tb::ClientSocket> socket = tb::ClientSocket::open_with_master(server_, master_);
  if (!socket) return tb::fail(socket.error());
  config_.server = socket->server();
  auto member = std::make_unique<Member>(
      arena::Bot(levels_, {settings.weapon, shots_}, tb::Random(seeds_.next())), std::move(*socket));
  member->began += join_interval * std::max(0, static_cast<int>(members_.size()) - first_wave);
  member->last_frame_at = member->began;
  config_.name = settings.name;
  config_.dead_reckon = settings.remote == BotSettings::Remote::dead_reckon;
  tb::Result<tb::Client> client = tb::Client::connect(member->bot.game(), config_, member->began);
  if (!client) return tb::fail(client.error());

  member->client = std::move(*client);
  tb::Link down(settings.seat.down, tb::Random(seeds_.next()), member->began);
  tb::Link up(settings.seat.up, tb::Random(seeds_.next()), member->began);
  member->link.emplace(*member->client, std::move(down), std::move(up));
  members_.push_back(std::move(member));
  return {};
}

void Crowd::run(double fps, tb::Time end, std::function<void(const tb::Logon&)> greeted) {
  for (tb::Time frame_at = tb::monotonic_now();;) {
    const bool leaving = frame_at >= end || interrupted();
    bool busy = false;
    for (const std::unique_ptr<Member>& member : members_) {
      if (leaving && !member->added_delay) member->added_delay = member->client->stats().added_delay();
      if (leaving) member->bot.retire();
      const tb::Time now = tb::monotonic_now();
      if (leaving || now >= member->began) member->run_frame(std::max(now, member->began));
      if (greeted && member->played) std::exchange(greeted, {})(member->client->logon());
      // A goodbye must still cross the simulated link.
      busy = busy || !member->is_gone() || member->link->outward().next_arrival();
    }
    if (!busy) return;
    frame_at = std::max(frame_at + tb::from_seconds(1 / fps), tb::monotonic_now());
    tb::sleep_until(frame_at);
  }
}

std::vector<Crowd::Outcome> Crowd::outcomes() const {
  std::vector<Outcome> outcomes;
  for (const std::unique_ptr<Member>& member : members_) {
    outcomes.push_back({member->played, member->last_frame_at - member->began, *member->client->ended(),
                        member->client->stats(), member->socket.is_relayed(),
                        member->added_delay.value_or(tb::Duration{})});
  }
  return outcomes;
}

}  // namespace cli
