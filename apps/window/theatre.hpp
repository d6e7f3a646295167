#pragma once

#include <tickback/demo.hpp>

#include "arena/arena.hpp"
#include "arena/client/scoreboard.hpp"
#include "window/bulletin.hpp"
#include "window/buttons.hpp"
#include "window/controls.hpp"

namespace window {

/// A demo that is being watched.
class Theatre {
 public:
  /// `presenter` and `journal` must outlive it.
  [[nodiscard]] static tb::Result<std::unique_ptr<Theatre>> open(const std::string& path,
                                                                 Presenter& presenter, Journal& journal);

  Theatre(Presenter& presenter, Journal& journal) : presenter_(presenter), bulletin_(presenter, journal) {}
  Theatre(const Theatre&) = delete;
  Theatre& operator=(const Theatre&) = delete;

  /// Fails if the rest of the file is bad.
  [[nodiscard]] tb::Result<> run_frame(tb::Duration elapsed, bool with_scores, bool with_controls);
  /// True if it is one of the keys that steer a demo.
  bool press(Button button);
  [[nodiscard]] tb::Playback& playback() { return *playback_; }

 private:
  void keep_scores();
  /// While the chosen player is away, as during a change of map, another stands in.
  void keep_following();
  void follow_neighbour(int step);
  void scale_speed(double factor);
  void toggle_pause();
  void draw_controls(const Frame& frame);

  Presenter& presenter_;
  Bulletin bulletin_;
  arena::LevelCache levels_{arena::Navigation::without};
  arena::Arena arena_{levels_};
  std::unique_ptr<tb::Playback> playback_;
  arena::Scoreboard scores_;
  Stage stage_;
  tb::Duration untouched_{};  ///< The controls hide when they have been left alone.
  tb::ClientId shown_;        ///< Whose view the stage has been showing.
  tb::ClientId chosen_, stand_in_;
};

}  // namespace window
