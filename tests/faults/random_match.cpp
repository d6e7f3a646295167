#include "faults/random_match.hpp"

#include <algorithm>
#include <cmath>
#include <list>
#include <stdexcept>

namespace tb::medley {
namespace {

using Reason = Disconnect::Reason;

constexpr Duration match_length = 110s, stillness = 10s, load_timeout = 15s;
constexpr int seats = 4;

template <class T>
T must(Result<T> result) {
  if (!result) throw std::logic_error(result.error().message);
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

class Dice : public Random {
 public:
  using Random::Random;

  Duration span(Duration low, Duration high) { return low + from_seconds(to_seconds(high - low) * unit()); }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<std::uint32_t>(choices.size()))];
  }
};

/// In bytes a second: the narrowest link that must be playable.
constexpr float least_up = 8000, least_down = 12'000;

void narrow(LinkConditions& link, float least, Dice& dice) {
  link.bytes_per_second = dice.chance(0.5) ? least : dice.between(least, 10 * least);
  link.queue = dice.pick<Duration>({200ms, 1s, 3s});
}

/// A machine and a link on which nothing may be clamped or starved.
Seat good_seat(Dice& dice) {
  const Duration ping = dice.chance(0.2) ? 0ms : dice.span(0ms, 300ms);
  const Duration jitter = dice.span(0ms, ping / 10);
  Seat seat = Seat::with(ping, jitter, dice.pick({0.0, 0.01}));
  seat.fps = dice.pick({30.0, 30.0, 30.0, 30.0, 45.0, 45.0, 60.0, 60.0, 144.0});
  seat.drift = dice.between(-0.001F, 0.001F);
  if (dice.chance(0.2)) {
    narrow(seat.up, least_up, dice);
    narrow(seat.down, least_down, dice);
  }
  return seat;
}

/// Each can be lived through, for up to four seconds.
enum class Fault : std::uint8_t {
  loss,
  bursts,
  jitter,
  disorder,
  delay,
  bottleneck,
  outage,
  hitch,
  slow_frames,
  drift,
  competing_flow
};
constexpr std::array fault_names{"loss",   "bursts", "jitter",      "disorder", "delay",         "bottleneck",
                                 "outage", "hitch",  "slow frames", "drift",    "competing flow"};

void impair(LinkConditions& link, Fault fault, Dice& dice) {
  if (fault == Fault::loss) link.loss = dice.between(0.05F, 0.6F);
  if (fault == Fault::bursts) link.burst_chance = 0.05, link.burst_length = dice.between(2, 20);
  if (fault == Fault::jitter) link.jitter = dice.span(20ms, 200ms);
  if (fault == Fault::disorder)
    link.duplicate = link.reorder_chance = 0.3, link.reorder_delay = dice.span(5ms, 1500ms);
  if (fault == Fault::delay) link.delay += dice.span(50ms, 800ms);
  if (fault == Fault::bottleneck) link.bytes_per_second = dice.between(1500, 20'000);
  if (fault == Fault::competing_flow) {
    if (link.bytes_per_second == 0) narrow(link, 50'000, dice);
    link.has_competing_flow = true;
  }
  if (fault == Fault::outage) link.loss = 1;
}

ServerConfig config_of(Dice& dice) {
  ServerConfig config{.max_clients = seats, .tick_rate = dice.pick({20, 20, 20, 30, 30, 35, 64})};
  config.load_timeout = load_timeout;
  if (dice.chance(0.06)) config.tick_rate = dice.pick({60, 128, 128, 128, 256});
  if (dice.chance(0.4)) config.snapshot_rate = std::min(config.tick_rate, dice.pick({10, 20, 25, 32}));
  return config;
}

Medley::Shape shape_of(Dice& dice) {
  Medley::Shape shape{.drones = dice.chance(0.01) ? 80 : 2,
                      .convergence = dice.pick<Duration>({1ms, 50ms, 50ms, 250ms})};
  if (dice.chance(0.3)) shape.focus_radius = dice.between(200, 900);
  shape.has_yard = dice.chance(0.5);
  return shape;
}

class RandomMatch {
 public:
  RandomMatch(std::uint64_t seed, Findings& findings, std::function<void(const std::string&)> narrate)
      : dice_(seed),
        narrate_(std::move(narrate)),
        judge_(shape_of(dice_)),
        lab_(must(Lab::create(judge_, config_of(dice_), {}, seed))),
        circumstances_{&lab_, &findings, seed} {
    judge_.after_steps = [this](Server& server) { referee(server); };
    tell("ticks " + std::to_string(server().rate().hz) + ", snapshots " +
         std::to_string(server().config().snapshot_rate) + ", drones " + std::to_string(judge_.shape.drones));
  }

  void play() {
    join();
    join();
    while (lab_.now() < Time{match_length}) {
      lab_.run(dice_.span(0ms, 500ms));
      tend_players();
      disturb();
      if (judge_.shape.has_yard) disturb_yard();
    }
    settle();
    Findings& findings = *circumstances_.findings;
    findings.played += lab_.now().time_since_epoch();
    findings.yard_writes += judge_.yard.counts.writes;
    findings.transfers += judge_.yard.counts.transfers;
    findings.attachments += judge_.yard.counts.attachments;
    findings.sleeps += judge_.yard.counts.sleeps;
  }

 private:
  struct Player {
    Witness witness;
    Seat seat;
    PlayerName name;
    std::optional<Time> mends_at = std::nullopt;
    Time next_fault_from = {};
    /// A fault that fills the queue of a narrow link is not over until that queue has passed.
    Duration time_to_drain = {};
    bool may_end = false, has_ended = false;
  };

  Server& server() { return lab_.server(); }
  void tell(const std::string& what, const Player* player = nullptr) const {
    if (!narrate_) return;
    narrate_(std::to_string(to_seconds(lab_.now().time_since_epoch())) +
             " s: " + (player != nullptr ? "client " + std::string(player->name.view()) + ": " : "") + what);
  }
  void excuse_all(Duration length) {
    for (Player& player : players_) player.witness.excuse_until(lab_.now() + length);
  }
  Player* holder_of(ClientId client) {
    const auto found = std::ranges::find(players_, server().info(client).name, &Player::name);
    return found != players_.end() ? &*found : nullptr;
  }

  void join() {
    Seat seat = good_seat(dice_);
    if (dice_.chance(0.05))
      seat.cheat = dice_.pick({Cheat::backdate_shots, Cheat::freeze_view, Cheat::fast_clock});
    const std::size_t number = players_.size();
    Player& player =
        players_.emplace_back(Player{Witness(circumstances_, judge_.shape, number, seat.cheat == Cheat::none),
                                     seat, PlayerName(std::to_string(number))});
    const ClientConfig config{.name = player.name,
                              .packet_rate = dice_.pick({60, 64, 256, 256}),
                              .fade = dice_.pick<Duration>({0ms, 100ms, 500ms}),
                              .dead_reckon = dice_.chance(0.4)};
    must(lab_.add(player.witness, seat, config));
    // Views are marked until a smoothing that the server could not follow is over, and each correction
    // prolongs it.
    if (config.fade > ClientConfig{}.fade) player.witness.recovery += 6 * config.fade;
    // Nobody knows yet that a link is narrow, so joining and fetching a level fill its queue.
    if (seat.up.bytes_per_second > 0) player.witness.time_to_settle = 1500ms;
    player.witness.excuse_until(std::max(stalled_until_, limited_until_));
    ++circumstances_.findings->joins;
    tell("joins at " + std::to_string(2 * seat.up.delay / 1ms) + " ms and " +
             std::to_string(std::lround(seat.fps)) + " fps, " +
             std::to_string(std::lround(seat.up.bytes_per_second)) + " B/s up and " +
             std::to_string(std::lround(seat.down.bytes_per_second)) + " down" +
             (config.dead_reckon ? ", dead reckoning" : "") + (seat.cheat != Cheat::none ? ", to cheat" : ""),
         &player);
  }

  void tend_players() {
    for (Player& player : players_) {
      if (is_slowed_) player.witness.excuse_while_slowed();
      if (player.mends_at && lab_.now() >= *player.mends_at) {
        must(lab_.reseat(player.witness.number, player.seat));
        player.mends_at.reset();
        player.next_fault_from = lab_.now() + 1500ms;
        player.witness.excuse_until(lab_.now() + player.time_to_drain);
      }
      const std::optional<Disconnect>& end = player.witness.client().ended();
      if (!end || std::exchange(player.has_ended, true)) continue;
      tell(std::string(to_string(end->reason)), &player);
      player.witness.check(player.may_end || end->reason == Reason::server_full,
                           "nobody is dropped without a cause");
    }
  }

  void disturb() {
    std::vector<Player*> present;
    for (Player& player : players_) {
      if (!player.has_ended && !player.may_end) present.push_back(&player);
    }
    if (dice_.chance(present.size() < 2 ? 0.3 : 0.004)) join();
    if (dice_.chance(0.008)) change_level();
    if (dice_.chance(0.03)) server().retune(Tuning{static_cast<int>(1 + dice_.below(40))});
    if (dice_.chance(0.01)) reconfigure();
    if (dice_.chance(is_slowed_ ? 0.2 : 0.005) && lab_.now() > stalled_until_) change_time_scale();
    if (dice_.chance(0.005) && lab_.now() > stalled_until_ + 8s) stall();
    if (limited_until_ < lab_.now() && server().config().max_rewind < 500ms) set_rewind_limit(500ms);
    if (!present.empty()) disturb_players(*present[dice_.below(static_cast<std::uint32_t>(present.size()))]);
  }

  /// The rarer things happen only to `player`.
  void disturb_players(Player& player) {
    if (dice_.chance(0.05) && !player.mends_at && lab_.now() >= player.next_fault_from) trouble(player);
    if (dice_.chance(0.01) && !player.mends_at) change_link(player);
    if (dice_.chance(0.02)) send_bulk(player);
    if (dice_.chance(0.015)) remove(player);
    for (const ClientId client : server().clients()) {
      if (dice_.chance(0.2))
        server().send(client, Note{++holder_of(client)->witness.notes_to_it,
                                   Text<120>(std::string(dice_.below(120), 'x'))});
      if (dice_.chance(0.03)) knock(client);
    }
  }

  void disturb_yard() {
    std::vector<EntityId> parents{EntityId{}};
    for (const auto [id, runner] : server().all<Runner>()) parents.push_back(id);
    for (const auto [id, drone] : server().all<Drone>()) parents.push_back(id);
    while (dice_.chance(0.6)) judge_.yard.disturb(server(), parents, dice_);
  }

  void change_time_scale() {
    is_slowed_ = !is_slowed_;
    const double scale = is_slowed_ ? dice_.pick({0.0, 0.0, 0.1, 0.5}) : 1;
    if (scale > 0) must(server().set_time_scale(scale));
    server().set_paused(scale == 0);
    ++circumstances_.findings->time_scales;
    tell("the time scale is " + std::to_string(scale));
  }

  void trouble(Player& player) {
    Seat seat = player.seat;
    const Duration length = dice_.span(20ms, dice_.pick<Duration>({400ms, 3500ms}));
    std::string what;
    player.time_to_drain = 0s;
    do {
      const std::uint32_t number = dice_.below(fault_names.size());
      const auto fault = static_cast<Fault>(number);
      const std::uint32_t ways = 1 + dice_.below(3);
      if ((ways & 1) != 0) impair(seat.up, fault, dice_);
      if ((ways & 2) != 0) impair(seat.down, fault, dice_);
      if ((fault == Fault::bottleneck || fault == Fault::competing_flow) &&
          player.seat.up.bytes_per_second > 0)
        player.time_to_drain = std::max(seat.up.queue, seat.down.queue);
      if (fault == Fault::hitch) seat.hitches = {{lab_.now().time_since_epoch(), length}};
      if (fault == Fault::slow_frames) seat.fps = dice_.between(2, 15);
      if (fault == Fault::drift) seat.drift = dice_.between(-0.1F, 0.1F);
      what += std::string(fault_names.at(number)) + std::array{"", " up, ", " down, ", ", "}.at(ways);
    } while (dice_.chance(0.3));
    must(lab_.reseat(player.witness.number, seat));
    player.mends_at = lab_.now() + length;
    player.witness.excuse_until(*player.mends_at);
    ++circumstances_.findings->faults;
    tell(what + "for " + std::to_string(length / 1ms) + " ms", &player);
  }

  /// The ping steps up or down, and stays there.
  void change_link(Player& player) {
    player.seat.up.delay = dice_.span(0ms, 150ms);
    player.seat.down.delay = dice_.span(0ms, 150ms);
    must(lab_.reseat(player.witness.number, player.seat));
    player.witness.excuse_until(lab_.now());
    ++circumstances_.findings->faults;
    tell("its ping steps to " + std::to_string((player.seat.up.delay + player.seat.down.delay) / 1ms) + " ms",
         &player);
  }

  /// This is no fault: it must disturb nothing, however narrow the link.
  void send_bulk(Player& player) {
    Witness& witness = player.witness;
    const std::vector<std::uint8_t> bytes =
        bulk_of(dice_.pick<std::size_t>({0, 100, 30'000, 30'000, 300'000}));
    if (dice_.chance(0.5)) {
      witness.bulk_up.sent += witness.client().send_bulk(witness.bulk_up.sent, bytes) ? 1 : 0;
    } else if (holder_of(witness.client().id()) == &player) {
      witness.bulk_down.sent +=
          server().send_bulk(witness.client().id(), witness.bulk_down.sent, bytes) ? 1 : 0;
    }
    tell("a bulk transfer of " + std::to_string(bytes.size()) + " bytes", &player);
  }

  void remove(Player& player) {
    player.may_end = true;
    player.witness.excuse_until(Time{1h});
    const std::uint32_t how = dice_.below(3);
    tell(std::array{"leaves", "is kicked", "is cut off"}.at(how), &player);
    for (const ClientId client : server().clients()) {
      if (how == 1 && holder_of(client) == &player) return server().kick(client, "at random");
    }
    if (how < 2) return player.witness.client().leave();
    (dice_.chance(0.5) ? player.seat.up : player.seat.down).loss = 1;
    player.mends_at = lab_.now();
  }

  void knock(ClientId client) {
    const EntityId id = server().owned_by<Runner>(client).first_key();
    auto* runner = server().find<Runner>(id);
    if (runner == nullptr) return;
    ++runner->knocks;
    runner->velocity.x += dice_.between(-900, 900);
    if (dice_.chance(0.3)) runner->position.z = floor_after(++runner->teleports);
    const bool respawns = dice_.chance(0.2);
    if (respawns) server().respawn(id);
    holder_of(client)->witness.knocked_at = lab_.now();
    tell(respawns ? "respawns" : "is knocked", holder_of(client));
  }

  void change_level() {
    const std::vector<std::uint8_t> level(dice_.pick<std::size_t>({0, 10, 3000, 100'000}),
                                          dice_.pick<std::uint8_t>({1, 2}));
    must(server().change_level(level));
    excuse_all(0s);
    ++circumstances_.findings->levels;
    tell("a level of " + std::to_string(level.size()) + " bytes");
  }

  void set_rewind_limit(Duration limit) {
    ServerConfig config = server().config();
    config.max_rewind = limit;
    must(server().reconfigure(config));
    excuse_all(0s);
    tell("max_rewind is " + std::to_string(limit / 1ms) + " ms");
  }

  void reconfigure() {
    if (dice_.chance(0.3)) {
      limited_until_ = lab_.now() + 3s;
      set_rewind_limit(dice_.pick<Duration>({0ms, 100ms, 1s}));
      return excuse_all(3s);
    }
    ServerConfig config = server().config();
    config.bytes_per_second = dice_.pick({16'000, 50'000, 300'000});
    config.allow_switches = dice_.chance(0.5);
    must(server().reconfigure(config));
    tell("bytes_per_second is " + std::to_string(config.bytes_per_second));
  }

  void stall() {
    const Duration length = dice_.span(20ms, dice_.pick<Duration>({400ms, 2500ms}));
    lab_.stall_server(length);
    stalled_until_ = lab_.now() + length;
    excuse_all(length);
    ++circumstances_.findings->faults;
    tell("the server stalls for " + std::to_string(length / 1ms) + " ms");
  }

  /// The server is the judge, of cheats too.
  void referee(Server& server) {
    for (const auto [client, note] : server.messages<Note>()) {
      Witness& sender = holder_of(client)->witness;
      sender.check(note.number == ++sender.notes_from_it, "its message comes once, and in order");
      ++circumstances_.findings->notes;
    }
    for (const BulkTransfer& transfer : server.bulk_transfers()) {
      Witness& sender = holder_of(transfer.client)->witness;
      sender.check_bulk(transfer, sender.bulk_up);
    }
    for (const auto [id, runner] : server.all<Runner>()) {
      if (runner.repeats > 0 || runner.stepped_at > server.tick() ||
          runner.steps > server.tick() - runner.joined_at + server.rate().hz)
        circumstances_.breach("commands run once, in order, and never early");
    }
    // Looking at every entity would hide a write that the server fails to notice by itself.
    if (judge_.shape.has_yard && server.tick().number % 256 == 0 && !judge_.yard.has_every_write(server))
      circumstances_.breach("no write is lost or made twice");
  }

  [[nodiscard]] bool is_anyone_fetching() const {
    return std::ranges::any_of(players_, [](const Player& player) {
      return player.witness.client().state() == Client::State::loading;
    });
  }

  void settle() {
    circumstances_.is_over = true;
    judge_.drones_fly = false;
    if (is_slowed_) change_time_scale();
    set_rewind_limit(500ms);
    std::size_t seated = server().clients().size();
    for (Time end = lab_.now() + stillness; lab_.now() < end;) {
      tend_players();
      lab_.run(250ms);
      // The others need time to hear of one who has just timed out, or has just loaded the level.
      if (server().clients().size() != seated ||
          (is_anyone_fetching() && lab_.now() < Time{2 * match_length}))
        end = std::max(end, lab_.now() + 2s);
      seated = server().clients().size();
    }
    for (Player& player : players_) {
      if (!player.has_ended && !player.may_end) player.witness.check_agreement(server(), judge_);
    }
    excuse_all(1h);
    lab_.finish();
    for (const Time end = lab_.now() + load_timeout + 2s; lab_.now() < end && !server().clients().empty();)
      lab_.run(100ms);
    if (!server().clients().empty() || !server().all<Runner>().empty())
      circumstances_.breach("no seat or entity outlasts its player");
  }

  Dice dice_;
  std::function<void(const std::string&)> narrate_;
  Medley judge_;
  std::list<Player> players_;
  Lab lab_;
  Circumstances circumstances_;
  Time stalled_until_, limited_until_;
  bool is_slowed_ = false;
};

}  // namespace

void play_random_match(std::uint64_t seed, Findings& findings,
                       const std::function<void(const std::string&)>& narrate) {
  RandomMatch(seed, findings, narrate).play();
}

}  // namespace tb::medley
