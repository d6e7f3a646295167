#pragma once

#include "server/roster.hpp"
#include "server/simulation.hpp"

namespace tb {

/// A server's parts. receive.cpp has what datagrams do to them, tick.cpp what time does, and server.cpp what
/// the game does.
class Server::Impl final : MessageSink {
 public:
  Impl(Game& game, const ServerConfig& config, const Terms& terms, Catalog catalog, Slots slots, Time now);

  [[nodiscard]] Fate receive(Time now, const Address& from, Bytes datagram);
  void update(Server& server, Time now);
  Result<> change_level(Server& server, Bytes level);
  void remove_ended(Server& server);

 private:
  friend Server;

  [[nodiscard]] Fate receive_handshake(const Address& from, Bytes datagram);
  void admit(const Listener::Arrival& arrival);
  [[nodiscard]] Fate receive_packet(Peer& peer, Bytes datagram);
  void on_message(Bytes message) override;
  [[nodiscard]] bool take_message(Peer& peer, BitReader& in);

  void run_tick(Server& server, Tick tick);
  void join(Server& server, Peer& peer);
  void send_snapshots();
  void send_events(Peer& peer);
  void send_snapshot(const SnapshotFeed::Source& source, Peer& peer, Player& player);

  Game& game_;
  Terms terms_;
  Duration timeout_;
  Time started_, now_;
  Catalog catalog_;
  std::uint64_t fingerprint_;
  Slots slots_;
  Entities entities_;
  History seen_;
  Simulation simulation_;
  RecordCache cache_;
  std::optional<FieldMeter> meter_;
  Level level_;

  Port port_;
  Listener listener_;
  /// Seats change hands only at the end of a tick, once the game has read the leaver's last messages.
  std::vector<Listener::Arrival> arrivals_;
  Roster roster_;
  CommandLog incoming_;      ///< A datagram's commands, until all of it has proved good.
  Peer* speaker_ = nullptr;  ///< Whose messages are being delivered.
  ItemCodec message_codec_;
  Lists<ClientId> messages_;
  ServerStats stats_;  ///< Its command counts are of clients that have gone.
};

}  // namespace tb
