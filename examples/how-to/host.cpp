// A dedicated server for the scoreboard's game. Usage: how_to_host HOST:PORT CONFIG

#include <cstdio>
#include <tickback/host.hpp>
#include <tickback/udp.hpp>

#include "scoreboard.hpp"

namespace {

tb::Result<> serve(const tb::Address& address, const char* config_file) {
  how_to::ScoreboardGame game;
  tb::HostSettings settings;
  tb::HostConfig config{.address = address};
  config.game.id = {.name = "how-to", .protocol = 1};
  config.game.describe_player = [&](tb::ClientId client, tb::ServerFacts::Player& player) {
    if (game.scores.contains(client)) player.score = game.scores.at(client).kills;
  };
  config.log = [](const tb::LogRecord& record) { std::fprintf(stderr, "%s\n", record.text().c_str()); };

  tb::Result<tb::Host> host = tb::Host::create(settings, config);
  if (!host) return tb::fail(host.error());
  if (auto ran = host->console().exec(config_file); !ran) return tb::fail(ran.error());
  if (auto started = host->start(game); !started) return started;
  while (host->running()) host->tick();
  host->shut_down();
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  tb::Result<> done = tb::fail("usage: how_to_host HOST:PORT CONFIG");
  if (argc == 3)
    done = tb::resolve(argv[1]).and_then([&](const tb::Address& address) { return serve(address, argv[2]); });
  if (!done) std::fprintf(stderr, "%s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
