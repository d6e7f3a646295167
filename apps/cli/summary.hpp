#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <tickback/time.hpp>
#include <variant>
#include <vector>

namespace tb {
struct ClientStats;
struct ServerStats;
}  // namespace tb

namespace cli {

/// What a command prints at its end, as aligned lines or as one JSON object.
class Summary {
 public:
  void add(std::string_view key, std::uint64_t count);
  void add(std::string_view key, double number);
  void add(std::string_view key, const std::string& text);
  void add(std::string_view key, const std::vector<std::string>& lines);
  void add_server(const tb::ServerStats& stats);
  /// What only clients know.
  void add_clients(std::span<const tb::ClientStats> clients);
  /// `client_time` is how long the clients were connected, added up.
  void add_traffic(std::uint64_t bytes_down, std::uint64_t bytes_up, std::uint64_t largest,
                   tb::Duration client_time);

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;

 private:
  using Value = std::variant<std::uint64_t, double, std::string, std::vector<std::string>>;

  std::vector<std::pair<std::string, Value>> entries_;
};

/// Text from a file or another machine, with its control characters spelt out.
[[nodiscard]] std::string printable(std::string_view text);

/// Writes a line to standard error. A closed pipe there must not end a match, so failure is ignored.
void log(std::string_view line);

}  // namespace cli
