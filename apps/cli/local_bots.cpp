#include "cli/local_bots.hpp"

#include <algorithm>

#include "arena/measure/trial.hpp"

namespace cli {
namespace {

/// Far longer than a handshake within the process, so no seat is counted for two bots.
constexpr std::chrono::milliseconds fill_interval(500);

bool waits_for_a_seat(const tb::Client& bot) {
  using enum tb::Disconnect::Reason;
  const std::optional<tb::Disconnect>& ended = bot.ended();
  return ended && (ended->reason == timed_out || ended->reason == overflow || ended->reason == server_full);
}

/// A seat that a player is waiting for goes straight from its zombie to that player, and is never vacant.
int vacant_seats_of(const tb::Server& server) {
  int count = 0;
  for (tb::ClientId seat{0}; seat.seat < server.config().max_clients; ++seat.seat)
    count += server.info(seat).state == tb::ClientInfo::State::vacant ? 1 : 0;
  return count;
}

}  // namespace

tb::Result<> LocalBots::add() {
  return connect(players_.size(), tb::monotonic_now()).map([this](std::unique_ptr<Player>&& player) {
    players_.push_back(std::move(player));
  });
}

tb::Result<std::unique_ptr<LocalBots::Player>> LocalBots::connect(std::size_t number, tb::Time now) const {
  auto bot = std::make_unique<arena::Bot>(*levels_, arena::Bot::Config{arena::weapon_for(number), shots_},
                                          tb::Random(seed_, number + 1));
  const tb::ClientConfig config{.server = {.port = static_cast<std::uint16_t>(number)},
                                .name = arena::bot_name(number)};
  return tb::Client::connect(bot->game(), config, now).map([&](tb::Client&& client) {
    return std::make_unique<Player>(Player{std::move(bot), std::move(client)});
  });
}

void LocalBots::fill_vacant_seats(tb::Time now, const tb::Server& server) {
  if (now < next_fill_at_) return;
  next_fill_at_ = now + fill_interval;
  if (std::ranges::none_of(players_, [](const auto& player) { return waits_for_a_seat(player->client); }))
    return;
  int vacant = vacant_seats_of(server);
  for (std::size_t i = 0; i < players_.size() && vacant > 0; ++i) {
    if (!waits_for_a_seat(players_[i]->client)) continue;
    --vacant;
    if (auto fresh = connect(i, now)) players_[i] = std::move(*fresh);
  }
}

void LocalBots::run_frame(const tb::Host::Turn& turn, tb::Server& server) {
  if (players_.empty()) return;
  for (const tb::Datagram& datagram : turn.sent) {
    if (datagram.peer.family != tb::Address::Family::local) continue;
    players_[datagram.peer.port]->client.receive(turn.now, datagram.peer, datagram.bytes());
  }
  fill_vacant_seats(turn.now, server);
  for (const std::unique_ptr<Player>& each : players_) {
    Player& player = *each;
    player.bot->before_frame(player.client, turn.now);
    player.client.update(turn.now);
    tb::deliver_local(turn.now, player.client.drain(), server);
    player.bot->after_frame(player.client, turn.now);
  }
}

}  // namespace cli
