#include "window/theatre.hpp"

#include <SDL_scancode.h>
#include <fmt/core.h>
#include <imgui.h>

#include <algorithm>

namespace window {

tb::Result<std::unique_ptr<Theatre>> Theatre::open(const std::string& path, Presenter& presenter,
                                                   Journal& journal) {
  const tb::Result<tb::Demo> demo = tb::Demo::open(path);
  if (!demo) return tb::fail(demo.error());
  auto theatre = std::make_unique<Theatre>(presenter, journal);
  tb::Result<tb::Playback> playback = tb::Playback::open(*demo, theatre->arena_);
  if (!playback) return tb::fail(playback.error());
  theatre->playback_ = std::make_unique<tb::Playback>(std::move(*playback));
  if (const std::optional<std::string>& damage = demo->damage())
    journal.announce({}, {}, "This demo ends early: " + *damage, alarm);
  journal.announce({}, {}, "Space: pause. Arrows: seek and speed. N, P: another player.");
  return theatre;
}

tb::Result<> Theatre::run_frame(tb::Duration elapsed, bool with_scores, bool with_controls) {
  tb::Playback& playback = *playback_;
  const tb::Duration before = playback.position();

  tb::Result<> updated = playback.update(elapsed);
  if (updated && !arena_.level()) updated = tb::fail("the demo holds no map");
  if (!updated) {
    presenter_.present_nothing();
    return updated;
  }
  keep_scores();
  const bool is_cut = std::exchange(shown_, playback.followed()) != playback.followed() || playback.jumped();
  if (is_cut) {
    stage_ = {};
    bulletin_.clear_markers();
  } else {
    bulletin_.read(playback, scores_);
  }

  const Frame frame =
      Frame::of(playback, arena_.level(), scores_, is_cut ? tb::Duration{} : playback.position() - before);
  stage_.show(frame, presenter_.taste());
  bulletin_.draw_markers(frame, stage_.picture());
  presenter_.present(frame, stage_, with_scores);
  keep_following();
  const ImGuiIO& mouse = ImGui::GetIO();
  const bool is_touched =
      mouse.MouseDelta.x != 0 || mouse.MouseDelta.y != 0 || mouse.WantCaptureMouse || playback.has_ended();
  untouched_ = is_touched ? tb::Duration{} : untouched_ + elapsed;
  if (with_controls && untouched_ < std::chrono::seconds(4)) draw_controls(frame);
  return {};
}

void Theatre::keep_scores() {
  const tb::Playback& playback = *playback_;
  if (playback.jumped()) scores_ = {};
  for (const auto& [client, name, team] : playback.players()) {
    if (scores_.find(client) == nullptr)
      scores_.apply(arena::Profile{client, true, name,
                                   std::min(static_cast<arena::Side>(team), arena::Side::spectator)});
  }
  for (const auto [from, profile] : playback.messages<arena::Profile>()) scores_.apply(profile);
  for (const auto [from, scores] : playback.messages<arena::Scores>()) scores_.apply(scores);
  for (const auto [from, match] : playback.messages<arena::MatchState>()) scores_.apply(match);
}

void Theatre::keep_following() {
  tb::Playback& playback = *playback_;
  const auto is_there = [&](tb::ClientId client) {
    return std::ranges::count(playback.players(), client, &tb::DemoPlayer::client) != 0;
  };
  if (playback.followed() != stand_in_) chosen_ = playback.followed();
  if (is_there(chosen_)) {
    if (playback.followed() != chosen_) playback.follow(chosen_);
    stand_in_ = {};
  } else if (!is_there(playback.followed())) {
    follow_neighbour(0);
    stand_in_ = playback.followed();
  }
}

void Theatre::follow_neighbour(int step) {
  const std::span<const tb::DemoPlayer> players = playback_->players();
  if (players.empty()) return;
  const std::ptrdiff_t index =
      std::ranges::find(players, playback_->followed(), &tb::DemoPlayer::client) - players.begin();
  playback_->follow(
      players[static_cast<std::size_t>(index + std::ssize(players) + step) % players.size()].client);
}

void Theatre::scale_speed(double factor) {
  playback_->set_speed(std::clamp(playback_->speed() * factor, 1.0 / 16, 16.0));
}

void Theatre::toggle_pause() {
  const bool starts_again = playback_->has_ended();
  if (starts_again) playback_->seek({});
  playback_->set_paused(!starts_again && !playback_->is_paused());
}

bool Theatre::press(Button button) {
  constexpr tb::Duration stride = std::chrono::seconds(5);
  switch (static_cast<int>(button)) {
    case SDL_SCANCODE_SPACE: toggle_pause(); break;
    case SDL_SCANCODE_LEFT: playback_->seek(std::max(playback_->position() - stride, tb::Duration{})); break;
    case SDL_SCANCODE_RIGHT:
      playback_->seek(std::min(playback_->position() + stride, playback_->length()));
      break;
    case SDL_SCANCODE_UP: scale_speed(2); break;
    case SDL_SCANCODE_DOWN: scale_speed(0.5); break;
    case SDL_SCANCODE_N: follow_neighbour(1); break;
    case SDL_SCANCODE_P: follow_neighbour(-1); break;
    default: return false;
  }
  untouched_ = {};
  return true;
}

void Theatre::draw_controls(const Frame& frame) {
  tb::Playback& playback = *playback_;
  const float scale = ui_scale();
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({screen.x / 2, screen.y - 12 * scale}, ImGuiCond_Always, {0.5F, 1});
  ImGui::SetNextWindowSize({640 * scale, 0});
  ImGui::Begin("demo", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  double seconds = tb::to_seconds(playback.position());
  const double start = 0;
  const double end = tb::to_seconds(playback.length());
  const std::string clock = clock_text(playback.position()) + " of " + clock_text(playback.length());
  ImGui::SetNextItemWidth(-1);
  if (ImGui::SliderScalar("##position", ImGuiDataType_Double, &seconds, &start, &end, clock.c_str(),
                          ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
    playback.seek(tb::from_seconds(seconds));

  if (ImGui::Button(playback.is_paused() || playback.has_ended() ? "Play" : "Pause", {80 * scale, 0}))
    toggle_pause();
  const auto arrows = [](const char* id, float x, ImGuiDir less, ImGuiDir more, const std::string& text) {
    ImGui::PushID(id);
    ImGui::SameLine(x);
    int step = ImGui::ArrowButton("less", less) ? -1 : 0;
    ImGui::SameLine();
    if (ImGui::ArrowButton("more", more)) step = 1;
    ImGui::SameLine();
    plain_line(text);
    ImGui::PopID();
    return step;
  };
  if (const int step =
          arrows("speed", 116 * scale, ImGuiDir_Down, ImGuiDir_Up, fmt::format("{:.3g}×", playback.speed())))
    scale_speed(step > 0 ? 2 : 0.5);
  if (const int step = arrows("player", 270 * scale, ImGuiDir_Left, ImGuiDir_Right,
                              frame.view.viewer() ? frame.name_of(frame.view.viewer()) : "Nobody is playing"))
    follow_neighbour(step);
  ImGui::End();
}

}  // namespace window
