#include "host/http.hpp"

#include <httplib.h>
#include <poll.h>

#include <tickback/udp.hpp>

#include "host/thread.hpp"

namespace tb::host {
namespace {

std::string host_of(const Address& address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(address.family == Address::Family::ipv6 ? AF_INET6 : AF_INET, address.host.data(), text.data(),
            text.size());
  return text.data();
}

/// One connection, which is cut off after so many bytes or so long. cpp-httplib's own would keep a request's
/// head in memory whatever its size, and wait for as long as it trickles in.
class BoundedStream final : public httplib::Stream {
 public:
  explicit BoundedStream(int socket) : socket_(socket) {}

  [[nodiscard]] bool is_readable() const override { return bytes_left_ > 0 && await(POLLIN); }
  [[nodiscard]] bool is_writable() const override { return await(POLLOUT); }

  ssize_t read(char* bytes, std::size_t size) override {
    const ssize_t count =
        is_readable() ? recv(socket_, bytes, std::min(size, bytes_left_), MSG_DONTWAIT) : -1;
    if (count > 0) bytes_left_ -= static_cast<std::size_t>(count);
    return count;
  }

  ssize_t write(const char* bytes, std::size_t size) override {
    return is_writable() ? send(socket_, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL) : -1;
  }

  // No page depends on who asks.
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] int socket() const override { return socket_; }

 private:
  [[nodiscard]] bool await(short event) const {
    const auto left_ms = static_cast<int>((deadline_ - monotonic_now()) / 1ms);
    pollfd wanted{socket_, event, 0};
    return left_ms > 0 && poll(&wanted, 1, left_ms) > 0;
  }

  int socket_;
  std::size_t bytes_left_ = 16384;
  Time deadline_ = monotonic_now() + 2s;
};

class BoundedServer final : public httplib::Server {
  bool process_and_close_socket(int socket) override {
    BoundedStream stream(socket);
    bool is_closed = false;
    const bool served = is_running() && process_request(stream, true, is_closed, nullptr);
    shutdown(socket, SHUT_RDWR);
    close(socket);
    return served;
  }
};

class PageServer final : public HttpServer {
 public:
  explicit PageServer(Handler handler) {
    server_.new_task_queue = [] { return new httplib::ThreadPool(4); };
    // By default it would share the port with another server, and each would get half of the scrapes.
    server_.set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    // Before routing, so that no request's body is ever read.
    server_.set_pre_routing_handler(
        [handler = std::move(handler)](const httplib::Request& request, httplib::Response& response) {
          const bool reads = request.method == "GET" || request.method == "HEAD";
          const Page page = reads ? handler(request.path) : Page{405, "only GET is served\n"};
          response.status = page.status;
          response.set_header("X-Content-Type-Options", "nosniff");
          response.set_content(page.text, "text/plain; version=0.0.4; charset=utf-8");
          return httplib::Server::HandlerResponse::Handled;
        });
  }

  ~PageServer() override {
    if (!thread_.joinable()) return;
    // Until it runs, `stop` does nothing.
    while (!server_.is_running() && !has_ended_) std::this_thread::sleep_for(1ms);
    server_.stop();
    thread_.join();
  }

  Result<> start(const Address& address) {
    const std::string host = host_of(address);
    errno = 0;
    int port = address.port;
    if (port == 0) {
      port = server_.bind_to_any_port(host);
    } else if (!server_.bind_to_port(host, port)) {
      port = -1;
    }
    if (port < 0) {
      return fail("cannot bind TCP " + to_string(address) +
                      " for the metrics: " + std::generic_category().message(errno),
                  Error::Kind::system);
    }
    address_ = {address.family, address.host, static_cast<std::uint16_t>(port)};
    thread_ = start_thread([this] {
      server_.listen_after_bind();
      has_ended_ = true;
    });
    return {};
  }

  [[nodiscard]] const Address& address() const override { return address_; }

 private:
  BoundedServer server_;
  Address address_;
  std::atomic<bool> has_ended_ = false;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<HttpServer>> HttpServer::listen(const Address& address, Handler handler) {
  auto server = std::make_unique<PageServer>(std::move(handler));
  if (const Result<> started = server->start(address); !started) return fail(started.error());
  return std::unique_ptr<HttpServer>(std::move(server));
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
