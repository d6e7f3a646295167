#pragma once

#include "arena/client/killcam.hpp"
#include "arena/client/scoreboard.hpp"
#include "window/bulletin.hpp"
#include "window/controls.hpp"
#include "window/scene/overlays.hpp"
#include "window/session.hpp"
#include "window/ui/net_graph.hpp"

namespace window {

[[nodiscard]] tb::Result<arena::Side> side_named(std::string_view name);

/// A match that is being played.
class Live {
 public:
  /// All of these must outlive the match.
  struct Surroundings {
    Presenter& presenter;
    Controls& controls;
    Journal& journal;
    Preferences& preferences;
    Experiment& experiment;
  };

  Live(std::unique_ptr<Session> session, std::string server, const Surroundings& around)
      : session_(std::move(session)), server_(std::move(server)), around_(around) {}

  /// Fails once the connection has ended.
  [[nodiscard]] tb::Result<> run_frame(tb::Time now, tb::Duration elapsed, bool with_panel);
  /// Keeps the connection going while nothing can be shown. The player stands still.
  void run_unseen(tb::Time now);
  /// Begins to say goodbye. Keep running frames until the connection has ended.
  void leave();

  /// For any action but those that open the chat, the console or the panel.
  void press(Action action);
  template <class Message>
  [[nodiscard]] tb::Result<> send(const Message& message) {
    return session_->client().send(message) ? tb::Result<>{}
                                            : tb::fail("the server cannot be reached just now");
  }

  [[nodiscard]] bool has_played() const { return level_ != nullptr; }
  [[nodiscard]] const arena::Scoreboard& scores() const { return session_->scores(); }
  [[nodiscard]] const tb::Client& client() const { return session_->client(); }
  /// Null until the client has loaded one.
  [[nodiscard]] const arena::Level* level() const { return session_->level().get(); }
  /// How far the last shot's hitboxes were from those drawn.
  [[nodiscard]] std::optional<float> shot_error() const { return hitboxes_.error(); }

 private:
  [[nodiscard]] tb::Result<> give();
  void follow_experiment();

  void follow_player(const Frame& frame);
  void annotate(const Frame& frame, tb::Time now);
  void show_killcam(const tb::Playback& clip, const Frame& live, bool with_scores);
  void draw_instruments(bool with_panel);

  std::unique_ptr<Session> session_;
  std::string server_;
  Surroundings around_;
  std::shared_ptr<const arena::Level> level_;  ///< The one that `stage_` shows.
  Stage stage_;
  HitboxOverlay hitboxes_;
  NetGraph graph_;
  Bulletin bulletin_{around_.presenter, around_.journal};
  arena::Killcam killcam_{session_->game()};
  std::optional<Stage> killcam_stage_;
  tb::EntityId life_;
  bool watches_hitboxes_ = false;
};

}  // namespace window
