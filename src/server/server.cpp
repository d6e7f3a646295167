#include <cmath>

#include "base/logging.hpp"
#include "base/misuse.hpp"
#include "base/scoped.hpp"
#include "entity/store/attachment.hpp"
#include "server/server_impl.hpp"
#include "server/tick/hit_policy.hpp"

namespace tb {

namespace {

/// A change of tuning is announced this long ahead, which covers a message that is sent again on a slow link.
constexpr Duration tuning_notice = 1s;
/// Changes take effect on multiples of this, so that a slider being dragged leaves few tunings to keep.
constexpr Duration tuning_spacing = 250ms;
constexpr int least_snapshot_budget = 16'000;
constexpr double slowest_time_scale = 0.05;

SessionParameters parameters_of(const ServerConfig& config) {
  return {config.max_clients, TickRate{config.tick_rate},
          config.snapshot_rate == 0 ? config.tick_rate : config.snapshot_rate,
          std::max(config.max_rewind, ServerConfig{}.max_rewind)};
}

Result<> check(const ServerConfig& config) {
  if (config.tasks.count > 1 && !config.tasks.run)
    return fail("tasks.run must be set if tasks.count is over 1");
  return parameters_of(config)
      .check()
      .and_then([&] { return check_range("max_rewind", config.max_rewind, 0s, longest_rewind); })
      .and_then([&] { return check_range("tasks.count", config.tasks.count, 1, Tasks::most); })
      .and_then([&] { return check_range("timeout", config.timeout, 1s, 60s); })
      .and_then([&] { return check_range("load_timeout", config.load_timeout, 1s, 1h); })
      .and_then([&] {
        return check_range("bytes_per_second", config.bytes_per_second, least_snapshot_budget, INT32_MAX);
      });
}

void call_hook(GameOnServer& game, Server& server, const GameCallback& callback) {
  const auto in_zone = [&](const char* name, auto call) {
    const Zone zone(server.config().hooks, name);
    call();
  };
  switch (callback.kind) {
    case GameCallback::Kind::join: return in_zone("Game::join", [&] { game.join(server, callback.client); });
    case GameCallback::Kind::tick_world: return in_zone("Game::tick_world", [&] { game.tick_world(server); });
    case GameCallback::Kind::resolve: return in_zone("Game::resolve", [&] { game.resolve(server); });
    case GameCallback::Kind::leave:
      return in_zone("Game::leave", [&] { game.leave(server, callback.client, *callback.why); });
    case GameCallback::Kind::step:
    case GameCallback::Kind::load:
    case GameCallback::Kind::none: break;
  }
}

}  // namespace

Result<Server> Server::create(Game& game, const ServerConfig& config, Time now, Bytes level,
                              const LevelOptions& options) {
  if (Result<> fine = check(config); !fine) return fail(fine.error());
  const SessionParameters params = parameters_of(config);
  Result<TypeRegistry> registry =
      TypeRegistry::build([&](Types& types) { game.describe(types); }, config.hooks.memory);
  if (!registry) return fail(registry.error());
  Result<Slots> slots = Slots::create(*registry, params.max_clients);
  if (!slots) return fail(slots.error());

  Server server(make_owned<Impl>(config.hooks.memory, game, config, params, std::move(*registry),
                                 std::move(*slots), now)
                    .release());
  if (Result<> loaded = server.change_level(level, options); !loaded) return fail(loaded.error());
  return server;
}

void Server::Release::operator()(Impl* impl) const { destroy(impl->registry.memory, impl); }

Server::Server(Impl* impl) : impl_(impl) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

void Server::receive(Time now, const Address& from, Bytes datagram) {
  const Zone zone(config().hooks, "tickback receive");
  impl_->sessions.receive(now, tick(), from, datagram);
}

void Server::update(Time now) {
  if (impl_->is_updating) misuse({"Server::update cannot be called from one of the game's hooks"});
  const Scoped updating(impl_->is_updating, true);
  begin_update(now);
  while (const GameCallback callback = next_callback()) {
    if (callback.kind != GameCallback::Kind::step) {
      call_hook(impl_->game, *this, callback);
      continue;
    }
    const Scoped stepping(impl_->is_stepping, true);
    const Zone zone(config().hooks, "Game::step");
    impl_->game.step(*callback.step);
  }
}

void Server::begin_update(Time now) { impl_->loop.begin_update(now); }

GameCallback Server::next_callback() { return impl_->loop.next_callback(*this); }

std::span<const Datagram> Server::drain() { return impl_->sessions.send_queue().drain(); }

Time Server::next_tick_at() const { return impl_->loop.next_work_at(); }

Result<> Server::change_level(Bytes level, const LevelOptions& options) {
  Sessions& sessions = impl_->sessions;
  // A new level destroys every Player, and in these hooks the server is in the middle of using one.
  if (impl_->is_stepping || impl_->world.is_read_only) {
    const std::string mistake = std::string("change_level cannot be called from ") +
                                (impl_->is_stepping ? "Game::step" : "Game::focus or Game::relevance") +
                                "; call it from Game::resolve, or between updates";
    log(config().hooks, LogLevel::warning, mistake);
    return fail(mistake);
  }
  if (level.size() > max_level_size) {
    return fail("the level has " + std::to_string(level.size()) + " bytes; the limit is " +
                std::to_string(max_level_size));
  }
  if (Result<> loaded = impl_->game.load(level); !loaded) return loaded;

  // Send the events of the tick that ended the level, such as its last kill, before they are cleared.
  for (Peer* peer : sessions.roster().peers()) {
    if (Player* player = peer->player()) {
      impl_->replication.send_events(sessions.now(), sessions.level().offer.epoch, peer->id(),
                                     player->replication, peer->connection());
    }
  }
  impl_->simulation.clear();
  sessions.offer_level(tick(), level, options);
  impl_->game.begin(*this);
  return {};
}

void Server::kick(ClientId client, std::string_view why) {
  if (Peer* peer = impl_->sessions.roster().find(client))
    peer->end({Disconnect::Reason::kicked, std::string(why)});
}

void Server::shut_down() {
  if (impl_->is_updating) misuse({"Server::shut_down cannot be called from one of the game's hooks"});
  const Scoped updating(impl_->is_updating, true);
  impl_->sessions.end_all();
  while (const Peer* leaver = impl_->sessions.next_leaver())
    call_hook(impl_->game, *this,
              {.kind = GameCallback::Kind::leave, .client = leaver->id(), .why = leaver->ending()});
  impl_->sessions.close_all();
}

Result<> Server::reconfigure(const ServerConfig& config) {
  if (Result<> fine = check(config); !fine) return fine;
  if (parameters_of(config) != impl_->params)
    return fail("max_clients, tick_rate and snapshot_rate are fixed while a server runs");
  ServerConfig next = config;
  next.measure_fields = impl_->config.measure_fields;
  next.key = impl_->config.key;
  next.entropy = impl_->config.entropy;
  next.transport_is_secure = impl_->config.transport_is_secure;
  next.hooks = impl_->config.hooks;
  next.tasks = impl_->config.tasks;
  impl_->config = std::move(next);
  impl_->sessions.update_policy();
  return {};
}

const ServerConfig& Server::config() const { return impl_->config; }

Tick Server::retune(TypeKey key, const void* tuning) {
  const bool anyone_plays = std::ranges::any_of(impl_->sessions.roster().peers(), &Peer::player);
  const std::int64_t spacing = rate().ticks_in(tuning_spacing);
  const Tick from{(tick().number + rate().ticks_in(tuning_notice) + spacing - 1) / spacing * spacing};
  const Item item = impl_->tunings.pack(key, tuning);
  impl_->clamped_values.note(item.clamped);
  impl_->sessions.send_tuning(impl_->tunings.set(anyone_plays ? from : Tick{}, item.codes));
  return anyone_plays ? from : tick();
}

const void* Server::tuning(TypeKey key) const { return impl_->tunings.at(tick(), key); }

void Server::set_paused(bool paused) {
  impl_->is_paused = paused;
  impl_->sessions.change_time_scale(paused ? 0 : impl_->time_scale_per_mille);
}

Result<> Server::set_time_scale(double scale) {
  if (!(scale >= slowest_time_scale && scale <= 1)) return fail("the time scale must be from 0.05 to 1");
  impl_->time_scale_per_mille = static_cast<int>(std::lround(scale * GameClock::full_speed));
  set_paused(impl_->is_paused);
  return {};
}

double Server::time_scale() const { return impl_->sessions.clock().scale_at(uptime()); }
Duration Server::uptime() const { return impl_->sessions.uptime(); }

void Server::hold_seat(ClientId client, Duration grace) { impl_->sessions.hold_seat(client, grace); }

void Server::set_team(ClientId client, Team team) { impl_->sessions.set_team(client, team); }

void Server::attach(ReplayObserver& observer) {
  if (!impl_->observers.add(observer)) return;
  observer.begin(impl_->registry, impl_->slots, impl_->params);
  observer.on_level(tick(), *impl_->sessions.level().bytes);
  for (const Tunings::Entry& tuning : impl_->tunings.entries()) observer.on_tuning(tuning);
  observer.on_time_scale(tick(), impl_->loop.per_mille());
  observer.on_sleepers({}, impl_->world.sleeping().records());
  impl_->sessions.list_clients(observer);
}

bool Server::is_sent(EntityId id, ClientId client) const {
  const Player* player = impl_->sessions.roster().find_player(client);
  if (player == nullptr || !impl_->world.has(id)) return false;
  return owner(id) == client || impl_->replication.is_sent(slot_of(id), player->replication);
}

HitRuling Server::rule_on(const HitClaim& claim, const HitPolicy& policy, const Collision& world) {
  const HitRuling ruling = apply_policy(policy, claim, world, impl_->simulation, rate());
  Player* shooter = impl_->sessions.roster().find_player(claim.shot.source);
  if (ruling != HitRuling::stands && shooter != nullptr) ++shooter->counts.hits_refused;
  return ruling;
}

Team Server::team(ClientId client) const { return impl_->sessions.team_of(client); }

Tick Server::tick() const { return impl_->simulation.tick(); }

TickRate Server::rate() const { return impl_->params.rate; }

const PublicKey& Server::public_key() const { return impl_->sessions.public_key(); }

std::span<const ClientId> Server::clients() const { return impl_->sessions.roster().clients(); }

ClientInfo Server::info(ClientId client) const {
  const Peer* peer = impl_->sessions.roster().holder_of(client);
  return peer != nullptr ? peer->info(impl_->sessions.now()) : ClientInfo{};
}

ServerStats Server::stats() const {
  ServerStats stats = impl_->stats;
  stats.traffic = impl_->sessions.send_queue().traffic();
  for (const Peer* peer : impl_->sessions.roster().peers()) stats.commands += peer->counts();
  stats.state_hash = impl_->simulation.state_hash();
  impl_->clamped_values.add_to(stats);
  return stats;
}

std::vector<FieldCost> Server::field_costs() const { return impl_->replication.field_costs(); }

EntityId Server::spawn(TypeKey key, const void* state, ClientId owner) {
  if (owner && impl_->sessions.roster().find_player(owner) == nullptr) return {};
  return impl_->world.spawn(key, owner, state, tick());
}

void Server::despawn(EntityId id) { impl_->world.despawn(id, tick()); }

EntityId Server::respawn(EntityId id) { return impl_->world.respawn(id, tick()); }

void* Server::find(TypeKey key, EntityId id) { return impl_->world.find(key, id); }

RawRows<EntityId> Server::all(TypeKey key) { return impl_->world.all(key); }

RawRows<EntityId> Server::owned_by(TypeKey key, ClientId client) {
  if (client && client.seat >= impl_->params.max_clients) return {};
  return impl_->world.owned_by(key, client);
}

ClientId Server::owner(EntityId id) const { return impl_->world.entities().owner(id); }

EntityId Server::nth(TypeKey key, std::size_t number) const {
  const Slot slot = impl_->world.entities().nth_slot(key, number);
  return slot < impl_->slots.count() ? impl_->world.entities().id(slot) : EntityId{};
}

bool Server::transfer(EntityId id, ClientId to) {
  return (!to || impl_->sessions.roster().find_player(to) != nullptr) &&
         impl_->world.transfer(id, to, tick());
}

Transform Server::locate(EntityId id) const {
  return impl_->world.has(id) ? world_transform(impl_->world.entities(), slot_of(id)) : Transform{};
}

bool Server::sleep(EntityId id) { return impl_->world.sleep(id); }
bool Server::is_asleep(EntityId id) const {
  return impl_->world.has(id) && impl_->world.sleeping().is_asleep(slot_of(id));
}

RawRows<Event> Server::events(TypeKey key) const { return impl_->simulation.events().rows(key); }

void Server::emit(TypeKey key, const void* event, ClientId about) {
  impl_->simulation.emit(key, event, about);
}

RawRows<ClientId> Server::messages(TypeKey key) const { return impl_->sessions.messages().rows(key); }

bool Server::send(TypeKey key, const void* message, ClientId client) {
  std::array<std::uint8_t, max_message_size> buffer;
  Peer* peer = impl_->sessions.roster().find(client);
  if (peer == nullptr) return true;
  const Item item = impl_->pack_message(key, message);
  return impl_->send_message(*peer, item, write_game_message(impl_->sessions.message_codec(), item, buffer));
}

bool Server::send_bulk(ClientId client, std::uint32_t tag, Bytes bytes) {
  Peer* peer = impl_->sessions.roster().find(client);
  return peer != nullptr && impl_->sessions.bulk().send(*peer, tag, bytes);
}

std::span<const BulkTransfer> Server::bulk_transfers() const { return impl_->sessions.bulk().list(); }

bool Server::apply(TypeKey key, const void* effect, ClientId client) {
  const Item item = impl_->effect_codec.pack(key, effect);
  Peer* peer = impl_->sessions.roster().find(client);
  if (peer == nullptr || peer->player() == nullptr || !peer->player()->effects.add(tick(), item))
    return false;
  impl_->clamped_values.note(item.clamped);

  std::array<std::uint8_t, max_message_size> message;
  BitWriter out(message);
  out.write_enum(MessageKind::effect);
  out.write_enum(impl_->sessions.level().offer.epoch);
  out.write_low(tick().number, tick_bits);
  impl_->effect_codec.write(item, out);
  peer->queue(out.bytes());
  if (FieldMeter* meter = impl_->replication.meter()) meter->add_effect(item.type, out.bytes().size());
  return true;
}

bool Server::broadcast(TypeKey key, const void* message) {
  std::array<std::uint8_t, max_message_size> buffer;
  const Item item = impl_->pack_message(key, message);
  const Bytes bytes = write_game_message(impl_->sessions.message_codec(), item, buffer);
  for (ReplayObserver* observer : impl_->observers) observer->on_message(item);
  bool all_had_room = true;
  for (Peer* peer : impl_->sessions.roster().peers()) all_had_room &= impl_->send_message(*peer, item, bytes);
  return all_had_room;
}

}  // namespace tb
