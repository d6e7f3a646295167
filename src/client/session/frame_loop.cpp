#include "client/session/client_impl.hpp"

namespace tb {
namespace {

/// The server is told of new corrections at most this often.
constexpr Duration status_interval = 1s;
/// In bytes a second. Uploads are held to it because all clients share the buffer of the server's socket.
constexpr double most_upload_rate = 2e6;

}  // namespace

CallbackLoop<Client::Impl> Client::Impl::run() {
  while (true) {
    // 1. Newly arrived messages are handed to the game, and a dead connection ends.
    begin_frame();
    keep_connected();

    // 2. The game loads a level that has finished downloading. That may take one frame, or many.
    follow_loading();
    if (const std::optional<Bytes> level = downloaded_level()) {
      co_yield GameCallback{.kind = GameCallback::Kind::load, .level = *level};
      loader_.on_game_took_level();
      has_just_loaded_ = true;
      if (!load_result_) refuse_level(load_result_.error());
    }
    if (world_is_stale_) drop_world();

    if (world_ && world_->has_snapshot()) {
      // 3. The clocks move on.
      world_->advance_clocks(now_);

      // 4. The input becomes commands. If the server's state differs from the prediction, the client then
      // rolls back to it. That waits for a frame with a new command, so that the server learns of every
      // rollback.
      const bool may_roll_back =
          state_ == State::leaving ? !world_->is_overtaken() : world_->make_commands(corrections_);
      if (may_roll_back) world_->reconcile(corrections_);

      // 5. The game steps the commands that the rollback has to replay, and then the new ones.
      while (const GameCallback step = world_->next_step()) co_yield step;
    }

    // 6. The view is built, and the packets go out.
    {
      const Zone zone(config_.hooks, "tickback view");
      build_view();
      send_packets();
    }
    co_yield GameCallback{};
  }
}

void Client::Impl::begin_update(Time now) {
  now_ = now;
  if (loop_.is_updating()) loop_ = run();
  loop_.begin_update();
}

void Client::Impl::begin_frame() {
  ++frame_;
  events_.begin_frame();
  corrections_.clear();
  if (spawn_lists_) spawn_lists_->begin_frame();
  std::swap(messages_, arriving_messages_);
  arriving_messages_.clear();
  arriving_count_ = 0;
  if (!connection_) return;
  if (std::exchange(has_just_loaded_, false)) connection_->forgive_silence(now_);
  if (!connection_->has_bulk()) return;
  BulkStream& stream = connection_->bulk(BulkKind::game);
  stream.drop_listed();
  bulk_transfers_.clear();
  if (state_ != State::disconnected) stream.list({}, bulk_transfers_);
}

void Client::Impl::keep_connected() {
  if (state_ == State::disconnected) return;
  if (connection_ ? connection_->has_timed_out(now_, config_.timeout) : now_ - began_ > config_.timeout) {
    return disconnect({Disconnect::Reason::timed_out, welcome_ ? "" : "no answer from the server"}, false);
  }
  if (!leave_by_) return;
  const bool commands_done = !world_ || world_is_stale_ || world_->all_commands_ran();
  const bool all_said = !connection_ || (commands_done && connection_->sender().idle() &&
                                         !connection_->is_sending_bulk() && !events_.has_unconfirmed());
  if (all_said || now_ >= *leave_by_) disconnect({Disconnect::Reason::left, {}}, true);
}

std::optional<Bytes> Client::Impl::downloaded_level() {
  if (state_ != State::loading || loader_.is_game_loading()) return std::nullopt;
  const Result<std::optional<Bytes>> level = loader_.fetch(*connection_);
  if (!level) refuse_level(level.error());
  if (!level || !*level) return std::nullopt;
  drop_world();
  return *level;
}

void Client::Impl::refuse_level(const Error& error) {
  disconnect({Disconnect::Reason::bad_level, error.message}, true);
}

void Client::Impl::follow_loading() {
  if (state_ != State::loading || !loader_.is_game_loading()) return;
  const Result<float> progress = game_.load_progress();
  if (!progress) return refuse_level(progress.error());
  const std::optional<LevelOffer> offer = loader_.report(now_, *progress, *connection_);
  if (!offer) return;
  drop_world();
  const ClientWorld::Context context{game_,        registry_,   config_,    policy_, tunings_,
                                     game_clock_,  switches_,   *models_,   input_,  events_,
                                     *connection_, send_queue_, tampering_, *tracer_};
  world_ = make_owned<ClientWorld>(registry_.memory, context, *slots_, *welcome_, *offer,
                                   loader_.offered_at(), now_);
}

void Client::Impl::drop_world() {
  world_is_stale_ = false;
  if (!world_) return;
  world_->add_counts_to(earlier_levels_);
  world_.reset();
  spawn_lists_->despawn_all();
  events_.end_level();
}

void Client::Impl::build_view() {
  if (world_ && world_->has_begun()) {
    world_->build_view(frame_);
    spawn_lists_->compare_with(world_->interpolator());
    if (state_ == State::loading) {
      state_ = State::playing;
      log(config_.hooks, LogLevel::info, "playing as client ", welcome_->client.seat);
    }
  } else {
    input_.frame_drawn({}, frame_);
  }
}

void Client::Impl::send_packets() {
  // After a blocking load `now_` is long past, and a packet sent at that time would measure a false delay.
  if (state_ == State::disconnected || has_just_loaded_) return;
  if (world_ && world_->has_begun()) world_->send_commands(now_);
  if (!welcome_) handshake_.send(now_, send_queue_);
  if (welcome_) send_status();
  // Flush even before the welcome. If the client's address has just changed, the server can only find it by a
  // packet from the new address.
  if (connection_) connection_->flush(now_, send_queue_, most_upload_rate);
}

void Client::Impl::send_status() {
  const std::uint64_t corrections = earlier_levels_.corrections + (world_ ? world_->corrections() : 0);
  const bool count_is_due = corrections != sent_corrections_ && now_ - status_sent_at_ >= status_interval;
  if ((switches_.rewind == sent_rewind_ && !count_is_due) || state_ == State::leaving) return;
  const Status status{switches_.rewind, static_cast<std::uint8_t>(std::min<std::uint64_t>(
                                            corrections - sent_corrections_, UINT8_MAX))};
  std::array<std::uint8_t, 8> message;
  BitWriter out(message);
  status.write(out);
  if (!connection_->queue(out.bytes())) return;
  sent_rewind_ = status.rewind;
  sent_corrections_ += status.new_corrections;
  status_sent_at_ = now_;
}

void Client::Impl::disconnect(const Disconnect& why, bool tell_server) {
  if (tell_server && connection_) connection_->close(now_, why, send_queue_);
  log(config_.hooks, why.reason == Disconnect::Reason::left ? LogLevel::info : LogLevel::warning,
      "disconnected: ", to_string(why.reason));
  state_ = State::disconnected;
  disconnect_ = why;
  world_is_stale_ = true;
}

}  // namespace tb
