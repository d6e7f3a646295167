#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tickback/console.hpp>
#include <tickback/datagram.hpp>
#include <tickback/export.hpp>

// The Source RCON protocol, which is TCP in clear text.

namespace tb {

/// Puts remote commands in a console's queue. A thread of its own does all the I/O, so no call here waits for
/// the network. A failed command's answer starts with "error: ". The command `follow` subscribes to
/// `publish`.
class TB_API RconServer {
 public:
  /// `console` must outlive it. `log` is called from its thread. Port 0 picks a free one.
  [[nodiscard]] static Result<RconServer> listen(const Address& address, Console& console,
                                                 std::string password, LogSink log = {});

  RconServer(RconServer&& other) noexcept;
  RconServer& operator=(RconServer&& other) noexcept;
  /// Gives what is unsent half a second to leave.
  ~RconServer();

  [[nodiscard]] const Address& address() const;
  /// Logs everyone out. An empty password lets nobody in.
  void set_password(std::string password);
  /// Sends a line to each follower. One that has fallen behind is told later how many it missed.
  void publish(const LogRecord& record);

 private:
  class TB_HIDDEN Impl;
  explicit RconServer(std::shared_ptr<Impl> impl);

  std::shared_ptr<Impl> impl_;
};

/// Its calls block, each for at most `timeout`.
class TB_API RconClient {
 public:
  [[nodiscard]] static Result<RconClient> connect(const Address& server, std::string_view password,
                                                  Duration timeout = 10s);

  RconClient(RconClient&& other) noexcept;
  RconClient& operator=(RconClient&& other) noexcept;
  ~RconClient();

  /// All of the answer. It comes from another machine: show it as text, and nothing more.
  [[nodiscard]] Result<std::string> run(std::string_view command);
  /// Asks for the server's log, which `read` then gives.
  [[nodiscard]] Result<> follow();
  /// The next piece, or nothing if none comes within `wait`. Fails once the server has gone.
  [[nodiscard]] Result<std::string> read(Duration wait);

 private:
  class TB_HIDDEN Impl;
  explicit RconClient(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace tb
