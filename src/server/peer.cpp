#include "server/peer.hpp"

namespace tb {

CommandCounts& operator+=(CommandCounts& total, const CommandCounts& more) {
  total.run += more.run;
  total.starved += more.starved;
  total.clamped += more.clamped;
  total.too_old += more.too_old;
  total.backdated += more.backdated;
  total.frozen += more.frozen;
  total.early += more.early;
  total.hits_refused += more.hits_refused;
  return total;
}

Peer::Peer(Time now, ClientId id, const Listener::Arrival& arrival, const Terms& terms)
    : id_(id),
      key_(arrival.client_key),
      began_(arrival.began),
      connection_(now, arrival.address, arrival.id, arrival.keys) {
  std::array<std::uint8_t, 32> message;
  BitWriter out(message);
  Welcome{id, terms}.write(out);
  queue(out.bytes());
}

void Peer::offer(const Level& level) {
  earlier_levels_ = counts();
  player_.reset();
  download_.reset();
  state_ = State::offered;

  std::array<std::uint8_t, 64> message;
  BitWriter out(message);
  level.offer.write(out);
  queue(out.bytes());
}

void Peer::on_want_level(Time now, Epoch epoch, const Level& level) {
  if (epoch != level.offer.epoch || state_ != State::offered) return;
  download_.emplace(now, level.bytes.size());
  state_ = State::downloading;
}

void Peer::on_level_ready(Epoch epoch, const Level& level) {
  if (epoch != level.offer.epoch || state_ == State::playing) return;
  download_.reset();
  state_ = State::ready;
}

void Peer::play(std::unique_ptr<Player> player) {
  player_ = std::move(player);
  state_ = State::playing;
  has_joined_ = true;
}

void Peer::acknowledge(const Acks& acks) {
  if (download_) download_->acknowledge(acks);
  if (player_) player_->snapshots.acknowledge(acks);
}

void Peer::send_level_blocks(Time now, const Level& level, Port& port) {
  if (!download_) return;
  const SentPackets& sent = connection_.sent();
  while (const std::optional<std::uint32_t> block = download_->next(now, sent.patience(), sent.next())) {
    std::array<std::uint8_t, Connection::max_payload_size> payload;
    BitWriter out(payload);
    PayloadHeading{PayloadKind::level_block, level.offer.epoch}.write(out);
    out.write_varying(*block, 10);
    out.write_bytes(block_of(level.bytes, *block));
    connection_.send(now, out.bytes(), port);
  }
}

void Peer::queue(Bytes message) {
  if (!connection_.queue(message)) end({Disconnect::Reason::overflow, {}});
}

void Peer::end(Disconnect why) {
  if (!ending_) ending_ = std::move(why);
}

CommandCounts Peer::counts() const {
  CommandCounts total = earlier_levels_;
  return player_ ? total += player_->counts : total;
}

ClientInfo Peer::info(TickRate rate) const {
  ClientInfo info;
  info.id = id_;
  info.state = player_ ? ClientInfo::State::playing : ClientInfo::State::loading;
  info.address = connection_.peer();
  info.key = key_;
  info.link = connection_.stats();
  info.commands = counts();
  if (player_) {
    info.command_age = info.link.round_trip / 2 + rate.time_of(Tick{player_->waited_ticks});
    info.view_age = player_->view_age;
  }
  return info;
}

}  // namespace tb
