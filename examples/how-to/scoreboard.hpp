#pragma once

#include <map>
#include <tickback/client.hpp>

#include "weapon.hpp"

namespace how_to {

/// One row of the scoreboard. It replaces that client's last row.
struct Score {
  tb::ClientId client;
  tb::PlayerName name;
  int kills = 0;
  bool has_left = false;

  void describe(tb::Schema& s) const {
    s.field("client", client);
    s.field("name", name);
    s.field("kills", kills, tb::Range{0, 1'000'000});
    s.field("has_left", has_left);
  }
};

using Scoreboard = std::map<tb::ClientId, Score>;

struct ScoreboardGame : WeaponGame {
  void describe(tb::Types& types) const override {
    WeaponGame::describe(types);
    types.message<Score>("score");
  }

  void join(tb::Server& server, tb::ClientId client) override {
    WeaponGame::join(server, client);
    for (const auto& [other, score] : scores) server.send(client, score);
    scores.try_emplace(client, Score{client, server.info(client).name});
    server.broadcast(scores[client]);
  }

  void on_kill(tb::Server& server, tb::ClientId killer, tb::ClientId /*victim*/) override {
    ++scores[killer].kills;
    server.broadcast(scores[killer]);
  }

  void leave(tb::Server& server, tb::ClientId client, const tb::Disconnect& /*why*/) override {
    scores.erase(client);
    server.broadcast(Score{.client = client, .name = {}, .has_left = true});
  }

  Scoreboard scores;  ///< Only the server's instance of the game fills this.
};

/// A client calls this after each `update`.
inline void read_scores(const tb::Client& client, Scoreboard& shown) {
  for (const auto [sender, score] : client.messages<Score>()) {
    if (score.has_left) {
      shown.erase(score.client);
    } else {
      shown[score.client] = score;
    }
  }
}

}  // namespace how_to
