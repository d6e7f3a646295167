#pragma once

#include <tickback/client.hpp>
#include <tickback/link.hpp>

#include "arena/arena.hpp"
#include "arena/client/scoreboard.hpp"
#include "window/experiment.hpp"
#include "window/scene/frame.hpp"

namespace window {

/// How datagrams reach one server: a socket, or a browser's data channel.
struct Transport {
  tb::Address server;
  std::function<void(tb::Time now, tb::Endpoint& to)> receive;
  std::function<void(std::span<const tb::Datagram>)> send;
};

/// One visit to one server, through a simulated link.
class Session {
 public:
  [[nodiscard]] static tb::Result<std::unique_ptr<Session>> join(Transport transport,
                                                                 tb::ClientConfig config);

  explicit Session(Transport transport) : transport_(std::move(transport)) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  void impair(const Impairment& impairment);
  void update(tb::Time now, const arena::Input& input);
  /// Nothing unless it is playing. It lasts until the next `update`.
  [[nodiscard]] std::optional<Frame> frame(tb::Duration elapsed) const;

  [[nodiscard]] tb::Game& game() { return arena_; }
  [[nodiscard]] tb::Client& client() { return *client_; }
  [[nodiscard]] const std::shared_ptr<const arena::Level>& level() const { return arena_.level(); }
  [[nodiscard]] const arena::Scoreboard& scores() const { return scores_; }

 private:
  Transport transport_;
  arena::LevelCache levels_{arena::Navigation::without};
  arena::Arena arena_{levels_};
  std::unique_ptr<tb::Client> client_;
  std::unique_ptr<tb::ImpairedEndpoint> link_;
  Impairment impairment_;
  arena::Scoreboard scores_;
};

}  // namespace window
