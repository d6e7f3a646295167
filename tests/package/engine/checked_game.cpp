// Calls and casts the core's polymorphic classes, which UBSan's vptr check allows only if they have type
// information.
#include <tickback/client.hpp>
#include <tickback/server.hpp>

using namespace std::chrono_literals;

struct Input {
  bool jump = false;
  void describe(tb::Schema& s) const { s.field("jump", jump); }
};

struct Lobby : tb::Game {
  void describe(tb::Types& types) const override { types.command<Input>("input"); }
  void step(tb::Step& /*step*/) const override {}
};

int main() {
  Lobby judge, player;
  tb::Time now{};
  tb::Server server = tb::Server::create(judge, {}, now).value();
  tb::Client client = tb::Client::connect(player, {}, now).value();
  for (; now < tb::Time{2s}; now += 10ms) {
    client.update(now);
    tb::deliver_local(now, client.drain(), server);
    server.update(now);
    tb::deliver_local(now, server.drain(), client);
  }
  const tb::Endpoint* const end = &server;
  const bool is_told_apart = dynamic_cast<const tb::Client*>(end) == nullptr;
  return is_told_apart && client.state() == tb::Client::State::playing ? 0 : 1;
}
