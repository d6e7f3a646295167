#pragma once

#include <tickback/lab.hpp>

#include "game.hpp"

namespace objective {

/// Runs from one errand to the next: a car, a ball or some loot. It shoots at whatever is around meanwhile.
class Bot : public tb::Pilot {
 public:
  explicit Bot(std::uint64_t seed, const Population& population = {}) : game_(population), random_(seed) {}

  tb::Game& game() override { return game_; }
  void before_frame(tb::Client& client, tb::Time now) override;
  void after_frame(tb::Client& client, tb::Time now) override;

  Input input;
  bool has_a_mind = true;  ///< Without one, it only gives `input`.

 private:
  enum class Errand : std::uint8_t { car, loot, shoot };

  void choose_errand(const tb::View& view, const Soldier& me, tb::Time now);
  template <class T>
  void choose_goal(const tb::View& view, const Soldier& me);

  Objective game_;
  tb::Random random_;
  Errand errand_ = Errand::shoot;
  std::function<std::optional<tb::Vec3>(const tb::View&)> find_goal_;
  tb::Time errand_ends_at_;
};

}  // namespace objective
