#include "window/presenter.hpp"

namespace window {

void Presenter::present(const Frame& frame, Stage& stage, bool with_scores) {
  if (level_ != frame.level) {
    level_ = frame.level;
    scenery_ = platform_.prepare(level_);
  }
  const Picture& picture = stage.picture();
  const Size size = platform_.pixels();
  renderer_.show(scenery_);
  renderer_.draw(picture, size.width, size.height);

  const Canvas canvas;
  draw_hud(canvas, frame, picture, stage.feedback());
  if (with_scores || frame.scores.match().intermission) draw_scores(canvas, frame);
  if (scenery_->mesh() == nullptr) draw_waiting(canvas, "Preparing the map");

  extra_cues_.insert(extra_cues_.end(), stage.cues().begin(), stage.cues().end());
  if (platform_.play) platform_.play(extra_cues_, picture.camera, preferences_.volume);
  extra_cues_.clear();
  if (const tb::Result<> written = platform_.log ? platform_.log(frame, picture) : tb::Result<>{}; !written) {
    trouble_ = written.error();
    platform_.log = {};
  }
}

void Presenter::present_nothing() {
  Picture sky;
  sky.camera.angles = {-28, 0};
  const Size size = platform_.pixels();
  renderer_.show(nullptr);
  renderer_.draw(sky, size.width, size.height);
  extra_cues_.clear();
}

}  // namespace window
