#include "cli/query_report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

// The browser has already made every text plain, so none can steer a terminal.

namespace cli {
namespace {

using ServerEntry = tb::ServerBrowser::Entry;
using ReportJson = nlohmann::ordered_json;

bool has_answered(const ServerEntry& server) { return server.state == tb::ServerBrowser::State::answered; }
double ping_ms(const ServerEntry& server) { return std::round(tb::to_seconds(server.ping) * 1e4) / 10; }

ReportJson info_json(const ServerEntry& server) {
  ReportJson object{{"address", to_string(server.address)}, {"answered", has_answered(server)}};
  if (!has_answered(server)) return object;
  const tb::ServerFacts& facts = server.facts;
  object["ping_ms"] = ping_ms(server);
  object["game"] = server.game.name;
  object["protocol"] = server.game.protocol;
  object["hostname"] = facts.hostname;
  object["map"] = facts.map;
  object["game_type"] = facts.game_type;
  object["version"] = facts.version;
  object["clients"] = facts.clients;
  object["bots"] = facts.bots;
  object["max_clients"] = facts.max_clients;
  object["restricted"] = facts.restricted;
  if (server.through_master) object["through_master"] = to_string(*server.through_master);
  return object;
}

ReportJson status_json(const ServerEntry& server) {
  ReportJson object = info_json(server);
  object["extra"] = ReportJson::object();
  for (const auto& [key, value] : server.facts.extra) object["extra"][key] = value;
  object["players"] = ReportJson::array();
  for (const auto& [name, score, ping] : server.facts.players) {
    object["players"].push_back({{"name", name}, {"score", score}, {"ping_ms", ping}});
  }
  return object;
}

/// A list counts only people against the seats, since a bot gives its seat up.
std::string seats_of(const tb::ServerFacts& facts) {
  const std::string bots = fmt::format("+{} bot{}", facts.bots, facts.bots == 1 ? "" : "s");
  return fmt::format("{:>7} {:<8}", fmt::format("{}/{}", facts.clients - facts.bots, facts.max_clients),
                     facts.bots > 0 ? bots : "");
}

}  // namespace

std::string server_report(const ServerEntry& server, bool json) {
  if (json) return status_json(server).dump() + '\n';
  const tb::ServerFacts& facts = server.facts;
  std::string text;
  const auto add = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) text += fmt::format("{:<15} {}\n", key, value);
  };
  add("address", to_string(server.address));
  add("ping", fmt::format("{:.1f} ms", ping_ms(server)));
  add("game", fmt::format("{}, protocol {}", server.game.name, server.game.protocol));
  add("hostname", facts.hostname);
  add("map", facts.map);
  add("game type", facts.game_type);
  add("version", facts.version);
  add("clients",
      fmt::format("{}/{}{}", facts.clients, facts.max_clients, facts.restricted ? ", restricted" : ""));
  if (facts.bots > 0) add("bots", std::to_string(facts.bots));
  for (const auto& [key, value] : facts.extra) add(key, value);
  if (!facts.players.empty()) text += "\n score  ping  name\n";
  for (const auto& [name, score, ping] : facts.players)
    text += fmt::format("{:>6} {:>5}  {}\n", score, ping, name);
  return text;
}

std::string list_report(const tb::ServerBrowser::Listing& listing, std::span<const ServerEntry> servers,
                        bool json) {
  if (json) {
    ReportJson object{{"master", to_string(listing.master)},
                      {"complete", listing.state == tb::ServerBrowser::State::answered},
                      {"servers", ReportJson::array()}};
    for (const ServerEntry& server : servers) object["servers"].push_back(info_json(server));
    return object.dump() + '\n';
  }
  std::string text;
  for (const ServerEntry& server : servers) {
    const std::string address = to_string(server.address);
    const tb::ServerFacts& facts = server.facts;
    text += has_answered(server) ? fmt::format("{:<22} {:>4.0f} ms {}  {:<16} {}{}\n", address,
                                               ping_ms(server), seats_of(facts), facts.map, facts.hostname,
                                               server.through_master ? " (join with --master)" : "")
                                 : address + '\n';
  }
  return text;
}

}  // namespace cli
