#include "window/session.hpp"

#include <tickback/udp.hpp>

namespace window {

tb::Result<std::unique_ptr<Session>> Session::join(Transport transport, tb::ClientConfig config) {
  config.server = transport.server;
  auto session = std::make_unique<Session>(std::move(transport));
  const tb::Time now = tb::monotonic_now();
  tb::Result<tb::Client> client = tb::Client::connect(session->arena_, config, now);
  if (!client) return tb::fail(client.error());
  session->client_ = std::make_unique<tb::Client>(std::move(*client));
  session->link_ = std::make_unique<tb::ImpairedEndpoint>(*session->client_, tb::Link({}, tb::Random(1), now),
                                                          tb::Link({}, tb::Random(2), now));
  return session;
}

void Session::impair(const Impairment& impairment) {
  if (std::exchange(impairment_, impairment) == impairment) return;
  const tb::LinkConditions conditions{.delay = tb::from_seconds(impairment.ping_ms / 2000),
                                      .jitter = tb::from_seconds(impairment.jitter_ms / 1000),
                                      .loss = impairment.loss_percent / 100};
  link_->inward().set_conditions(conditions);
  link_->outward().set_conditions(conditions);
}

void Session::update(tb::Time now, const arena::Input& input) {
  transport_.receive(now, *link_);
  link_->advance(now);
  client_->input(input);
  client_->update(now);
  link_->advance(now);
  transport_.send(link_->drain());
  scores_.update(*client_);
}

std::optional<Frame> Session::frame(tb::Duration elapsed) const {
  if (client_->state() != tb::Client::State::playing) return std::nullopt;
  return Frame::of(*client_, level(), scores_, elapsed);
}

}  // namespace window
