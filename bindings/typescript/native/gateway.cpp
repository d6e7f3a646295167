// A WebRtcGateway for a server in Node, which src/gateway.ts wraps. Each instance of this module has one. The
// server is in another module, so datagrams cross through JavaScript, in the layout of the C ABI.

#include <arpa/inet.h>
#include <tickback/c/connection.h>

#include <algorithm>
#include <tickback/webrtc.hpp>
#include <vector>

#include "imports.hpp"

namespace javascript {

FROM_JAVASCRIPT(toServer) void to_server(const tb_datagram* datagram);
FROM_JAVASCRIPT(toSocket) void to_socket(const char* host, int port, const uint8_t* bytes, size_t size);

}  // namespace javascript

namespace {

class Bridge final : public tb::Endpoint {
 public:
  void receive(tb::Time /*now*/, const tb::Address& from, tb::Bytes datagram) override {
    tb_datagram copy{
        {static_cast<tb_family>(from.family), {}, from.port}, static_cast<uint32_t>(datagram.size()), {}};
    if (datagram.size() > sizeof copy.bytes) return;
    std::ranges::copy(from.host, copy.peer.host);
    std::ranges::copy(datagram, copy.bytes);
    javascript::to_server(&copy);
  }

  std::span<const tb::Datagram> drain() override {
    drained_.swap(from_server);
    from_server.clear();
    return drained_;
  }

  std::unique_ptr<tb::WebRtcGateway> gateway;
  std::vector<tb::Datagram> from_server;
  std::string text;
  tb_datagram buffer{};

 private:
  std::vector<tb::Datagram> drained_;
};

Bridge& bridge() {
  static Bridge only;
  return only;
}

tb::Time from_milliseconds(double now) { return tb::Time{tb::from_seconds(now / 1000)}; }

/// A socket for both families reports an IPv4 peer as ::ffff:1.2.3.4.
tb::Address address_of(std::string_view host, int port) {
  if (host.starts_with("::ffff:")) host.remove_prefix(7);
  const bool is_ipv6 = host.find(':') != std::string_view::npos;
  tb::Address address{
      is_ipv6 ? tb::Address::Family::ipv6 : tb::Address::Family::ipv4, {}, static_cast<uint16_t>(port)};
  inet_pton(is_ipv6 ? AF_INET6 : AF_INET, std::string(host.substr(0, host.find('%'))).c_str(),
            address.host.data());
  return address;
}

}  // namespace

/// Where JavaScript puts a datagram for `gateway_from_socket` or `gateway_from_server`.
FOR_JAVASCRIPT tb_datagram* gateway_buffer() { return &bridge().buffer; }

/// Returns the JSON of `WebRtcGateway::describe`, or else a sentence that says what failed.
FOR_JAVASCRIPT const char* gateway_open(int max_clients, const char* host, int port, const char* server_key) {
  const tb::Result<std::string> described =
      tb::WebRtcGateway::create(bridge(), max_clients)
          .and_then([&](std::unique_ptr<tb::WebRtcGateway>&& made) {
            bridge().gateway = std::move(made);
            return bridge().gateway->describe(host, static_cast<uint16_t>(port),
                                              tb::PublicKey::parse(server_key).value());
          });
  return (bridge().text = described ? *described : described.error().message).c_str();
}

FOR_JAVASCRIPT void gateway_from_socket(double now, const char* host, int port, size_t size) {
  bridge().gateway->receive(from_milliseconds(now), address_of(host, port), {bridge().buffer.bytes, size});
}

FOR_JAVASCRIPT void gateway_from_server() {
  const tb_datagram& given = bridge().buffer;
  tb::Datagram& datagram = bridge().from_server.emplace_back();
  datagram.peer = {static_cast<tb::Address::Family>(given.peer.family), {}, given.peer.port};
  std::ranges::copy(given.peer.host, datagram.peer.host.begin());
  datagram.size = given.length;
  std::copy_n(given.bytes, given.length, datagram.data.begin());
}

FOR_JAVASCRIPT void gateway_flush(double now) {
  bridge().gateway->update(from_milliseconds(now));
  for (const tb::Datagram& datagram : bridge().gateway->drain()) {
    std::array<char, INET6_ADDRSTRLEN> host{};
    inet_ntop(datagram.peer.family == tb::Address::Family::ipv6 ? AF_INET6 : AF_INET,
              datagram.peer.host.data(), host.data(), host.size());
    javascript::to_socket(host.data(), datagram.peer.port, datagram.data.data(), datagram.size);
  }
}
