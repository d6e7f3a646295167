#include "support/browser.hpp"

#include <openssl/err.h>
#include <openssl/hmac.h>

#include "net/webrtc/big_endian.hpp"

namespace tb::test {
namespace {

std::string value_in(const std::string& json, const std::string& key) {
  const std::size_t start = json.find('"' + key + "\":\"") + key.size() + 4;
  return json.substr(start, json.find('"', start) - start);
}

}  // namespace

Browser::Browser(const Address& its_address)
    : address(its_address),
      context_(SSL_CTX_new(DTLS_client_method()), SSL_CTX_free),
      ssl_(SSL_new(context_.get()), SSL_free) {
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  SSL_set_options(ssl_.get(), SSL_OP_NO_QUERY_MTU);
  SSL_set_mtu(ssl_.get(), max_datagram_size);
  SSL_set_connect_state(ssl_.get());
  read();
}

void Browser::read() {
  std::array<std::uint8_t, 1500> buffer{};
  for (int size = 1; size > 0;) {
    size = SSL_read(ssl_.get(), buffer.data(), buffer.size());
    if (!sctp_ && SSL_is_init_finished(ssl_.get()) == 1) sctp_ = std::make_unique<UsrsctpPeer>();
    if (size > 0) sctp_->receive(Bytes(buffer).first(static_cast<std::size_t>(size)));
  }
  is_closed_ = SSL_get_shutdown(ssl_.get()) != 0;
  ERR_clear_error();
  while (const std::optional<Message> message = sctp_ ? sctp_->next_message() : std::nullopt)
    received.push_back(*message);
  send_record({});
}

void Browser::send_record(Bytes record) {
  if (!record.empty()) SSL_write(ssl_.get(), record.data(), static_cast<int>(record.size()));
  Message datagram(BIO_ctrl_pending(SSL_get_wbio(ssl_.get())));
  if (BIO_read(SSL_get_wbio(ssl_.get()), datagram.data(), static_cast<int>(datagram.size())) > 0)
    outgoing_.push_back(datagram);
}

void Browser::send_to(Time now, Endpoint& gateway) {
  if (sctp_) {
    for (const Message& packet : std::exchange(sctp_->packets, {})) send_record(last_record = packet);
  }
  for (const Message& datagram : std::exchange(outgoing_, {}))
    gateway.receive(now, address, sent.emplace_back(datagram));
}

void Browser::receive(std::span<const Datagram> datagrams) {
  for (const Datagram& datagram : datagrams) {
    if (datagram.peer != address) continue;
    BIO_write(SSL_get_rbio(ssl_.get()), datagram.data.data(), static_cast<int>(datagram.size));
    read();
  }
}

void Browser::exchange(Time now, WebRtcGateway& gateway, int round_trips) {
  for (int i = 0; i < round_trips; ++i) {
    send_to(now, gateway);
    gateway.update(now);
    receive(gateway.drain());
  }
}

Browser::Message binding_request(const std::string& description, std::size_t padding) {
  const std::string user = value_in(description, "iceUser") + ":abc";
  const std::string password = value_in(description, "icePassword");
  Browser::Message bytes{0, 1, 0, 0, 0x21, 0x12, 0xA4, 0x42, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  const auto add = [&](std::size_t type, const std::string& value) {
    bytes.resize(bytes.size() + 4);
    webrtc::write_u16(bytes, bytes.size() - 4, type);
    webrtc::write_u16(bytes, bytes.size() - 2, value.size());
    bytes.insert(bytes.end(), value.begin(), value.end());
    webrtc::write_u16(bytes, 2, bytes.size() - 20);
  };
  add(0x0006, user);
  add(0x8022, std::string(padding, 'x'));
  add(0x0008, std::string(20, 0));
  HMAC(EVP_sha1(), password.data(), static_cast<int>(password.size()), bytes.data(), bytes.size() - 24,
       &bytes[bytes.size() - 20], nullptr);
  return bytes;
}

void Mirror::receive(Time /*now*/, const Address& from, Bytes datagram) {
  ++heard;
  if (datagram.size() > max_packet_size) return;
  waiting_.push_back({from, datagram.size(), {}});
  std::ranges::copy(datagram, waiting_.back().data.begin());
}

}  // namespace tb::test
