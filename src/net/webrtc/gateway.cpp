#include <map>
#include <tickback/webrtc.hpp>

#include "base/address_order.hpp"
#include "net/webrtc/dtls.hpp"
#include "net/webrtc/sctp.hpp"
#include "net/webrtc/stun.hpp"

namespace tb::webrtc {
namespace {

/// A channel lasts this long without a sealed packet from the server, whatever the browser sends.
constexpr Duration channel_lifetime = 15s;
/// A server sends to each of its clients several times in this time.
constexpr Duration longest_gap_when_seated = 1s;
/// Beyond one for each seat.
constexpr std::size_t spare_channels = 128;
/// 100 DTLS handshakes a second. Each browser then needs Tickback's own, which the server limits too.
constexpr Duration handshake_interval = 10ms;

/// The first byte tells the protocols apart (RFC 7983). Tickback's own datagrams start with neither.
bool is_stun_request(Bytes datagram) { return !datagram.empty() && datagram[0] == 0; }
bool is_dtls(Bytes datagram) { return !datagram.empty() && datagram[0] >= 20 && datagram[0] <= 63; }

std::string random_digits(std::size_t count) {
  PublicKey random;
  system_entropy(random.bytes);
  return random.hex().substr(0, count);
}

/// One browser's data channel.
struct Channel {
  Channel(std::unique_ptr<DtlsSession> session, SctpAssociation::Sink deliver, Time now)
      : dtls(std::move(session)),
        sctp(std::bind_front(&DtlsSession::write, dtls.get()), std::move(deliver)),
        opened_at(now) {}

  [[nodiscard]] bool has_ended(Time now) const {
    return dtls->has_ended() || sctp.has_ended() || now > std::max(opened_at, served_at) + channel_lifetime;
  }

  std::unique_ptr<DtlsSession> dtls;
  SctpAssociation sctp;
  Time opened_at;
  Time served_at = Time::min();  ///< When the server last sent it a sealed packet.
};

class Gateway final : public WebRtcGateway {
 public:
  Gateway(Endpoint& server, std::size_t max_clients, std::unique_ptr<DtlsServer> dtls)
      : server_(server), most_channels_(max_clients + spare_channels), dtls_(std::move(dtls)) {}

  [[nodiscard]] Result<std::string> describe(std::string_view host, std::uint16_t port,
                                             const PublicKey& server_key) const override {
    constexpr std::string_view allowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.:-";
    if (host.size() > 253 || host.find_first_not_of(allowed) != std::string_view::npos)
      return fail("the host that browsers send to must be a name or an IP address, with no port");
    return R"({"host":")" + std::string(host) + R"(","port":)" + std::to_string(port) + R"(,"iceUser":")" +
           ice_.user + R"(","icePassword":")" + ice_.password + R"(","fingerprint":")" +
           dtls_->fingerprint() + R"(","serverKey":")" + server_key.hex() + "\"}\n";
  }

  void receive(Time now, const Address& from, Bytes datagram) override {
    arrived_at_ = now;
    now_ = std::max(now_, now);
    if (is_stun_request(datagram)) return send_queue_.count(ice_.answer(from, datagram, send_queue_));
    if (!is_dtls(datagram)) return server_.receive(now, from, datagram);
    const auto found = channels_.find(from);
    if (found == channels_.end()) return send_queue_.count(listen(from, datagram));
    found->second.dtls->feed(now_, datagram);
    read(found->second);
  }

  void update(Time now) override {
    now_ = std::max(now_, now);
    std::erase_if(channels_, [&](const auto& entry) {
      const Channel& channel = entry.second;
      channel.dtls->repeat_handshake();
      if (!channel.has_ended(now_)) return false;
      channel.dtls->close();
      return true;
    });
  }

  std::span<const Datagram> drain() override {
    // With no browser about, nothing is copied.
    if (channels_.empty() && send_queue_.waiting().empty()) return server_.drain();
    for (const Datagram& datagram : server_.drain()) send(datagram);
    for (auto& [address, channel] : channels_) channel.sctp.flush();
    return send_queue_.drain();
  }

  [[nodiscard]] Stats stats() const override { return {channels_.size(), send_queue_.traffic().dropped()}; }

 private:
  ReceiveResult listen(const Address& from, Bytes datagram) {
    const std::size_t sent_before = send_queue_.waiting().size();
    if (!listener_->listen(now_, from, datagram))
      return send_queue_.waiting().size() > sent_before ? ReceiveResult::taken : ReceiveResult::stranger;
    std::unique_ptr<DtlsSession> session = std::exchange(listener_, dtls_->make_session(send_queue_));
    if (!limiter_.allows(now_, from) || !make_room(from)) return ReceiveResult::busy;
    const auto deliver = [this, from](Bytes message) { server_.receive(arrived_at_, from, message); };
    read(channels_.try_emplace(from, std::move(session), deliver, now_).first->second);
    return ReceiveResult::taken;
  }

  /// Closes the oldest channel that has no seat, from the newcomer's own network if there is one.
  bool make_room(const Address& newcomer) {
    if (channels_.size() < most_channels_) return true;
    const auto is_seated = [&](const Channel& channel) {
      return now_ < channel.served_at + longest_gap_when_seated;
    };
    const auto evicted = std::ranges::min_element(channels_, {}, [&](const auto& entry) {
      return std::tuple(is_seated(entry.second), !are_on_one_network(entry.first, newcomer),
                        entry.second.opened_at);
    });
    if (is_seated(evicted->second)) return false;
    evicted->second.dtls->close();
    channels_.erase(evicted);
    return true;
  }

  void read(Channel& channel) {
    std::array<std::uint8_t, 1500> buffer;
    while (const std::optional<Bytes> record = channel.dtls->read(buffer)) {
      if (!channel.sctp.receive(*record)) send_queue_.count(ReceiveResult::malformed);
    }
  }

  void send(const Datagram& datagram) {
    const auto found = channels_.find(datagram.peer);
    if (found == channels_.end()) return send_queue_.send(datagram.peer, datagram.bytes());
    Channel& channel = found->second;
    if (kind_of(datagram.bytes()) == DatagramKind::short_data) channel.served_at = now_;
    channel.sctp.send(datagram.bytes());
  }

  Endpoint& server_;
  std::size_t most_channels_;
  Time now_ = Time::min();
  Time arrived_at_;  ///< Of the datagram in hand, which can be before `now_`.
  SendQueue send_queue_{16};
  IceLite ice_{random_digits(8), random_digits(32)};
  HandshakeLimiter limiter_{handshake_interval, system_entropy};
  std::unique_ptr<DtlsServer> dtls_;
  std::unique_ptr<DtlsSession> listener_ = dtls_->make_session(send_queue_);  ///< It answers all strangers.
  std::map<Address, Channel, AddressOrder> channels_;
};

}  // namespace
}  // namespace tb::webrtc

namespace tb {

Result<std::unique_ptr<WebRtcGateway>> WebRtcGateway::create(Endpoint& server, int max_clients) {
  if (max_clients < 1) return fail("max_clients must be at least 1");
  return webrtc::DtlsServer::create().map([&](std::unique_ptr<webrtc::DtlsServer>&& dtls) {
    return std::unique_ptr<WebRtcGateway>(
        std::make_unique<webrtc::Gateway>(server, static_cast<std::size_t>(max_clients), std::move(dtls)));
  });
}

}  // namespace tb
