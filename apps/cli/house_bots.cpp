#include "cli/house_bots.hpp"

#include "arena/trial.hpp"

namespace cli {

tb::Result<> HouseBots::add(arena::LevelCache& levels, std::uint64_t seed, const arena::ShotSink& shots) {
  const std::size_t number = bots_.size();
  arena::Bot& bot = bots_.emplace_back(levels, arena::Bot::Config{arena::weapon_for(number), shots},
                                       tb::Random(seed, number + 1));
  const tb::ClientConfig config{.server = {.port = static_cast<std::uint16_t>(number)},
                                .name = arena::bot_name(number)};
  return tb::Client::connect(bot.game(), config, tb::monotonic_now()).map([&](tb::Client&& client) {
    clients_.push_back(std::move(client));
  });
}

void HouseBots::run_frame(const tb::Host::Turn& turn, tb::Server& server) {
  if (bots_.empty()) return;
  for (const tb::Datagram& datagram : turn.sent) {
    if (datagram.peer.family != tb::Address::Family::local) continue;
    clients_[datagram.peer.port].receive(turn.now, datagram.peer, datagram.bytes());
  }
  for (std::size_t i = 0; i < bots_.size(); ++i) {
    bots_[i].before_frame(clients_[i], turn.now);
    clients_[i].update(turn.now);
    tb::deliver_local(turn.now, clients_[i].drain(), server);
    bots_[i].after_frame(clients_[i], turn.now);
  }
}

}  // namespace cli
