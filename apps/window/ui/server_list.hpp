#pragma once

#include <tickback/query.hpp>

namespace window {

/// A master's servers, the nearest first.
class ServerList {
 public:
  /// `servers` must outlive it.
  explicit ServerList(const tb::Filter& servers) : filter_(servers) {}

  /// Looking up a name blocks; the rest does not.
  void refresh(const std::string& master);
  /// Into the current window. Returns the server that was picked.
  [[nodiscard]] std::optional<tb::Address> draw(std::string& master);

 private:
  [[nodiscard]] std::optional<tb::Address> draw_table(const tb::ServerBrowser& browser);

  const tb::Filter& filter_;
  std::optional<tb::ServerBrowser> browser_;
  tb::BrowserSockets sockets_;
  std::string trouble_;
};

}  // namespace window
