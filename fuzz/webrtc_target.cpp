// STUN and DTLS as strangers send them, and SCTP as a browser with an open channel does.

#include "records.hpp"
#include "support/browser.hpp"

namespace tb::fuzz {
namespace {

constexpr Address browsers_address{Address::Family::ipv4, {203, 0, 113, 1}, 4000};
constexpr std::size_t sctp_header_size = 12;

/// A record's first byte says what its rest stands for.
enum class Layer : std::uint8_t {
  from_stranger,
  in_handshake,  ///< From a browser that has sent back its cookie, and no more.
  on_channel,    ///< From one whose channel is open.
  sctp_chunks,   ///< Sealed by that browser, after a header.
};

struct Scene {
  Scene() {
    opening.exchange({}, *gateway, 2);
    open.exchange({}, *gateway);
    open.send_message(to_bytes("hello"));
    open.exchange({}, *gateway, 1);
  }

  void play(Layer layer, Bytes bytes) {
    if (layer == Layer::sctp_chunks) {
      test::Browser::Message packet(sctp_header_size);
      packet.insert(packet.end(), bytes.begin(),
                    bytes.begin() + std::min<std::ptrdiff_t>(std::ssize(bytes), 1100));
      open.send_record(packet);
      return open.send_to({}, *gateway);
    }
    const Address stranger{Address::Family::ipv6, {0x20, 1}, 1};
    const int heard = server.heard;
    gateway->receive({},
                     layer == Layer::from_stranger  ? stranger
                     : layer == Layer::in_handshake ? opening.address
                                                    : open.address,
                     bytes);
    gateway->update({});
    for (const Datagram& answer : gateway->drain())
      require(answer.peer != stranger || server.heard > heard || answer.size <= bytes.size(),
              "no stranger is sent more than it sent");
  }

  test::Mirror server;
  std::unique_ptr<WebRtcGateway> gateway = must(WebRtcGateway::create(server, 2));
  test::Browser opening{{Address::Family::ipv4, {203, 0, 113, 2}, 4000}}, open{browsers_address};
};

bool play_webrtc(std::string_view input) {
  const Inputs records = split_records(input);
  Scene scene;
  for (const std::string& record : records)
    scene.play(static_cast<Layer>(record[0] & 3), to_bytes(record).subspan(1));
  static_cast<void>(scene.gateway->drain());
  return !records.empty() && scene.server.heard > 0;
}

Inputs record_webrtc() {
  Scene scene;
  const auto record = [](Layer layer, Bytes bytes) { return static_cast<char>(layer) + to_text(bytes); };
  Inputs records{
      record(Layer::from_stranger, test::binding_request(must(scene.gateway->describe("", 1, {}))))};
  for (const test::Browser::Message& datagram : scene.open.sent) {
    for (const Layer layer : {Layer::from_stranger, Layer::in_handshake})
      records.push_back(record(layer, datagram));
  }
  using namespace std::string_view_literals;
  // A message, a heartbeat, a FORWARD-TSN, a SACK with a gap, and the reset of a stream.
  for (const std::string& chunks :
       {to_text(Bytes(scene.open.last_record).subspan(sctp_header_size)),
        std::string("\4\0\0\14\0\1\0\10ping"sv), std::string("\xC0\0\0\14\0\0\0\1\0\0\0\0"sv),
        std::string("\3\0\0\24\0\0\0\1\0\1\0\0\0\1\0\0\0\2\0\3"sv),
        std::string("\x82\0\0\30\0\15\0\22\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0\0"sv)})
    records.push_back(record(Layer::sctp_chunks, to_bytes(chunks)));
  records.push_back(
      record(Layer::sctp_chunks, Bytes(test::UsrsctpPeer().packets.at(0)).subspan(sctp_header_size)));
  return {join_records(records)};
}

}  // namespace

const Target webrtc_target{"webrtc", play_webrtc, record_webrtc, true};

}  // namespace tb::fuzz
