#pragma once

#include "arena/client/scoreboard.hpp"
#include "window/presenter.hpp"
#include "window/ui/journal.hpp"

namespace window {

/// Shows a match's chat and markers, and sounds its end.
class Bulletin {
 public:
  /// Both must outlive it.
  Bulletin(Presenter& presenter, Journal& journal) : presenter_(presenter), journal_(journal) {}

  /// From a client or a playback, after each of its updates.
  template <class Source>
  void read(const Source& source, const arena::Scoreboard& scores) {
    for (const auto [from, chat] : source.template messages<arena::Chat>()) post(chat, scores);
    for (const auto [from, marker] : source.template messages<arena::Marker>()) post(marker);
    follow(scores.match());
  }
  /// Ages the markers, and adds those that are left.
  void draw_markers(const Frame& frame, Picture& picture);
  void clear_markers() { pins_.clear(); }

 private:
  struct Pin {
    arena::Marker marker;
    tb::Duration left;
  };

  void post(const arena::Chat& chat, const arena::Scoreboard& scores);
  void post(const arena::Marker& marker);
  void follow(const arena::MatchState& match);

  Presenter& presenter_;
  Journal& journal_;
  std::vector<Pin> pins_;
  bool in_intermission_ = false;
};

}  // namespace window
