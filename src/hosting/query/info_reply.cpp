#include "hosting/query/info_reply.hpp"

#include <algorithm>
#include <array>

#include "base/decimal.hpp"
#include "hosting/access/text.hpp"
#include "hosting/console/text.hpp"
#include "hosting/query/wire.hpp"

namespace tb::query {
namespace {

constexpr std::string_view info_header = "infoResponse\n";
constexpr std::string_view status_header = "statusResponse\n";

constexpr std::size_t max_value_size = 128;
constexpr std::size_t max_label_size = 64;
/// Further keys stop here, to leave room for players.
constexpr std::size_t max_keys_size = 700;

using Pairs = decltype(ServerFacts::extra);

bool is_own_key(std::string_view key) {
  constexpr std::array own{"challenge",  "gamename",  "protocol", "hostname", "sv_hostname",
                           "mapname",    "gametype",  "version",  "clients",  "sv_maxclients",
                           "g_needpass", "introduce", "bots"};
  return std::find(own.begin(), own.end(), key) != own.end();
}

std::string_view hostname_key(Detail detail) { return detail == Detail::info ? "hostname" : "sv_hostname"; }

/// The format has no escapes: a backslash would start a key, and a quote end a name. Some browsers paste
/// values into a console, where a semicolon starts a command.
std::string wire_text(std::string_view text, std::size_t max_size) {
  return console::plain_text(text, max_size, "\\\";");
}

std::string pair_text(std::string_view key, const std::string& value) {
  return key.empty() || value.empty() ? "" : '\\' + std::string(key) + '\\' + value;
}

std::string write_keys(const Reply& reply) {
  const ServerFacts& facts = reply.facts;
  std::string game_type = wire_text(facts.game_type, max_label_size);
  std::ranges::replace(game_type, ' ', '_');  // A master's filter is one word.
  return pair_text("challenge", reply.challenge) + pair_text("gamename", reply.game.name) +
         pair_text("protocol", std::to_string(reply.game.protocol)) +
         pair_text(hostname_key(reply.detail), wire_text(facts.hostname, max_value_size)) +
         pair_text("mapname", wire_text(facts.map, max_label_size)) + pair_text("gametype", game_type) +
         pair_text("version", wire_text(facts.version, max_label_size)) +
         pair_text("clients", std::to_string(facts.clients)) +
         pair_text("bots", facts.bots > 0 ? std::to_string(facts.bots) : "") +
         pair_text("sv_maxclients", std::to_string(facts.max_clients)) +
         pair_text("g_needpass", facts.restricted ? "1" : "0") +
         pair_text("introduce", reply.introduction_token ? std::to_string(*reply.introduction_token) : "");
}

Reply read_keys(Detail detail, Pairs pairs) {
  const auto text = [&](std::string_view key) {
    const auto found = std::ranges::find(pairs, key, &Pairs::value_type::first);
    return found == pairs.end() ? "" : found->second;
  };
  const auto number = [&](std::string_view key) { return parse_decimal<int>(text(key)).value_or(0); };
  Reply reply{.detail = detail,
              .challenge = text("challenge"),
              .game = {text("gamename"), number("protocol")},
              .facts = {.hostname = text(hostname_key(detail)),
                        .map = text("mapname"),
                        .game_type = text("gametype"),
                        .version = text("version"),
                        .clients = std::max(number("clients"), 0),
                        .max_clients = std::max(number("sv_maxclients"), 0),
                        .restricted = number("g_needpass") != 0,
                        .bots = number("bots")},
              .introduction_token = parse_decimal<std::uint64_t>(text("introduce"))};
  std::erase_if(pairs, [](const auto& pair) { return is_own_key(pair.first); });
  reply.facts.extra = std::move(pairs);
  return reply;
}

std::optional<ServerFacts::Player> read_player(std::string_view line) {
  const std::vector<std::string_view> numbers = access::words_of(access::take_until(line, '"'));
  if (numbers.size() < 2 || !line.ends_with('"')) return std::nullopt;
  const std::optional<int> score = parse_decimal<int>(numbers[0]);
  const std::optional<int> ping = parse_decimal<int>(numbers[1]);
  if (!score || !ping) return std::nullopt;
  return ServerFacts::Player{wire_text(line, max_label_size), *score, *ping};
}

}  // namespace

bool is_challenge(std::string_view text) { return wire_text(text, max_value_size) == text; }

std::string write_reply(const Reply& reply) {
  if (reply.detail == Detail::info) return std::string(info_header) + write_keys(reply);

  std::string message = std::string(status_header) + write_keys(reply);
  for (const auto& [given, value] : reply.facts.extra) {
    const std::string key = wire_text(given, max_label_size);
    const std::string pair = pair_text(key, wire_text(value, max_value_size));
    // A game that leaves `ServerFacts::bots` at 0 may count its bots in a key of its own.
    const bool is_free = key == "bots" ? reply.facts.bots <= 0 : !is_own_key(key);
    if (is_free && message.size() + pair.size() <= max_keys_size) message += pair;
  }
  message += '\n';
  for (const auto& [name, score, ping] : reply.facts.players) {
    const std::string line =
        std::to_string(score) + ' ' + std::to_string(ping) + " \"" + wire_text(name, max_label_size) + "\"\n";
    if (message.size() + line.size() > max_message_size) break;
    message += line;
  }
  return message;
}

std::optional<Reply> read_reply(std::string_view message) {
  const Detail detail = message.starts_with(status_header) ? Detail::status : Detail::info;
  if (!skip(message, detail == Detail::info ? info_header : status_header)) return std::nullopt;
  std::string_view keys = access::take_until(message, '\n');
  if (!skip(keys, "\\")) return std::nullopt;
  Pairs pairs;
  while (!keys.empty()) {
    std::string key = wire_text(access::take_until(keys, '\\'), max_label_size);
    pairs.emplace_back(std::move(key), wire_text(access::take_until(keys, '\\'), max_value_size));
  }
  Reply reply = read_keys(detail, std::move(pairs));
  ServerFacts& facts = reply.facts;
  while (reply.detail == Detail::status && !message.empty()) {
    if (auto player = read_player(access::take_until(message, '\n')))
      facts.players.push_back(std::move(*player));
  }
  // Other games' status replies have no count.
  facts.clients = std::max(facts.clients, static_cast<int>(facts.players.size()));
  facts.bots = std::clamp(facts.bots, 0, facts.clients);
  return reply;
}

}  // namespace tb::query
