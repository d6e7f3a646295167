#pragma once

#include <map>
#include <tickback/lab.hpp>

#include "game.hpp"

// Two scripts that stand in for players and their frame loops.

namespace tactical {

/// Bobs and leans behind low cover, never holding a pose for long.
class Defender : public tb::Pilot {
 public:
  tb::Game& game() override { return game_; }
  void before_frame(tb::Client& client, tb::Time now) override;

 private:
  Breach game_;
  Input input_;
  tb::Random random_{1};
  tb::Time next_change_;
};

/// Dashes into the door, opens it, goes through and comes back, firing at the defender's head all the while.
class Attacker : public tb::Pilot {
 public:
  struct Tally {
    int shots = 0;
    int headshots = 0;      ///< On screen.
    int mid_pose = 0;       ///< Of those, on a target that was drawn part way into both a crouch and a lean.
    int disagreements = 0;  ///< The server named another victim or part than the screen showed.
    int inexact = 0;        ///< The server's shot ended at another point, by however little.
    int in_door = 0;        ///< Shots that the door stopped.
    int dashes = 0;
    int stops = 0, passages = 0;  ///< At the door, and through it.
  };

  tb::Game& game() override { return game_; }
  void before_frame(tb::Client& client, tb::Time /*now*/) override { client.input(input_); }
  void after_frame(tb::Client& client, tb::Time now) override;

  Tally tally;

 private:
  struct Frame {
    Shot under_crosshair;
    Soldier target;
  };

  void judge(const Frame& frame, const Shot& verdict);
  void patrol(const Soldier& me);
  void aim(const Soldier& me, const Soldier& target);

  Breach game_;
  Input input_{.forward = 1, .dash = true};
  tb::Random random_{2};
  Soldier last_drawn_;
  std::map<std::uint64_t, Frame> frames_;
};

}  // namespace tactical
