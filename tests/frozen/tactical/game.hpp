#pragma once

#include <tickback/game.hpp>

#include "physics.hpp"

namespace tactical {

/// Two rooms, with a sliding door at the origin between them.
class Breach : public tb::Game {
 public:
  Breach();

  void describe(tb::Types& types) const override;
  void step(tb::Step& step) const override;
  void begin(tb::Server& server) override;
  void join(tb::Server& server, tb::ClientId client) override;
  void tick_world(tb::Server& server) override;
  void resolve(tb::Server& server) override;

  /// What a shot would do in a view that shows the viewer's soldier.
  [[nodiscard]] Shot shoot(const tb::View& view, tb::Angles aim) const;

  int headshots = 0;  ///< On the server.

 private:
  Level level_;
};

}  // namespace tactical
