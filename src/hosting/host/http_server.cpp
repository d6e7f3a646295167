#include "hosting/host/http_server.hpp"

#include <fmt/format.h>

#include <array>
#include <asio/write.hpp>

#include "hosting/host/http.hpp"
#include "hosting/host/tcp_listener.hpp"
#include "net/channel/flood_guards.hpp"
#include "platform/thread.hpp"

namespace tb::host {
namespace {

constexpr std::size_t max_head_size = 16384;
constexpr Duration time_to_ask = 2s;
/// A visitor then has that long again, and as long as its page takes at this many bytes a second.
constexpr double slowest_download = 10'000;

std::string head_of(const Page& page) {
  return fmt::format(
      "HTTP/1.1 {} {}\r\nConnection: close\r\nContent-Type: {}\r\nX-Content-Type-Options: nosniff\r\n"
      "Cache-Control: no-cache\r\n{}Allow: GET, HEAD\r\nContent-Length: {}\r\n\r\n",
      page.status, reason_phrase(page.status), page.media_type,
      page.is_for_any_origin ? "Access-Control-Allow-Origin: *\r\n" : "", page.body->size());
}

class PageServer final : public HttpServer {
 public:
  PageServer(std::size_t max_connections, PageSource pages)
      : max_connections_(max_connections), pages_(std::move(pages)) {}

  ~PageServer() override {
    io_.stop();
    if (thread_.joinable()) thread_.join();
  }

  Result<> start(const Address& wanted, const std::string& purpose) {
    return listener_.open(wanted, purpose).map([this](const Address& bound) {
      address_ = bound;
      thread_ = platform::start_thread([this] { io_.run(); });
    });
  }

  [[nodiscard]] const Address& address() const override { return address_; }

 private:
  /// One connection, which gets one page.
  struct Connection {
    explicit Connection(tcp::socket accepted) : socket(std::move(accepted)), deadline(socket.get_executor()) {
      std::error_code ignored;
      visitor = address_of(socket.remote_endpoint(ignored));
    }

    tcp::socket socket;
    Address visitor;
    asio::steady_timer deadline;
    std::array<char, 4096> block{};
    HttpReader request{HttpReader::Kind::request, max_head_size};
    std::string head;
    std::shared_ptr<const std::string> body;  ///< Null until the request is whole.
  };

  void admit(tcp::socket socket) {
    const auto connection = std::make_shared<Connection>(std::move(socket));
    if (connections_.size() == max_connections_) make_room();
    connections_.push_back(connection);
    close_after(time_to_ask, connection);
    read(connection);
  }

  /// Closes the oldest connection of the network that has the most, and spares its downloads if it can.
  void make_room() {
    close(std::shared_ptr(*std::ranges::min_element(connections_, {}, [&](const auto& connection) {
      const auto share = std::ranges::count_if(connections_, [&](const auto& other) {
        return are_on_one_network(other->visitor, connection->visitor);
      });
      return std::pair(-share, connection->body != nullptr);
    })));
  }

  void close_after(Duration time, const std::shared_ptr<Connection>& connection) {
    connection->deadline.expires_after(time);
    connection->deadline.async_wait([this, connection](std::error_code cancelled) {
      if (!cancelled) close(connection);
    });
  }

  void read(const std::shared_ptr<Connection>& connection) {
    connection->socket.async_read_some(
        asio::buffer(connection->block), [this, connection](std::error_code error, std::size_t size) {
          if (error) return close(connection);
          switch (connection->request.read({connection->block.data(), size})) {
            case HttpReader::State::incomplete: return read(connection);
            case HttpReader::State::complete: return answer(connection, page_for(connection->request));
            case HttpReader::State::malformed:
              return answer(connection, {400, "this is not an HTTP request\n"});
            case HttpReader::State::too_large: return close(connection);
          }
        });
  }

  [[nodiscard]] Page page_for(const HttpReader& request) const {
    const bool reads = request.method() == "GET" || request.method() == "HEAD";
    return reads ? pages_(request.path()) : Page{405, "only GET is served\n"};
  }

  void answer(const std::shared_ptr<Connection>& connection, const Page& page) {
    connection->head = head_of(page);
    connection->body = page.body;
    const std::size_t body_size = connection->request.method() == "HEAD" ? 0 : page.body->size();
    close_after(time_to_ask + from_seconds(static_cast<double>(body_size) / slowest_download), connection);
    asio::async_write(
        connection->socket,
        std::array<asio::const_buffer, 2>{asio::buffer(connection->head),
                                          asio::buffer(*page.body, body_size)},
        [this, connection](std::error_code /*error*/, std::size_t /*size*/) { close(connection); });
  }

  void close(const std::shared_ptr<Connection>& connection) {
    std::error_code ignored;
    // Closing alone, with bytes unread, resets the connection, and the visitor can lose the page.
    connection->socket.shutdown(tcp::socket::shutdown_both, ignored);
    connection->socket.close(ignored);
    connection->deadline.cancel();
    std::erase(connections_, connection);
  }

  std::size_t max_connections_;
  PageSource pages_;
  asio::io_context io_;
  TcpListener listener_{io_, [this](tcp::socket socket) { admit(std::move(socket)); }};
  std::vector<std::shared_ptr<Connection>> connections_;  ///< Oldest first.
  Address address_;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<HttpServer>> HttpServer::listen(const Address& address, const std::string& purpose,
                                                       std::size_t max_connections, PageSource pages) {
  if (address.family == Address::Family::local) return fail("give an IPv4 or IPv6 address for " + purpose);
  auto server = std::make_unique<PageServer>(max_connections, std::move(pages));
  if (const Result<> started = server->start(address, purpose); !started) return fail(started.error());
  return std::unique_ptr<HttpServer>(std::move(server));
}

}  // namespace tb::host
