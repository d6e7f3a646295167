#include <fmt/format.h>

#include <algorithm>
#include <tickback/server.hpp>

#include "arena/arena.hpp"

// What players ask for by message.

namespace arena {
namespace {

using namespace std::chrono_literals;

/// Lets a burst through, and then one request each `interval`. `busy_until` is its whole memory.
struct RateLimit {
  tb::Duration interval;
  int burst;

  bool admits(tb::Duration& busy_until, const tb::Server& server) const {
    if (busy_until - server.uptime() > interval * (burst - 1)) return false;
    busy_until = std::max(busy_until, server.uptime()) + interval;
    return true;
  }
};

constexpr RateLimit limit_of_one{1s, 4};
/// Of chat and markers, since each goes to many.
constexpr RateLimit limit_of_all{50ms, 40};

/// To those who have entered: all of them, or one side.
template <class Message>
void tell(tb::Server& server, const Roster& roster, std::optional<Side> side, const Message& message) {
  for (const tb::ClientId client : server.clients()) {
    const Standing* standing = roster.find(client);
    if (standing != nullptr && side.value_or(standing->side) == standing->side &&
        !is_backed_up(server, client))
      server.send(client, message);
  }
}

}  // namespace

bool Arena::passes_rate_limit(const tb::Server& server, tb::ClientId client) {
  return roster_.find(client) != nullptr && limit_of_one.admits(asking_until_[client.seat], server);
}

void Arena::handle_requests(tb::Server& server) {
  for (const auto [client, said] : server.messages<Say>()) relay(server, client, said);
  for (const auto [client, mark] : server.messages<Mark>()) {
    if (passes_rate_limit(server, client) && limit_of_all.admits(talking_until_, server))
      tell(server, roster_, roster_.find(client)->side, Marker{client, mark.point});
  }
  for (const auto [client, give] : server.messages<Give>()) {
    if (passes_rate_limit(server, client) && roster_.find(give.to) != nullptr && level_->limits_ammunition())
      give_ammunition(server, client, give.to);
  }
  for (const auto [client, choice] : server.messages<ChooseSide>()) {
    if (passes_rate_limit(server, client)) change_side(server, client, choice.side);
  }
  for (const auto [client, watch] : server.messages<WatchHitboxes>()) {
    if (roster_.find(client) != nullptr) hitbox_reporter_.watch(client, watch.wanted);
  }
}

void Arena::relay(tb::Server& server, tb::ClientId client, const Say& said) {
  const Standing* speaker = roster_.find(client);
  if (speaker == nullptr) return;
  if (!passes_rate_limit(server, client) || !limit_of_all.admits(talking_until_, server)) {
    if (!is_backed_up(server, client))
      server.send(client, Chat{{}, {}, ChatText("Too fast: that was not sent.")});
    return;
  }
  const std::string text = plain_text(said.text.view());
  if (text.empty()) return;
  const bool to_team = said.to_team && speaker->side != Side::free;
  tell(server, roster_, to_team ? std::optional(speaker->side) : std::nullopt,
       Chat{client, speaker->name, ChatText(text), to_team});
  if (!to_team) recorder_.note(Chat{client, speaker->name, ChatText(text)});
  log(LogTopic::chat, fmt::format("{}{}: {}", speaker->name.view(), to_team ? " (team)" : "", text));
}

void Arena::say(tb::Server& server, std::string_view text) {
  const ChatText plain(plain_text(text));
  tell(server, roster_, std::nullopt, Chat{{}, {}, plain});
  recorder_.note(Chat{{}, {}, plain});
  log(LogTopic::chat, fmt::format("server: {}", plain.view()));
}

Side Arena::take_side(tb::Server& server, tb::ClientId client, Side wanted) {
  Side side = wanted;
  if (wanted != Side::spectator && !level_->rules.teams) side = Side::free;
  if (wanted == Side::free && level_->rules.teams) side = roster_.smaller_team(client);
  roster_.set_side(client, side);
  server.set_team(client, static_cast<tb::Team>(side));
  return side;
}

void Arena::change_side(tb::Server& server, tb::ClientId client, Side wanted) {
  const Side side = take_side(server, client, wanted);
  Player* player = server.owned_by<Player>(client).first();
  if (player == nullptr || std::exchange(player->side, side) == side) return;
  if (side == Side::spectator && rules_.cull_hidden && !rules_.spectators_see_all)
    server.send(client, Chat{{}, {}, ChatText("This server shows no players to spectators.")});
  // It ends a life, with the usual wait, so that it is no way to heal. Nobody scores.
  if (std::exchange(player->alive, false)) player->died_at = server.tick();
  player->death_announced = true;
}

}  // namespace arena
