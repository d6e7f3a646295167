#include <fmt/format.h>

#include <deque>

#include "arena/bot.hpp"
#include "arena/trial.hpp"
#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/match.hpp"
#include "cli/serve_loop.hpp"
#include "cli/shot_log.hpp"

namespace cli {
namespace {

struct ServeOptions {
  MatchOptions match;
  RunOptions run;
  std::string bind = "127.0.0.1";
  std::uint16_t port = 27960;
  int bots = 0;
};

/// Bots in the server's own process. Each has a local address whose port is its number, and a frame each
/// tick.
class HouseBots {
 public:
  tb::Result<> add(arena::LevelCache& levels, tb::Random random, tb::Time now, const arena::ShotSink& shots) {
    const std::size_t number = bots_.size();
    arena::Bot& bot =
        bots_.emplace_back(levels, arena::Bot::Config{arena::weapon_for(number), shots}, random);
    return tb::Client::connect(bot.game(), {.server = {.port = static_cast<std::uint16_t>(number)}}, now)
        .map([&](tb::Client&& client) { clients_.push_back(std::move(client)); });
  }

  void run_frame(tb::Time now, std::span<const tb::Datagram> from_server, tb::Server& server) {
    for (const tb::Datagram& datagram : from_server) {
      if (datagram.peer.family != tb::Address::Family::local) continue;
      clients_[datagram.peer.port].receive(now, datagram.peer, datagram.bytes());
    }
    for (std::size_t i = 0; i < bots_.size(); ++i) {
      bots_[i].before_frame(clients_[i], now);
      clients_[i].update(now);
      tb::deliver_local(now, clients_[i].drain(), server);
      bots_[i].after_frame(clients_[i], now);
    }
  }

 private:
  std::deque<arena::Bot> bots_;
  std::vector<tb::Client> clients_;
};

void log_arrival(const tb::Server& server, tb::ClientId client, const tb::Disconnect* left) {
  const std::string who = fmt::format("player {} ({})", client.seat, to_string(server.info(client).address));
  if (left == nullptr) return log(who + " joined");
  log(fmt::format("{} is gone: {}{}{}", who, to_string(left->reason), left->detail.empty() ? "" : ": ",
                  left->detail));
}

void summarise(const tb::ServerStats& stats, const ShotLog::Counts& shots, std::uint64_t deaths,
               Summary& summary) {
  summary.add("players", stats.clients_joined);
  summary.add("shots", shots.rays);
  summary.add("server_hits", shots.hits);
  summary.add("shots_clamped", shots.clamped);
  summary.add("deaths", deaths);
  summary.add_server(stats);
  if (stats.values_out_of_range > 0) {
    log(fmt::format("{} values did not fit their fields, the last in {}", stats.values_out_of_range,
                    stats.last_out_of_range));
  }
}

tb::Result<> serve(const ServeOptions& options, Summary& summary) {
  const tb::Result<Match> match = check_apart(options.run.shot_log, {options.match.map}).and_then([&] {
    return Match::prepare(options.match);
  });
  if (!match) return tb::fail(match.error());
  if (options.bots > match->settings.max_players) {
    return tb::fail(
        fmt::format("--bots: {} do not fit in {} seats", options.bots, match->settings.max_players));
  }
  tb::Result<tb::UdpSocket> socket = tb::resolve(options.bind, options.port).and_then(tb::UdpSocket::bind);
  if (!socket) return tb::fail(socket.error());
  tb::Result<ShotLog> shots = ShotLog::create(options.run.shot_log);
  if (!shots) return tb::fail(shots.error());

  using Navigation = arena::LevelCache::Navigation;
  arena::LevelCache levels(options.bots > 0 ? Navigation::with : Navigation::without);
  // Before the clock starts, since a large map takes many ticks to load.
  if (const auto loaded = levels.unpack(match->level); !loaded) return tb::fail(loaded.error());
  const std::uint64_t seed = options.run.seed.value_or(1);
  arena::Arena arena(levels, {.seed = seed, .shots = shots->sink(), .roster = log_arrival});
  const tb::Time start = tb::monotonic_now();
  tb::Result<tb::Server> server =
      tb::Server::create(arena, match->settings.server_config(), start, match->level);
  if (!server) return tb::fail(server.error());
  HouseBots bots;
  for (int i = 0; i < options.bots; ++i) {
    if (tb::Result<> added = bots.add(levels, tb::Random(seed, static_cast<std::uint64_t>(i) + 1), start,
                                      shots->uncounted_sink());
        !added)
      return added;
  }

  catch_interrupts();
  log(fmt::format("server key {}", server->public_key().hex()));
  log(fmt::format("listening on {}", to_string(socket->address())));
  const tb::Time end =
      options.run.duration ? start + tb::from_seconds(*options.run.duration) : tb::Time::max();
  while (!interrupted() && server->next_tick_at() <= end) {
    const auto [now, sent] = serve_tick(*server, *socket);
    bots.run_frame(now, sent, *server);
  }
  server->shut_down();
  socket->send(server->drain());

  summarise(server->stats(), shots->counts(), arena.deaths(), summary);
  return shots->close();
}

}  // namespace

void add_serve(const Command& program) {
  auto& options = program.keep<ServeOptions>();
  const Command command = program.add("serve", "Runs a dedicated server",
                                      [&](Summary& summary) { return serve(options, summary); });
  command.text({"--bind", "ADDR", "0.0.0.0 or :: lets other machines in"}, options.bind);
  command.number({"--port", "N", "0 picks a free one"}, {0, 65535}, options.port);
  options.match.add_setting_flag(command, {"--max-players", "N", "By default 64"}, "max_players");
  command.number({"--bots", "N", "Players in the server's own process"}, {0, 2048}, options.bots);
  options.match.add_flags(command);
  options.run.add_flags(command, "until interrupted");
  command.json_flag();

  static_cast<void>(
      program.add("settings", "Lists what --set takes, with the defaults", [](Summary& /*summary*/) {
        std::fputs(settings_help().c_str(), stdout);
        return tb::Result<>{};
      }));
}

}  // namespace cli
