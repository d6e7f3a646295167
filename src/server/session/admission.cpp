#include "base/logging.hpp"
#include "server/session/sessions.hpp"

namespace tb {
namespace {

using Reason = Disconnect::Reason;

/// In ticks. A pass over every client costs time, and a timeout need not be exact.
constexpr int timeout_check_period = 8;

bool is_same_player(Peer& peer, const PendingConnection& pending) {
  return peer.key() == pending.info.key || peer.connection().peer() == pending.info.address;
}

/// A client may take the seat of one with a weaker claim.
enum class SeatClaim : std::uint8_t { bot, guest, registered };

SeatClaim seat_claim(bool is_bot, bool is_registered) {
  if (is_bot) return SeatClaim::bot;
  return is_registered ? SeatClaim::registered : SeatClaim::guest;
}

SeatClaim seat_claim(const ClientInfo& info) { return seat_claim(info.is_bot, info.account.has_value()); }
SeatClaim seat_claim(const Peer& peer) { return seat_claim(peer.is_bot(), peer.is_registered()); }

}  // namespace

void Sessions::admit_arrivals() {
  for (ServerHandshake::Arrival& arrival : arrivals_) admit(std::move(arrival));
  arrivals_.clear();
}

void Sessions::seat_pending(Tick tick) {
  roster_.free_expired_seats(now_);
  held_seats_.drop_expired(now_, [this](const PublicKey& key) {
    return std::ranges::any_of(roster_.peers(), [&](const Peer* peer) { return peer->key() == key; });
  });

  std::size_t seats_coming = roster_.zombies().size();
  std::erase_if(pending_, [&](const PendingConnection& pending) {
    if (const ClientId seat = seat_for(pending)) {
      if (roster_.holder_of(seat) != nullptr && seats_coming > 0) --seats_coming;
      welcome(seat, pending, tick);
    } else if (seats_coming > 0) {
      --seats_coming;
      return false;
    } else if (displace_one_for(pending.info)) {
      return false;
    } else {
      refuse(pending, {Reason::server_full, {}});
    }
    return true;
  });
}

void Sessions::admit(ServerHandshake::Arrival arrival) {
  PendingConnection pending{std::move(arrival), {}};
  ClientInfo& info = pending.info;
  info.address = pending.arrival.address;
  info.key = pending.arrival.client_key;
  const std::optional<Greeting> greeting = Greeting::read(pending.arrival.greeting);
  if (!greeting || greeting->fingerprint != fingerprint_) {
    return refuse(pending, {Reason::wrong_game, "the client and the server describe different types"});
  }
  info.name = greeting->name;
  pending.smoothing = greeting->smoothing;
  const Admission admission = context_.config.admit
                                  ? context_.config.admit({info.address, info.key, info.name,
                                                           greeting->credentials, greeting->password})
                                  : Admission{};
  if (admission.refusal) return refuse(pending, {Reason::refused, *admission.refusal});
  info.account = admission.account;
  info.is_bot = admission.is_bot;

  for (Peer* peer : roster_.peers()) {
    if (peer->ending() || !is_same_player(*peer, pending)) continue;
    // The last handshake message of an old attempt can arrive after a newer attempt has been admitted.
    if (peer->began() > pending.arrival.began) return refuse(pending, {Reason::replaced, {}});
    peer->end({Reason::replaced, {}});
  }
  const auto place = std::ranges::find_if(
      pending_, [&](const PendingConnection& one) { return seat_claim(one.info) < seat_claim(info); });
  pending_.insert(place, std::move(pending));
}

void Sessions::refuse(const PendingConnection& pending, const Disconnect& why) {
  Connection connection(now_, pending.arrival.address, pending.arrival.id, pending.arrival.keys, memory_);
  connection.send_short_headers();
  connection.close(now_, why, send_queue_);
  ClientInfo info = pending.info;
  info.ended = why;
  log(context_.config.hooks, LogLevel::info, "refused a client: ", to_string(why.reason));
  if (context_.config.watch) context_.config.watch(info);
}

ClientId Sessions::seat_for(const PendingConnection& pending) const {
  if (const ClientId held = held_seats_.seat_of(pending.info.key)) {
    Peer* holder = roster_.holder_of(held);
    if (holder == nullptr || (holder->state() == Peer::State::zombie && is_same_player(*holder, pending)))
      return held;
  }
  // A seat that is held for another player is given away only when no other is left.
  for (ClientId seat{0}; seat.seat < context_.params.max_clients; ++seat.seat) {
    if (roster_.holder_of(seat) == nullptr && !held_seats_.is_held(seat)) return seat;
  }
  if (const ClientId vacant = roster_.vacant_seat()) return vacant;
  // A player who has reconnected no longer needs the goodbye that its zombie is sending.
  for (Peer* zombie : roster_.zombies()) {
    if (is_same_player(*zombie, pending)) return zombie->id();
  }
  return {};
}

bool Sessions::displace_one_for(const ClientInfo& newcomer) {
  for (const SeatClaim claim : {SeatClaim::bot, SeatClaim::guest}) {
    if (claim >= seat_claim(newcomer)) break;
    Peer* newest = nullptr;
    for (Peer* peer : roster_.peers()) {
      if (seat_claim(*peer) != claim || peer->ending()) continue;
      if (newest == nullptr || peer->began() >= newest->began()) newest = peer;
    }
    if (newest == nullptr) continue;
    newest->end(claim == SeatClaim::bot ? Disconnect{Reason::server_full, "a bot gives its seat to a player"}
                                        : Disconnect{Reason::displaced, {}});
    return true;
  }
  return false;
}

void Sessions::welcome(ClientId seat, const PendingConnection& pending, Tick tick) {
  // Two attempts of one player can both have been waiting.
  for (Peer* peer : roster_.peers()) {
    if (is_same_player(*peer, pending)) peer->end({Reason::replaced, {}});
  }
  const PlayerName name = names_.assign(seat, pending.info.key, pending.info.name);
  Peer& peer = roster_.add(make_owned<Peer>(memory_, now_, seat, name, pending, context_.config));
  peer.send_message(Welcome{seat, context_.params, context_.config.logon});
  peer.send_message(policy());
  for (const Tunings::Entry& tuning : context_.tunings.entries()) send_tuning(tuning, peer);
  for (const GameClock::Change& change : clock_.changes()) {
    if (change.real > 0s || change.per_mille != GameClock::full_speed) peer.send_message(change);
  }
  level_.offer.tick = tick;
  peer.offer(now_, level_);
}

std::span<Peer* const> Sessions::peers_to_check(Tick tick) {
  const bool is_due = std::exchange(anyone_is_ready_, false) || tick.number % timeout_check_period == 0;
  return is_due ? roster_.peers() : std::span<Peer* const>{};
}

bool Sessions::join_if_ready(Peer& peer, Tick tick) {
  peer.end_if_overdue(now_);
  if (!peer.is_ready_to_play()) return false;
  if (!peer.has_joined()) ++context_.stats.clients_joined;
  if (const std::optional<Team> team = held_seats_.restore(peer.key(), peer.id())) {
    peer.mark_rejoined();
    set_team(peer.id(), *team);
  }
  peer.play(now_, make_owned<Player>(memory_, context_.registry, context_.world.entities(), context_.params,
                                     peer.id(), peer.smoothing(), tick));
  notify_observers(peer);
  log(context_.config.hooks, LogLevel::info, "client ", peer.id().seat, " plays");
  return true;
}

void Sessions::check_timeouts() {
  for (Peer* peer : roster_.peers()) peer->end_if_overdue(now_);
}

const Peer* Sessions::next_leaver() {
  if (leaver_ != nullptr) remove(*std::exchange(leaver_, nullptr));
  // The game's `leave` may end other connections, or change the level, so start over after each.
  while (true) {
    const auto ended = std::ranges::find_if(roster_.peers(), &Peer::ending);
    if (ended == roster_.peers().end()) return nullptr;
    Peer& peer = **ended;
    const Reason reason = peer.ending()->reason;
    // A client that has a seat ends with `server_full` only if it is a bot that gives the seat up.
    const bool lost = reason != Reason::left && reason != Reason::shut_down && reason != Reason::server_full;
    log(context_.config.hooks, lost ? LogLevel::warning : LogLevel::info, "client ", peer.id().seat,
        " is gone: ", to_string(reason));
    if (lost && peer.player() != nullptr)
      peer.player()->counts.starved += peer.player()->commands.take_neutral_count();
    if (!peer.has_joined()) {
      remove(peer);
      continue;
    }
    if (lost) ++context_.stats.clients_lost;
    leaver_ = &peer;
    return leaver_;
  }
}

void Sessions::remove(Peer& peer) {
  context_.world.remove_client(peer.id());
  context_.stats.commands += peer.counts();
  roster_.make_zombie(now_, peer);
  teams_[peer.id().seat] = Team::none;
  notify_observers(peer);
}

void Sessions::end_all() {
  for (Peer* peer : roster_.peers()) peer->end({Reason::shut_down, {}});
}

void Sessions::close_all() {
  for (Peer* zombie : roster_.zombies()) zombie->connection().close(now_, *zombie->ending(), send_queue_);
  for (const PendingConnection& pending : pending_) refuse(pending, {Reason::shut_down, {}});
  pending_.clear();
}

}  // namespace tb
