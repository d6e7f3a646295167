#include "hosting/host/rcon_server.hpp"

#include <algorithm>
#include <asio/post.hpp>
#include <atomic>

#include "hosting/host/password_checker.hpp"
#include "hosting/host/rcon_frames.hpp"
#include "hosting/host/tcp_listener.hpp"
#include "platform/thread.hpp"

namespace tb::host {
namespace {

constexpr std::size_t max_sessions = 32;
constexpr Duration time_to_log_in = 10s;
constexpr std::size_t max_unsent_log = std::size_t{256} << 10;  ///< Bytes, for each follower.
constexpr int max_posted_lines = 4096;

}  // namespace

/// What is private runs on the thread.
class RconServer::Impl : public std::enable_shared_from_this<Impl> {
 public:
  /// It takes one request at a time, and only once the last answer has left. That keeps answers in order, and
  /// bounds what a client that never reads can pile up.
  struct RconSession {
    RconSession(tcp::socket accepted, const Address& from)
        : socket(std::move(accepted)), deadline(socket.get_executor(), time_to_log_in), peer(from) {}

    tcp::socket socket;
    asio::steady_timer deadline;
    Address peer;
    std::array<char, 4096> block{};
    std::string received, unsent, in_flight;
    bool is_reading = false, awaits_console = false, logged_in = false, is_closing = false;
    std::optional<std::int32_t> follow_id;
    std::uint64_t lines_missed = 0;
  };

  using Session = std::shared_ptr<RconSession>;

  Impl(Console& console, LogSink log) : console_(console), log_(std::move(log)) {}

  Result<> start(const Address& wanted) {
    return listener_.open(wanted, "RCON").map([this](const Address& bound) {
      address = bound;
      thread_ = platform::start_thread([this] {
        io_.run();
        wind_down();
      });
    });
  }

  void stop() {
    asio::post(io_, [this] { io_.stop(); });
    thread_.join();
  }

  void set_password(std::string password) {
    asio::post(io_, [this, password = std::move(password)] {
      authenticator_.set_password(password);
      for (const Session& session : std::vector(sessions_)) {
        if (!std::exchange(session->logged_in, false)) continue;
        session->deadline.expires_after(time_to_log_in);
        await_login(session);
        if (!std::exchange(session->follow_id, std::nullopt)) continue;
        // Told so, since a bare close means that the server has stopped.
        --followers_;
        session->unsent = RconFrame{RconFrame::refused, RconFrame::login_reply}.encode();
        session->is_closing = true;
        advance(session);
      }
    });
  }

  void publish(const LogRecord& record) {
    if (followers_ == 0) return;
    if (posted_lines_ >= max_posted_lines) {
      ++unposted_lines_;
      return;
    }
    ++posted_lines_;
    asio::post(io_, [this, line = record.text() + "\n"] {
      --posted_lines_;
      const std::uint64_t unposted = unposted_lines_.exchange(0);
      for (const Session& session : std::vector(sessions_)) {
        if (!session->follow_id) continue;
        session->lines_missed += unposted;
        if (session->lines_missed > 0 || session->unsent.size() > max_unsent_log) {
          ++session->lines_missed;
        } else {
          session->unsent += RconFrame{*session->follow_id, RconFrame::response, line}.encode();
        }
        advance(session);
      }
    });
  }

  Address address;

 private:
  void admit(tcp::socket socket) {
    std::error_code error;
    const tcp::endpoint peer = socket.remote_endpoint(error);
    if (error) return;
    if (sessions_.size() == max_sessions) {
      const auto idler = std::ranges::find(sessions_, false, &RconSession::logged_in);
      if (idler == sessions_.end()) return;
      close(Session(*idler));
    }
    socket.set_option(tcp::no_delay(true), error);
    socket.set_option(tcp::socket::keep_alive(true), error);
    const Session session = std::make_shared<RconSession>(std::move(socket), address_of(peer));
    sessions_.push_back(session);
    await_login(session);
    advance(session);
  }

  void await_login(const Session& session) {
    session->deadline.async_wait([this, session](std::error_code cancelled) {
      if (!cancelled && !session->logged_in) close(session);
    });
  }

  void close(const Session& session) {
    std::error_code ignored;
    session->socket.close(ignored);
    session->deadline.cancel();
    if (std::exchange(session->follow_id, std::nullopt)) --followers_;
    std::erase(sessions_, session);
  }

  /// Does whatever the session can do next.
  void advance(const Session& session) {
    RconSession& s = *session;
    while (s.socket.is_open() && s.in_flight.empty()) {
      if (s.lines_missed > 0 && s.follow_id) {
        const LogRecord gap{
            "fell behind", {{"lines_missed", std::to_string(s.lines_missed)}}, LogLevel::warning};
        s.unsent += RconFrame{*s.follow_id, RconFrame::response, gap.text() + "\n"}.encode();
        s.lines_missed = 0;
      }
      if (!s.unsent.empty()) {
        s.in_flight = std::exchange(s.unsent, {});
        return write(session);
      }
      if (s.is_closing) return close(session);
      if (s.awaits_console) return;
      const Result<std::optional<RconFrame>> request = RconFrame::take(s.received);
      if (!request) return close(session);
      const std::optional<RconFrame>& frame = *request;
      if (!frame) return listener_.is_open() ? read(session) : close(session);
      answer(session, *frame);
    }
  }

  void read(const Session& session) {
    // A follower's reads go on while its log is being written.
    if (std::exchange(session->is_reading, true)) return;
    session->socket.async_read_some(asio::buffer(session->block),
                                    [this, session](std::error_code error, std::size_t size) {
                                      session->is_reading = false;
                                      session->received.append(session->block.data(), size);
                                      error ? close(session) : advance(session);
                                    });
  }

  void write(const Session& session) {
    session->socket.async_write_some(asio::buffer(session->in_flight),
                                     [this, session](std::error_code error, std::size_t size) {
                                       if (error) return close(session);
                                       session->in_flight.erase(0, size);
                                       session->in_flight.empty() ? advance(session) : write(session);
                                     });
  }

  void answer(const Session& session, const RconFrame& request) {
    RconSession& s = *session;
    if (request.type == RconFrame::login) return log_in(s, request);
    if (request.type != RconFrame::command) {
      s.unsent += RconFrame{request.id}.encode();  // Clients send this to find the end of an answer.
      if (request.type == RconFrame::response)
        s.unsent += RconFrame{request.id, RconFrame::response, std::string(RconFrame::end_mark)}.encode();
    } else if (!s.logged_in) {
      s.unsent += RconFrame{RconFrame::refused, RconFrame::login_reply}.encode();
    } else if (request.body == "follow") {
      if (!std::exchange(s.follow_id, request.id)) ++followers_;
      s.unsent += RconFrame{request.id}.encode();
    } else {
      s.awaits_console =
          console_.push(request.body, "rcon " + to_string(s.peer), reply_to(session, request.id));
      if (!s.awaits_console)
        s.unsent += RconFrame{request.id, RconFrame::response, "error: the console's queue is full"}.encode();
    }
  }

  void log_in(RconSession& session, const RconFrame& request) {
    using Verdict = PasswordChecker::Verdict;

    const Time now = monotonic_now();
    const Verdict verdict = authenticator_.check(now, session.peer, request.body);
    session.logged_in = verdict == Verdict::right;
    session.is_closing = !session.logged_in;
    session.unsent += RconFrame{request.id}.encode();  // The protocol puts an empty response first.
    session.unsent +=
        RconFrame{session.logged_in ? request.id : RconFrame::refused, RconFrame::login_reply}.encode();
    if (session.logged_in || !log_ || now < next_warning_at_) return;
    next_warning_at_ = now + 1s;
    log_({verdict == Verdict::wrong ? "wrong RCON password" : "RCON login throttled",
          {{"from", to_string(session.peer)}},
          LogLevel::warning});
  }

  /// The console calls it from its own thread, perhaps when the session or this server has gone.
  std::function<void(const Console::Output&)> reply_to(const Session& asker, std::int32_t id) {
    return [server = weak_from_this(), weak = std::weak_ptr(asker), id](const Console::Output& output) {
      const std::shared_ptr<Impl> self = server.lock();
      if (!self) return;
      const RconFrame frame{id, RconFrame::response, output ? *output : "error: " + output.error().message};
      asio::post(self->io_, [impl = self.get(), weak, frame] {
        const Session session = weak.lock();
        if (!session) return;
        session->awaits_console = false;
        session->unsent += frame.encode();
        impl->advance(session);
      });
    };
  }

  /// So that `quit` gets its answer, and followers the last lines.
  void wind_down() {
    listener_.close();
    for (const Session& session : std::vector(sessions_)) advance(session);
    io_.restart();
    io_.run_for(500ms);
  }

  Console& console_;
  LogSink log_;
  asio::io_context io_;
  TcpListener listener_{io_, [this](tcp::socket socket) { admit(std::move(socket)); }};
  std::vector<Session> sessions_;  ///< Oldest first.
  PasswordChecker authenticator_;
  Time next_warning_at_;
  std::atomic<int> followers_ = 0, posted_lines_ = 0;
  std::atomic<std::uint64_t> unposted_lines_ = 0;
  std::thread thread_;
};

Result<RconServer> RconServer::listen(const Address& address, Console& console, std::string password,
                                      LogSink log) {
  if (address.family == Address::Family::local) return fail("RCON needs an IPv4 or IPv6 address");
  auto impl = std::make_shared<Impl>(console, std::move(log));
  impl->set_password(std::move(password));
  return impl->start(address).map([&] { return RconServer(impl); });
}

RconServer::RconServer(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}
RconServer::RconServer(RconServer&& other) noexcept = default;

RconServer& RconServer::operator=(RconServer&& other) noexcept {
  std::swap(impl_, other.impl_);
  return *this;
}

RconServer::~RconServer() {
  if (impl_) impl_->stop();
}

const Address& RconServer::address() const { return impl_->address; }
void RconServer::set_password(std::string password) { impl_->set_password(std::move(password)); }
void RconServer::publish(const LogRecord& record) { impl_->publish(record); }

}  // namespace tb::host
