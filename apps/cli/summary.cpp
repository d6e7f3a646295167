#include "cli/summary.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <tickback/client.hpp>
#include <tickback/console.hpp>
#include <tickback/server.hpp>

namespace cli {
namespace {

std::string show(std::uint64_t count) { return fmt::to_string(count); }
std::string show(double number) {
  return number >= 1000 ? fmt::format("{:.0f}", number) : fmt::format("{:.4g}", number);
}
std::string show(const std::string& text) { return printable(text); }

std::string show(const std::vector<std::string>& lines) {
  std::string text = fmt::to_string(lines.size());
  for (const std::string& line : lines) text += "\n  " + printable(line);
  return text;
}

}  // namespace

void Summary::add(std::string_view key, std::uint64_t count) { entries_.emplace_back(key, count); }
void Summary::add(std::string_view key, double number) { entries_.emplace_back(key, number); }
void Summary::add(std::string_view key, const std::string& text) { entries_.emplace_back(key, text); }
void Summary::add(std::string_view key, const std::vector<std::string>& lines) {
  entries_.emplace_back(key, lines);
}

void Summary::add_server(const tb::ServerStats& stats) {
  const tb::Traffic& traffic = stats.traffic;
  add("commands_run", stats.commands.run);
  add("commands_starved", stats.commands.starved);
  add("commands_too_old", stats.commands.too_old);
  add("commands_backdated", stats.commands.backdated);
  add("commands_frozen", stats.commands.frozen);
  add("commands_early", stats.commands.early);
  add("hits_refused", stats.commands.hits_refused);
  add("commands_replayed", stats.commands.replayed);
  add("effects_forced", stats.commands.effects_forced);
  add_traffic(traffic.bytes_sent, traffic.bytes_received,
              std::max(traffic.largest_sent, traffic.largest_received), stats.client_time);
  add("datagrams_dropped", traffic.dropped());
  add("disconnects", stats.clients_lost);
  // As text, since many JSON readers would round a 64-bit number.
  add("state_hash", fmt::format("{:016x}", stats.state_hash));
}

void Summary::add_clients(std::span<const tb::ClientStats> clients) {
  std::uint64_t corrections = 0;
  std::uint64_t moved = 0;
  std::uint64_t sent = 0;
  for (const tb::ClientStats& client : clients) {
    corrections += client.corrections;
    moved += client.corrections_moved;
    sent += client.commands_sent;
  }
  add("corrections", corrections);
  add("corrections_moved", moved);
  add("commands_sent", sent);
}

void Summary::add_traffic(std::uint64_t bytes_down, std::uint64_t bytes_up, std::uint64_t largest,
                          tb::Duration client_time) {
  const double seconds = tb::to_seconds(client_time);
  add("down_bytes_per_client_s", seconds > 0 ? static_cast<double>(bytes_down) / seconds : 0);
  add("up_bytes_per_client_s", seconds > 0 ? static_cast<double>(bytes_up) / seconds : 0);
  add("largest_datagram", largest);
}

std::string Summary::text() const {
  std::string text;
  for (const auto& [key, value] : entries_) {
    text += fmt::format("{:<25} {}\n", key, std::visit([](const auto& one) { return show(one); }, value));
  }
  return text;
}

std::string Summary::json() const {
  nlohmann::ordered_json object = nlohmann::ordered_json::object();
  for (const auto& entry : entries_)
    std::visit([&](const auto& one) { object[entry.first] = one; }, entry.second);
  // In ASCII, since some terminals obey the control codes beyond it.
  return object.dump(-1, ' ', true, nlohmann::ordered_json::error_handler_t::replace) + "\n";
}

std::string printable(std::string_view text) { return tb::printable(text); }

void log(std::string_view line) { std::fputs((printable(line) + "\n").c_str(), stderr); }

}  // namespace cli
