#pragma once

#include "channel/listener.hpp"
#include "channel/transfer.hpp"
#include "server/player.hpp"

namespace tb {

/// The level that the server is running.
struct Level {
  LevelOffer offer;
  Buffer bytes;
};

/// One connected client, from the end of its handshake to its goodbye.
class Peer {
 public:
  enum class State : std::uint8_t {
    offered,      ///< Told of the level.
    downloading,  ///< Asked for it.
    ready,        ///< Has loaded it, and joins at the next tick.
    playing,
  };

  Peer(Time now, ClientId id, const Listener::Arrival& arrival, const Terms& terms);

  /// Takes the client out of whatever level it was in or loading.
  void offer(const Level& level);
  void on_want_level(Time now, Epoch epoch, const Level& level);
  void on_level_ready(Epoch epoch, const Level& level);
  void play(std::unique_ptr<Player> player);

  void acknowledge(const Acks& acks);
  void send_level_blocks(Time now, const Level& level, Port& port);
  /// Ends the connection if there is no room.
  void queue(Bytes message);
  /// The connection is closed at the end of a tick, for the first reason given.
  void end(Disconnect why);

  [[nodiscard]] ClientId id() const { return id_; }
  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] Connection& connection() { return connection_; }
  /// Null unless playing.
  [[nodiscard]] Player* player() const { return player_.get(); }
  [[nodiscard]] bool has_joined() const { return has_joined_; }
  [[nodiscard]] const std::optional<Disconnect>& ending() const { return ending_; }
  [[nodiscard]] Time began() const { return began_; }
  /// Over all levels.
  [[nodiscard]] CommandCounts counts() const;
  [[nodiscard]] ClientInfo info(TickRate rate) const;

  int messages_this_tick = 0;

 private:
  ClientId id_;
  PublicKey key_;
  Time began_;
  Connection connection_;
  State state_ = State::offered;
  bool has_joined_ = false;
  std::optional<TransferSender> download_;
  std::unique_ptr<Player> player_;
  CommandCounts earlier_levels_;
  std::optional<Disconnect> ending_;
};

CommandCounts& operator+=(CommandCounts& total, const CommandCounts& more);

}  // namespace tb
