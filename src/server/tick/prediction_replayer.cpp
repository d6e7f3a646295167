#include "server/tick/prediction_replayer.hpp"

namespace tb {

GameCallback PredictionReplayer::begin_replay(Player& player) {
  const std::optional<Tick> due = player.prediction.next_replay();
  if (!due) return {};
  player_ = &player;
  due_ = *due;
  // Most often the copies are still as the replay of the command before left them.
  if (const Codes start = player.prediction.replayed().find(due_ - 1);
      !std::ranges::equal(start, player.replayed_state)) {
    entities_.blend_own(player.id, start, {}, 0);
  }
  return begin_step(player.id, due_, player.prediction.find(due_)->input, player.effects.log(),
                    player.prediction.effects_of(due_));
}

void PredictionReplayer::end_replay() {
  const ViewStamp& stamp = *player_->prediction.find(due_)->stamp;
  end_step(stamp.others, player_->server_fields_in(stamp));
  entities_.quantize_own(player_->id, player_->replayed_state);
  ++player_->counts.replayed;
  player_->prediction.add_replayed(player_->replayed_state);
}

void PredictionReplayer::pose_view(Frame frame, Interpolator& interpolator) {
  const ClientPrediction& prediction = player_->prediction;
  const bool wants_previous = frame == Frame::previous && prediction.find(due_ - 1);
  const ClientPrediction::Command command = *prediction.find(wants_previous ? due_ - 1 : due_);
  rewinder_.rewind({player_->id, due_, player_->sent(), prediction.replayed(), command.own_pose},
                   *command.stamp, RewindBasis::packets, false, interpolator);
}

void PredictionReplayer::pose_history(Tick tick, Interpolator& interpolator) {
  interpolator.pose_viewer_alone(player_->sent(), tick, player_->id, player_->prediction.replayed(),
                                 due_ - 1);
}

}  // namespace tb
