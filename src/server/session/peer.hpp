#pragma once

#include "net/channel/path_check.hpp"
#include "net/channel/server_handshake.hpp"
#include "server/input/tuning_delivery.hpp"
#include "server/session/player.hpp"

namespace tb {

/// The level that the server is running.
struct Level {
  LevelOffer offer;
  SharedBuffer bytes;
};

/// A client that has been admitted, and has no seat yet.
struct PendingConnection {
  ServerHandshake::Arrival arrival;
  ClientInfo info;
  Duration smoothing{};  ///< From its greeting.
};

/// The server's end of one client's connection, from when it gets a seat until it gives it up. Every change
/// of state goes through `enter`:
///
///     connecting -> loading <-> playing
///          \----------+-----------+----> zombie
class Peer {
 public:
  using State = ClientInfo::State;

  /// `config` must outlive it.
  Peer(Time now, ClientId id, const PlayerName& name, const PendingConnection& pending,
       const ServerConfig& config);

  /// Takes the client out of the level that it was playing or loading, and offers it `level`.
  void offer(Time now, const Level& level);
  /// Call it for each packet from this client that has been decrypted and found valid.
  void on_packet(Time now, const Address& from, const Packet& packet, const Acks& acks,
                 SendQueue& send_queue);
  void on_want_level(Epoch epoch, const Level& level);
  void on_level_progress(Epoch epoch, float progress, const Level& level);
  void on_level_ready(Epoch epoch, const Level& level);
  void on_status(const Status& status);
  void on_path_echo(Time now, const Address& from, PathToken token);
  void play(Time now, Owned<Player> player);
  /// Marks the connection to be ended at the end of the tick. The first reason given is the one that counts.
  void end(Disconnect why);
  void end_if_overdue(Time now);
  void become_zombie(Time now);

  /// Sends what no snapshot has carried: messages, bulk transfers, or a zombie's goodbye.
  void flush(Time now, SendQueue& send_queue, double most_bulk_rate);
  /// Queues a reliable message. There is room for any burst, so it ends a connection that has none left.
  void queue(Bytes message, Order order = Order::in_order);
  /// Returns false if there is no room. That is counted, and logged the first time.
  [[nodiscard]] bool send_game_message(Bytes message);
  template <class Message>
  void send_message(const Message& message, Order order = Order::in_order) {
    std::array<std::uint8_t, max_message_size> bytes;
    BitWriter out(bytes);
    message.write(out);
    queue(out.bytes(), order);
  }

  [[nodiscard]] ClientId id() const { return id_; }
  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool is_ready_to_play() const {
    return load_ == Load::done && state() == State::loading && !ending();
  }
  [[nodiscard]] bool has_expired(Time now) const { return state() == State::zombie && now >= expires_at_; }
  [[nodiscard]] Connection& connection() { return connection_; }
  /// Null unless the client is playing.
  [[nodiscard]] Player* player() const { return player_.get(); }
  [[nodiscard]] bool has_joined() const { return has_joined_; }
  [[nodiscard]] const Disconnect* ending() const { return is_ending_ ? &*info_->ended : nullptr; }
  [[nodiscard]] const PublicKey& key() const { return info_->key; }
  [[nodiscard]] bool is_registered() const { return info_->account.has_value(); }
  [[nodiscard]] bool is_bot() const { return info_->is_bot; }
  [[nodiscard]] Rewind rewind() const {
    return wants_rewind_ || !config_.allow_switches ? config_.rewind : Rewind::off;
  }
  /// When the client's handshake began.
  [[nodiscard]] Time began() const { return began_; }
  /// The client's `ClientConfig::fade`.
  [[nodiscard]] Duration smoothing() const { return smoothing_; }
  /// The client's command counts, summed over all levels.
  [[nodiscard]] CommandCounts counts() const;
  [[nodiscard]] ClientInfo info(Time now) const;
  [[nodiscard]] const PlayerName& name() const { return info_->name; }
  void mark_rejoined() { info_->has_rejoined = true; }
  void set_team(Team team) { info_->team = team; }

  ModelVersions::Subscription model_subscription;
  TuningDelivery tuning_delivery;
  int messages_this_tick = 0;
  /// In game time. Each report for the demo moves this on, which limits their rate.
  Duration reports_paid_until{};

 private:
  enum class Load : std::uint8_t { offered, downloading, loading, done };

  void enter(Time now, State state);
  void announce(Time now) const;
  void stop_playing();
  void stop_download();
  void say_goodbye(Time now, SendQueue& send_queue);

  const ServerConfig& config_;
  ClientId id_;
  State state_ = State::vacant;
  bool is_ending_ = false;
  /// Allocated apart, as ticks seldom read it. Its command counts omit `player_`'s.
  Owned<ClientInfo> info_;
  Time began_;
  Duration smoothing_;
  Connection connection_;
  PathCheck path_check_;
  bool has_joined_ = false;
  bool wants_rewind_ = true;

  Load load_ = Load::offered;
  bool is_blocked_ = false;  ///< Its game is loading, and may send nothing until it has finished.
  Time offered_at_;          ///< Or when the download last advanced. `load_timeout` counts from then.
  /// While it downloads: the level's size, and the stream's count of delivered bytes at first and by now.
  std::uint64_t level_size_ = 0, delivered_at_first_ = 0, delivered_ = 0;
  Owned<Player> player_;

  bool said_goodbye_ = false;  ///< The client has said goodbye, so it need not be told of the end.
  Time flush_until_, next_goodbye_at_, expires_at_;
};

CommandCounts& operator+=(CommandCounts& total, const CommandCounts& more);

}  // namespace tb
