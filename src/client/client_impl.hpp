#pragma once

#include "channel/dialer.hpp"
#include "channel/path_check.hpp"
#include "client/level_loader.hpp"
#include "client/play.hpp"

namespace tb {

/// A client's parts. session.cpp has what datagrams and time do to them, and client.cpp what the game does.
class Client::Impl final : MessageSink {
 public:
  Impl(Game& game, const ClientConfig& config, Catalog catalog, Slots slots, Time now);

  [[nodiscard]] Fate receive(Time now, const Address& from, Bytes datagram);
  void update(Time now);

 private:
  friend Client;
  friend Tampering;

  [[nodiscard]] Fate receive_handshake(Bytes datagram);
  [[nodiscard]] Fate receive_packet(Bytes datagram);
  [[nodiscard]] Fate receive_probe(Bytes datagram);
  void on_message(Bytes message) override;
  [[nodiscard]] bool take_message(BitReader& in);
  [[nodiscard]] bool take_welcome(BitReader& in);
  [[nodiscard]] bool take_policy(BitReader& in);

  void keep_connected();
  void send_status();
  void follow_level();
  void end_play();
  void list_spawns();
  /// Says goodbye if `why` is this end's own news.
  void disconnect(const Disconnect& why, bool tell_server);
  [[nodiscard]] Scene& scene() { return play_ ? play_->scene() : empty_scene_; }

  Game& game_;
  ClientConfig config_;
  Catalog catalog_;
  State state_ = State::connecting;
  std::optional<Disconnect> disconnect_;
  Time now_, began_;
  std::optional<Time> leave_by_;
  std::uint64_t frame_ = 0;

  Port port_;
  Dialer dialer_;
  std::optional<Connection> connection_;
  std::optional<Welcome> welcome_;
  Logon logon_;
  Policy policy_;
  Tunings tunings_;
  Switches switches_;
  Time echoed_at_ = Time::min();
  /// What the server was last told, and when.
  bool told_rewind_ = true;
  std::uint64_t told_corrections_ = 0;
  Time told_at_;
  LevelLoader loader_;
  std::optional<Slots> slots_;
  std::optional<Codebooks> codebooks_;
  std::unique_ptr<Play> play_;
  /// A newer level has been offered, or the connection is over. The last frame stays until `update`.
  bool play_is_over_ = false;

  InputLatch input_;
  Tampering tampering_;
  EventLedger events_;
  ItemCodec message_codec_;
  Lists<ClientId> messages_, arriving_messages_;
  int arriving_count_ = 0;
  std::vector<EntityId> shown_, shown_before_, spawned_, despawned_;  ///< In the order of their slots.
  std::vector<Correction> corrections_;
  ClientStats earlier_levels_;

  Slots empty_slots_;
  History empty_history_{1, 0};
  Scene empty_scene_;
};

}  // namespace tb
