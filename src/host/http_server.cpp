#include "host/http_server.hpp"

#include <asio/read_until.hpp>
#include <asio/write.hpp>

#include "host/tcp_listener.hpp"
#include "host/thread.hpp"

// cpp-httplib's own listener would give each connection a worker for as long as its request trickles in, and
// queue the rest without limit.

namespace tb::host {
namespace {

constexpr std::size_t max_visits = 32;
constexpr std::size_t max_head_size = 16384;
constexpr Duration time_for_a_visit = 2s;

using HeadBuffer = decltype(asio::dynamic_buffer(std::declval<std::string&>()));
using HeadIterator = asio::buffers_iterator<HeadBuffer::const_buffers_type>;

/// Lines may end in a bare line feed, as from `nc`.
std::pair<HeadIterator, bool> end_of_head(HeadIterator begin, HeadIterator end) {
  for (const std::string_view blank_line : {"\n\r\n", "\n\n"})
    if (std::search(begin, end, blank_line.begin(), blank_line.end()) != end) return {end, true};
  return {end - std::min<std::ptrdiff_t>(end - begin, 2), false};
}

class PageServer final : public HttpServer {
 public:
  explicit PageServer(PageSource pages) : respond_(responder_for(std::move(pages))) {}

  ~PageServer() override {
    io_.stop();
    if (thread_.joinable()) thread_.join();
  }

  Result<> start(const Address& wanted) {
    return listener_.open(wanted, "the metrics").map([this](const Address& bound) {
      address_ = bound;
      thread_ = start_thread([this] { io_.run(); });
    });
  }

  [[nodiscard]] const Address& address() const override { return address_; }

 private:
  /// One connection, which gets one page.
  struct Visit {
    explicit Visit(tcp::socket accepted)
        : socket(std::move(accepted)), deadline(socket.get_executor(), time_for_a_visit) {}

    tcp::socket socket;
    asio::steady_timer deadline;
    std::string head, response;
  };

  void admit(tcp::socket socket) {
    if (visits_.size() == max_visits) close(std::shared_ptr(visits_.front()));
    const auto visit = std::make_shared<Visit>(std::move(socket));
    visits_.push_back(visit);
    visit->deadline.async_wait([this, visit](std::error_code /*cancelled*/) { close(visit); });
    asio::async_read_until(
        visit->socket, asio::dynamic_buffer(visit->head, max_head_size), &end_of_head,
        [this, visit](std::error_code error, std::size_t /*size*/) { error ? close(visit) : answer(visit); });
  }

  void answer(const std::shared_ptr<Visit>& visit) {
    visit->response = respond_(visit->head);
    asio::async_write(visit->socket, asio::buffer(visit->response),
                      [this, visit](std::error_code /*error*/, std::size_t /*size*/) { close(visit); });
  }

  void close(const std::shared_ptr<Visit>& visit) {
    std::error_code ignored;
    // Closing alone, with bytes unread, resets the connection, and the visitor can lose the page.
    visit->socket.shutdown(tcp::socket::shutdown_both, ignored);
    visit->socket.close(ignored);
    visit->deadline.cancel();
    std::erase(visits_, visit);
  }

  Responder respond_;
  asio::io_context io_;
  TcpListener listener_{io_, [this](tcp::socket socket) { admit(std::move(socket)); }};
  std::vector<std::shared_ptr<Visit>> visits_;  ///< Oldest first.
  Address address_;
  std::thread thread_;
};

}  // namespace

Result<std::unique_ptr<HttpServer>> HttpServer::listen(const Address& address, PageSource pages) {
  if (address.family == Address::Family::local) return fail("the metrics need an IPv4 or IPv6 address");
  auto server = std::make_unique<PageServer>(std::move(pages));
  if (const Result<> started = server->start(address); !started) return fail(started.error());
  return std::unique_ptr<HttpServer>(std::move(server));
}

}  // namespace tb::host
