#pragma once

#include <map>
#include <string>
#include <tickback/shots.hpp>

#include "bot.hpp"

namespace objective {

/// What all the screens showed.
struct Findings {
  tb::ShotJudge judge;
  std::map<std::string, std::uint64_t> shots;  ///< By where they came from, and by what they hit.
  std::uint64_t car_handovers = 0;
  std::uint64_t frames_without_the_car = 0;  ///< Of a car that the player is in, or has just left.
  float longest_car_move = 0;                ///< Of that car, from one frame to the next.
  float widest_seat_offset = 0;              ///< Between a rider and the seat, on any screen.
  std::uint64_t kicks = 0;
  std::uint64_t late_kicks = 0;  ///< The ball did not move in the frame that showed the kick.
  std::size_t most_props_seen = 0;

  /// Takes one end's record of a shot.
  void add_shot(tb::ShotRecord::Side side, tb::ClientId shooter, tb::Tick tick, const tb::Ray& ray,
                const tb::Hit& hit);
};

/// A bot whose every frame is checked.
class WatchedBot final : public Bot {
 public:
  WatchedBot(std::uint64_t seed, Findings& findings) : Bot(seed), findings_(findings) {}

  void after_frame(tb::Client& client, tb::Time now) override;

 private:
  struct Aim {
    tb::Ray ray;
    tb::Hit hit;
    std::string from, at;
  };

  void check_shots(const tb::Client& client);
  void check_car(const tb::View& view, tb::Time now);
  void check_seats(const tb::View& view);
  void check_kicks(const tb::Client& client);

  Findings& findings_;
  std::array<Aim, 256> aims_;  ///< What each recent frame had under its crosshair.
  tb::EntityId car_;           ///< The last that it drove.
  bool is_driving_ = false;
  tb::Time car_watched_until_;
  std::optional<tb::Vec3> car_was_at_;
  std::optional<std::pair<tb::Tick, tb::EntityId>> kick_;
};

}  // namespace objective
