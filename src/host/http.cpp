#include "host/http.hpp"

#include <httplib.h>

#include <tickback/udp.hpp>

namespace tb::host {
namespace {

std::string host_of(const Address& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(address.family == Address::Family::ipv6 ? AF_INET6 : AF_INET, address.host.data(), text.data(),
            text.size());
  return text.data();
}

/// Stands in for a connection.
class TextStream final : public httplib::Stream {
 public:
  explicit TextStream(std::string_view request) : unread_(request) {}

  [[nodiscard]] bool is_readable() const override { return true; }
  [[nodiscard]] bool is_writable() const override { return true; }

  ssize_t read(char* bytes, std::size_t size) override {
    const std::size_t count = unread_.copy(bytes, size);
    unread_.remove_prefix(count);
    return static_cast<ssize_t>(count);
  }

  ssize_t write(const char* bytes, std::size_t size) override {
    written.append(bytes, size);
    return static_cast<ssize_t>(size);
  }

  // No page depends on who asks.
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] int socket() const override { return -1; }

  std::string written;

 private:
  std::string_view unread_;
};

struct Router : httplib::Server {
  using Server::process_request;
};

}  // namespace

Responder responder_for(PageSource pages) {
  const auto router = std::make_shared<Router>();
  // Before routing, which would look for a body.
  router->set_pre_routing_handler(
      [pages = std::move(pages)](const httplib::Request& request, httplib::Response& response) {
        const bool reads = request.method == "GET" || request.method == "HEAD";
        const Page page = reads ? pages(request.path) : Page{405, "only GET is served\n"};
        response.status = page.status;
        response.set_header("X-Content-Type-Options", "nosniff");
        response.set_content(page.text, "text/plain; version=0.0.4; charset=utf-8");
        return httplib::Server::HandlerResponse::Handled;
      });
  return [router](std::string_view head) {
    // No page depends on a header, and `Range` could ask for one thousands of times over.
    const std::string without_headers = std::string(head.substr(0, head.find_first_of("\r\n"))) + "\r\n\r\n";
    TextStream stream(without_headers);
    bool is_closed = false;
    router->process_request(stream, true, is_closed, nullptr);
    return std::move(stream.written);
  };
}

Result<int> post_json(const Address& server, const char* path, const std::string& json) {
  httplib::Client client(host_of(server), server.port);
  client.set_connection_timeout(1);
  client.set_read_timeout(1);
  client.set_write_timeout(1);
  const httplib::Result answer = client.Post(path, json, "application/json");
  if (!answer) return fail("no answer from " + to_string(server), Error::Kind::system);
  return answer->status;
}

}  // namespace tb::host
