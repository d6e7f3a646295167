#include "window/live.hpp"

#include <fmt/core.h>

namespace window {

using namespace std::chrono_literals;

tb::Result<arena::Side> side_named(std::string_view name) {
  constexpr std::array names{"free", "red", "blue", "spectator"};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (name == names[i]) return static_cast<arena::Side>(i);
  }
  return tb::fail("a side is free, red, blue or spectator");
}

tb::Result<> Live::run_frame(tb::Time now, tb::Duration elapsed, bool with_panel) {
  tb::Client& client = session_->client();
  const bool with_scores = around_.controls.holds(Action::scores);
  follow_experiment();
  session_->update(now, around_.controls.take_input(elapsed));
  bulletin_.read(client, scores());
  // The scores take its place in an intermission.
  killcam_.update(client, around_.preferences.killcam && !scores().match().intermission, elapsed);
  const std::optional<Frame> frame = session_->frame(elapsed);
  if (!frame) {
    around_.presenter.present_nothing();
    if (const std::optional<tb::Disconnect>& end = client.ended()) {
      return tb::fail(fmt::format("{}: {}{}{}", server_, to_string(end->reason),
                                  end->detail.empty() ? "" : ": ", arena::plain_text(end->detail)),
                      tb::Error::Kind::system);
    }
    const bool is_loading = client.state() == tb::Client::State::loading;
    draw_waiting(Canvas(), is_loading ? "Fetching the map" : "Joining " + server_,
                 is_loading ? client.load_progress() : -1);
    return {};
  }

  follow_player(*frame);
  graph_.record(now, client.stats());
  stage_.show(*frame, around_.presenter.taste());
  annotate(*frame, now);
  if (const tb::Playback* clip = killcam_.playback()) {
    show_killcam(*clip, *frame, with_scores);
  } else {
    killcam_stage_.reset();
    around_.presenter.present(*frame, stage_, with_scores);
  }
  draw_instruments(with_panel);
  return {};
}

void Live::run_unseen(tb::Time now) {
  around_.controls.release_all();
  session_->update(now, around_.controls.take_input({}));
  bulletin_.read(session_->client(), scores());
  killcam_.update(session_->client(), false, {});
}

void Live::leave() {
  session_->impair({});
  session_->client().leave();
}

void Live::press(Action action) {
  if (action == Action::jump) killcam_.skip();
  tb::Result<> done;
  if (action == Action::mark) {
    done = send(arena::Mark{stage_.feedback().aimed_at});
  } else if (action == Action::give) {
    done = give();
  } else {
    around_.controls.press(action);
  }
  if (!done) around_.journal.announce({}, {}, done.error().message, faint_ink);
}

tb::Result<> Live::give() {
  const tb::ClientId to = stage_.feedback().aimed_player;
  return to ? send(arena::Give{to}) : tb::fail("aim at a player close by to give ammunition");
}

void Live::follow_experiment() {
  tb::Client& client = session_->client();
  const Experiment& experiment = around_.experiment;
  session_->impair(experiment.impairment);
  if (client.state() != tb::Client::State::playing || !client.may_switch()) {
    watches_hitboxes_ = false;
    return;
  }
  if (client.switches() != experiment.switches) client.set_switches(experiment.switches);
  if (watches_hitboxes_ != experiment.show_hitboxes &&
      client.send(arena::WatchHitboxes{experiment.show_hitboxes}))
    watches_hitboxes_ = experiment.show_hitboxes;
}

void Live::follow_player(const Frame& frame) {
  if (!has_played()) {
    const Preferences& mine = around_.preferences;
    const std::string_view greeting = session_->client().logon().message.view();
    if (!greeting.empty()) around_.journal.announce("Server", accent, greeting);
    around_.journal.announce(
        {}, {},
        fmt::format("{}: network panel. {}: scores. {}: chat. Esc: menu.", mine.key(Action::net_panel),
                    mine.key(Action::scores), mine.key(Action::chat)));
  }
  if (std::exchange(level_, frame.level) != frame.level) {
    stage_ = {};
    bulletin_.clear_markers();
  }
  const tb::EntityId life = frame.view.own<arena::Player>().first_key();
  if (std::exchange(life_, life) != life) around_.controls.level_gaze();
  for (const auto [event, shot] : frame.events.shots) {
    if (event.started() && event.source == frame.view.viewer()) around_.controls.kick(shot.weapon);
  }
}

void Live::annotate(const Frame& frame, tb::Time now) {
  Picture& picture = stage_.picture();
  bulletin_.draw_markers(frame, picture);
  if (around_.experiment.show_hitboxes) hitboxes_.draw(session_->client(), now, picture);
  if (around_.experiment.show_reckoning) draw_reckoning(session_->client(), picture);
}

void Live::show_killcam(const tb::Playback& clip, const Frame& live, bool with_scores) {
  Stage& stage = killcam_stage_ ? *killcam_stage_ : killcam_stage_.emplace();
  Frame frame = Frame::of(clip, live.level, live.scores, tb::from_seconds(live.seconds() * clip.speed()));
  frame.is_killcam = true;
  stage.show(frame, around_.presenter.taste());
  if (const arena::Player* me = frame.player_of(live.view.viewer()); me != nullptr && me->alive) {
    std::erase_if(stage.picture().labels,
                  [&](const Label& label) { return label.text == live.name_of(live.view.viewer()); });
    stage.picture().labels.push_back({me->body.origin + Vec3{0, 0, 38 - me->crouch}, "You", accent});
  }
  around_.presenter.present(frame, stage, with_scores);
  if (with_scores) return;
  draw_caption(Canvas(), "Killcam",
               fmt::format("As {} saw it. {} skips.", live.name_of(killcam_.kill().killer),
                           around_.preferences.key(Action::jump)));
}

void Live::draw_instruments(bool with_panel) {
  const Canvas canvas;
  const tb::Client& client = session_->client();
  if (!with_panel) draw_experiment(canvas, around_.experiment, client.switches());
  if (with_panel || around_.preferences.net_graph) graph_.draw(canvas);
  if (client.stats().update_age > 1500ms)
    canvas.text(canvas.centre() - Point{0, 150}, "The server is not answering", alarm, Font::medium,
                Align::centre);
}

}  // namespace window
