#include <fmt/format.h>

#include <algorithm>

#include "base/decimal.hpp"
#include "hosting/host/build_time.hpp"
#include "hosting/host/host_impl.hpp"
#include "server/session/name_text.hpp"

namespace tb {
namespace {

std::string clock_text(Duration span) {
  return fmt::format("{}:{:02}:{:02}", span / 1h, span / 1min % 60, span / 1s % 60);
}

std::string_view state_word(ClientInfo::State state) {
  if (state == ClientInfo::State::playing) return "playing";
  return state == ClientInfo::State::loading ? "loading" : "connecting";
}

}  // namespace

void Host::Impl::add_commands() {
  console.add({"status", "", "Shows the server and its players",
               once_started([this](Arguments /*none*/) { return status(); })});
  console.add(
      {"player", "WHO...", "Shows one player, by seat or name", once_started([this](Arguments arguments) {
         return find_player(arguments[0]).map([this](const ClientInfo& client) { return details(client); });
       })});
  console.add({"kick", "WHO [REASON...]", "Removes a player, by seat or name",
               once_started([this](Arguments arguments) {
                 return find_player(arguments[0]).map([&](const ClientInfo& client) {
                   match_->server.kick(client.id, arguments.size() > 1 ? arguments[1] : "");
                   return "kicked " + quote(describe(client).name);
                 });
               })});
  console.add({"pause", "", "Stops game time", once_started([this](Arguments /*none*/) {
                 match_->server.set_paused(true);
                 return Output("pausing");
               })});
  console.add({"resume", "", "Lets game time go on", once_started([this](Arguments /*none*/) {
                 match_->server.set_paused(false);
                 return Output("resuming");
               })});
  console.add(
      {"timescale", "SCALE", "Slows game time: from 0.05 to 1", once_started([this](Arguments arguments) {
         const double scale = parse_decimal<double>(arguments[0]).value_or(0);
         return match_->server.set_time_scale(scale).map(
             [&] { return fmt::format("game time runs at {}", scale); });
       })});
  console.add({"drain", "", "Lets nobody else in, and stops when all have left",
               once_started([this](Arguments /*none*/) {
                 drain();
                 return Output("draining");
               })});
  console.add({"quit", "", "Stops the server", [this](Arguments /*none*/) {
                 running = false;
                 return Output("stopping");
               }});
  if (config_.game.say) {
    console.add({"say", "TEXT...", "Tells all the players", [this](Arguments arguments) {
                   // Many configs end with a line of chat, and before the start nobody is there to hear it.
                   if (match_) config_.game.say(arguments[0]);
                   return Output(match_ ? "" : "nobody is here yet to be told");
                 }});
  }
  if (config_.game.change_map) {
    console.add(
        {"map", "NAME [LEVEL]", "Changes the map", [this](Arguments arguments) {
           return config_.game.change_map(arguments[0], arguments.size() > 1 ? arguments[1] : "").map([&] {
             return "changing to " + quote(arguments[0]);
           });
         }});
  }
}

std::function<Console::Output(Console::Arguments)> Host::Impl::once_started(
    std::function<Output(Arguments)> run) const {
  return [this, run = std::move(run)](Arguments arguments) {
    return match_ ? run(arguments) : fail("this command needs a running server");
  };
}

std::string Host::Impl::status() const {
  const Server& server = match_->server;
  const ServerFacts summary = facts_without_players();
  std::string text = fmt::format(
      "hostname  {}\nversion   {}, built {}\naddress   {}\nkey       {}\nmap       {} {}\n"
      "uptime    {}, at {} ticks a second\nplayers   {} of {}{}\n",
      quote(summary.hostname), summary.version, host::build_time(), to_string(match_->socket.address()),
      server.public_key().hex(), quote(summary.map), summary.game_type,
      clock_text(monotonic_now() - started_at_), server.rate().hz, summary.clients, summary.max_clients,
      drain_until_ ? ", draining" : "");
  if (const double scale = server.time_scale(); scale != 1)
    text += scale == 0 ? "time      paused\n" : fmt::format("time      slowed to {}\n", scale);
  if (summary.clients == 0) return text;

  constexpr std::string_view row = "{:>4} {:>5} {:>4} {:>4} {:>8}  {:<10} {:<21} {}\n";
  text += fmt::format(row, "seat", "score", "ping", "loss", "time", "state", "address", "name");
  std::vector<ClientId> ids(server.clients().begin(), server.clients().end());
  std::ranges::sort(ids);
  for (const ClientId id : ids) {
    const ClientInfo client = server.info(id);
    const ServerFacts::Player player = describe(client);
    text += fmt::format(row, id.seat, player.score, player.ping_ms,
                        fmt::format("{:.0f}%", 100 * std::max(client.link.loss_in, client.link.loss_out)),
                        clock_text(client.connected), state_word(client.state), to_string(client.address),
                        quote(player.name) + (client.account ? " as " + quote(client.account->view()) : ""));
  }
  return text;
}

std::string Host::Impl::details(const ClientInfo& client) const {
  const CommandCounts& counts = client.commands;
  return fmt::format(
      "seat      {}\nname      {}\naccount   {}\naddress   {}\nkey       {}\n"
      "link      ping {} ms, jitter {} ms, loss {:.1f}% in and {:.1f}% out, budget {} bytes a second\n"
      "commands  {} run, {} starved, {} rewound, {} clamped, {} corrected\n"
      "faults    {} too old, {} backdated, {} frozen, {} early\n",
      client.id.seat, quote(describe(client).name), client.account ? quote(client.account->view()) : "none",
      to_string(client.address), client.key.hex(), client.link.round_trip / 1ms, client.link.jitter / 1ms,
      100 * client.link.loss_in, 100 * client.link.loss_out, client.bytes_per_second, counts.run,
      counts.starved, counts.rewound, counts.clamped, counts.corrections, counts.too_old, counts.backdated,
      counts.frozen, counts.early);
}

Result<ClientInfo> Host::Impl::find_player(std::string_view who) const {
  // A number is always a seat, so that nobody can take another's blame by choosing one as a name.
  const bool by_seat = !who.empty() && who.find_first_not_of("0123456789") == std::string_view::npos;
  const std::optional<std::uint64_t> hash = by_seat ? std::nullopt : visible_hash(who);
  std::vector<ClientInfo> found, alike;
  for (const ClientId id : match_ ? match_->server.clients() : std::span<const ClientId>()) {
    const ClientInfo client = match_->server.info(id);
    const std::string name = by_seat ? std::to_string(id.seat) : describe(client).name;
    if (who == name) found.push_back(client);
    if (hash && hash == visible_hash(name)) alike.push_back(client);
  }
  // An operator cannot be expected to type the parts of a name that do not show.
  if (found.empty()) found = std::move(alike);
  if (found.size() == 1) return found[0];
  if (!found.empty()) return fail("several players are called " + quote(who) + "; give a seat from `status`");
  return fail(by_seat ? "nobody is in seat " + std::string(who) : "nobody is called " + quote(who));
}

}  // namespace tb
