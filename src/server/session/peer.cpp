#include "server/session/peer.hpp"

#include "base/logging.hpp"

namespace tb {
namespace {

constexpr std::size_t most_game_message_bytes = std::size_t{1} << 20;
constexpr Duration goodbye_interval = 50ms;
/// A zombie waits this long for its last messages to be acknowledged, and repeats its goodbye for as long
/// again. A slow link gets a round trip more for each.
constexpr Duration zombie_phase = 500ms;

bool may_follow(Peer::State from, Peer::State to) {
  using State = Peer::State;
  switch (to) {
    case State::connecting: return from == State::vacant;
    case State::loading: return from == State::connecting || from == State::playing;
    case State::playing: return from == State::loading;
    case State::zombie: return from != State::vacant && from != State::zombie;
    case State::vacant: break;
  }
  return false;
}

}  // namespace

CommandCounts& operator+=(CommandCounts& total, const CommandCounts& more) {
  total.run += more.run;
  total.starved += more.starved;
  total.clamped += more.clamped;
  total.rewound += more.rewound;
  total.corrections += more.corrections;
  total.too_old += more.too_old;
  total.backdated += more.backdated;
  total.frozen += more.frozen;
  total.early += more.early;
  total.hits_refused += more.hits_refused;
  total.replayed += more.replayed;
  total.effects_forced += more.effects_forced;
  return total;
}

Peer::Peer(Time now, ClientId id, const PlayerName& name, const PendingConnection& pending,
           const ServerConfig& config)
    : model_subscription(config.hooks.memory),
      tuning_delivery(config.hooks.memory),
      config_(config),
      id_(id),
      info_(make_owned<ClientInfo>(config.hooks.memory, pending.info)),
      began_(pending.arrival.began),
      smoothing_(pending.smoothing),
      connection_(now, pending.arrival.address, pending.arrival.id, pending.arrival.keys,
                  config.hooks.memory),
      offered_at_(now) {
  info_->id = id;
  info_->name = name;
  connection_.send_short_headers();
  enter(now, State::connecting);
}

void Peer::enter(Time now, State state) {
  assert(may_follow(state_, state));
  info_->state = state_ = state;
  announce(now);
}

void Peer::announce(Time now) const {
  if (config_.watch) config_.watch(info(now));
}

void Peer::stop_playing() {
  info_->commands = counts();
  if (player_) info_->events_skipped += player_->replication.events_skipped;
  player_.reset();
  stop_download();
}

void Peer::stop_download() {
  if (connection_.has_bulk()) connection_.bulk(BulkKind::level).cancel_sending();
}

void Peer::offer(Time now, const Level& level) {
  stop_playing();
  // A client that is still loading the level before gets more time only by fetching more of this one.
  if (load_ == Load::done) offered_at_ = now;
  load_ = Load::offered;
  info_->download_progress = info_->load_progress = 0;
  info_->has_rejoined = false;
  if (state() == State::playing) enter(now, State::loading);
  std::array<std::uint8_t, max_message_size> message;
  BitWriter out(message);
  level.offer.write(out);
  // It follows the game's messages, so that none about the old level arrives in the new.
  connection_.queue_low_priority(out.bytes());
}

void Peer::on_packet(Time now, const Address& from, const Packet& packet, const Acks& acks,
                     SendQueue& send_queue) {
  if (state() == State::connecting) enter(now, State::loading);
  if (load_ == Load::downloading) {
    const std::uint64_t delivered = connection_.bulk(BulkKind::level).bytes_delivered();
    if (std::exchange(delivered_, delivered) != delivered) offered_at_ = now;
    info_->download_progress = static_cast<float>(delivered - delivered_at_first_) /
                               static_cast<float>(std::max<std::uint64_t>(level_size_, 1));
  }
  if (player_) player_->replication.baselines.acknowledge(acks);
  if (packet.goodbye) {
    said_goodbye_ = true;
    // A client may report a bad level, but may not claim any other reason, such as having been kicked.
    const bool bad_level = packet.goodbye->reason == Disconnect::Reason::bad_level;
    end({bad_level ? Disconnect::Reason::bad_level : Disconnect::Reason::left, packet.goodbye->detail});
  }
  // A late packet from an old address is no reason to go back there.
  if (from != connection_.peer() && packet.sequence == connection_.newest_received() && !ending()) {
    path_check_.probe(now, from, connection_.id(), config_.entropy, send_queue);
  }
}

void Peer::on_want_level(Epoch epoch, const Level& level) {
  is_blocked_ = false;
  if (epoch != level.offer.epoch || load_ != Load::offered || !level.offer.is_downloadable) return;
  BulkStream& stream = connection_.bulk(BulkKind::level);
  // The stream carries nothing else, so it has room.
  static_cast<void>(stream.send(static_cast<std::uint32_t>(epoch), level.bytes));
  level_size_ = level.bytes->size();
  delivered_at_first_ = delivered_ = stream.bytes_delivered();
  load_ = Load::downloading;
}

void Peer::on_level_progress(Epoch epoch, float progress, const Level& level) {
  if (load_ == Load::done) return;
  // The first report comes before `Game::load`, which may block. That holds even if the level has changed
  // since. A later report shows that the game is loading in the background.
  is_blocked_ = epoch != level.offer.epoch || load_ != Load::loading;
  if (epoch != level.offer.epoch) return;
  stop_download();
  load_ = Load::loading;
  info_->download_progress = 1;
  info_->load_progress = progress;
}

void Peer::on_level_ready(Epoch epoch, const Level& level) {
  // The first report on a newer level can overtake this message.
  if (epoch == level.offer.epoch || load_ != Load::loading) is_blocked_ = false;
  if (epoch != level.offer.epoch) return;
  stop_download();
  load_ = Load::done;
  info_->download_progress = info_->load_progress = 1;
}

void Peer::on_status(const Status& status) {
  wants_rewind_ = status.rewind;
  info_->commands.corrections += status.new_corrections;
}

void Peer::on_path_echo(Time now, const Address& from, PathToken token) {
  if (!path_check_.confirms(from, token)) return;
  connection_.move_to(from);
  info_->address = from;
  announce(now);
}

void Peer::play(Time now, Owned<Player> player) {
  player_ = std::move(player);
  has_joined_ = true;
  enter(now, State::playing);
}

void Peer::end(Disconnect why) {
  if (!std::exchange(is_ending_, true)) info_->ended = std::move(why);
}

void Peer::end_if_overdue(Time now) {
  if (connection_.has_timed_out(now, config_.timeout) && !is_blocked_)
    end({Disconnect::Reason::timed_out, {}});
  if (load_ != Load::done && now - offered_at_ > config_.load_timeout) {
    end({Disconnect::Reason::timed_out, "the level took too long to load"});
  }
}

void Peer::become_zombie(Time now) {
  stop_playing();
  const Duration phase = zombie_phase + std::min(connection_.sent().round_trip(), longest_rewind);
  next_goodbye_at_ = now;
  flush_until_ = now + phase;
  expires_at_ = now + 2 * phase;
  enter(now, State::zombie);
}

void Peer::flush(Time now, SendQueue& send_queue, double most_bulk_rate) {
  if (state() == State::zombie) return say_goodbye(now, send_queue);
  connection_.flush(now, send_queue, most_bulk_rate);
}

void Peer::say_goodbye(Time now, SendQueue& send_queue) {
  if (said_goodbye_) return;
  if (!connection_.sender().idle() && now < flush_until_) return connection_.flush(now, send_queue);
  if (now < next_goodbye_at_) return;
  next_goodbye_at_ = now + goodbye_interval;
  connection_.close(now, *info_->ended, send_queue, 1);
}

void Peer::queue(Bytes message, Order order) {
  if (!connection_.queue(message, order)) end({Disconnect::Reason::overflow, {}});
}

bool Peer::send_game_message(Bytes message) {
  if (connection_.sender().low_priority_bytes() < most_game_message_bytes) {
    connection_.queue_low_priority(message);
    return true;
  }
  if (info_->messages_refused++ == 0) {
    log(config_.hooks, LogLevel::warning, "client ", id_.seat,
        " has 1 MiB of messages waiting, so more are refused; use send_bulk for large data");
  }
  return false;
}

CommandCounts Peer::counts() const {
  CommandCounts total = info_->commands;
  return player_ ? total += player_->counts : total;
}

ClientInfo Peer::info(Time now) const {
  ClientInfo info = *info_;
  info.bytes_per_second =
      static_cast<int>(std::min<double>(connection_.send_rate(), config_.bytes_per_second));
  info.connected = now - began_;
  info.link = connection_.stats();
  info.commands = counts();
  info.message_bytes_waiting =
      connection_.sender().bytes_waiting() + connection_.sender().low_priority_bytes();
  if (player_) {
    info.events_skipped += player_->replication.events_skipped;
    info.command_age =
        info.link.round_trip / 2 + TickRate{config_.tick_rate}.time_of(Tick{player_->waited_ticks});
    info.view_age = player_->view_age;
  }
  return info;
}

}  // namespace tb
