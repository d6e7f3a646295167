#include <cstdio>
#include <tickback/udp.hpp>

#include "shooter.hpp"

using namespace std::chrono_literals;

tb::Result<> serve(const tb::Address& address) {
  tb::Result<tb::UdpSocket> socket = tb::UdpSocket::bind(address);
  if (!socket) return tb::fail(socket.error());
  std::fprintf(stderr, "Listening on %s\n", to_string(socket->address()).c_str());

  ShootingRange judge;
  tb::Server server = tb::Server::create(judge, {}, tb::monotonic_now()).value();
  while (server.stats().clients_joined == 0 || !server.clients().empty()) {
    tb::sleep_until(server.next_tick_at());
    const tb::Time now = tb::monotonic_now();
    socket->receive(now, server);
    server.update(now);
    socket->send(server.drain());
  }
  std::printf("%d hits on the server\n", judge.hits);
  return {};
}

tb::Result<> join(const tb::Address& address) {
  tb::Result<tb::UdpSocket> socket = tb::UdpSocket::bind_to_reach(address);
  if (!socket) return tb::fail(socket.error());

  Shooter shooter;
  tb::Client client = tb::Client::connect(shooter.range, {.server = address}, tb::monotonic_now()).value();
  while (client.state() != tb::Client::State::disconnected) {
    const tb::Time now = tb::monotonic_now();
    socket->receive(now, client);
    shooter.before_frame(client, now);
    client.update(now);
    socket->send(client.drain());
    shooter.after_frame(client, now);
    if (shooter.shots == 10) client.leave();
    tb::sleep_until(now + 7ms);
  }
  if (shooter.shots < 10) return tb::fail(std::string(to_string(client.ended()->reason)));
  std::printf("%d hits on screen\n", shooter.hits);
  return {};
}

int main(int argc, char** argv) {
  const std::string_view role = argc == 3 ? argv[1] : "";
  tb::Result<> done = tb::fail("usage: range_online serve|join HOST:PORT");
  if (role == "serve") done = tb::resolve(argv[2]).and_then(serve);
  if (role == "join") done = tb::resolve(argv[2]).and_then(join);
  if (!done) std::fprintf(stderr, "%s\n", done.error().message.c_str());
  return done ? 0 : 1;
}
