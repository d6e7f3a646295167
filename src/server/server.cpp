#include "server/server_impl.hpp"

namespace tb {

Server::Impl::Impl(Game& game, const ServerConfig& config, const Terms& terms, Catalog catalog, Slots slots,
                   Time now)
    : game_(game),
      terms_(terms),
      timeout_(config.timeout),
      started_(now),
      now_(now),
      catalog_(std::move(catalog)),
      fingerprint_(catalog_.fingerprint()),
      slots_(std::move(slots)),
      entities_(slots_),
      seen_(terms.history_ticks(), slots_.seen_size()),
      simulation_(game, catalog_, entities_, seen_, terms, config.rewind),
      cache_(slots_, seen_, terms),
      port_(16 + 4 * static_cast<std::size_t>(terms.max_clients)),
      listener_(config.key ? *config.key : SecretKey::generate(config.entropy), config.entropy,
                256 + 2 * static_cast<std::size_t>(terms.max_clients)),
      roster_(terms.max_clients),
      incoming_(catalog_.command().exact, CommandQueue::window(terms)),
      message_codec_(catalog_.messages),
      messages_(catalog_.messages, 16) {
  if (config.measure_fields) meter_.emplace(catalog_);
}

Result<> Server::Impl::change_level(Server& server, Bytes level) {
  if (level.size() > max_level_size) {
    return fail("the level has " + std::to_string(level.size()) + " bytes; the limit is " +
                std::to_string(max_level_size));
  }
  if (Result<> loaded = game_.load(level); !loaded) return loaded;

  // The events of the tick that ended the level, such as its last kill, still happened.
  for (Peer* peer : roster_.peers()) {
    if (peer->player() != nullptr) send_events(*peer);
  }
  const auto epoch = static_cast<Epoch>(static_cast<std::uint8_t>(level_.offer.epoch) + 1);
  level_ = {{epoch, simulation_.tick(), level.size(), sha256(level)}, {level.begin(), level.end()}};
  simulation_.clear();
  for (Peer* peer : roster_.peers()) peer->offer(level_);
  game_.begin(server);
  return {};
}

Result<Server> Server::create(Game& game, const ServerConfig& config, Time now, Bytes level) {
  const Terms terms{config.max_clients, TickRate{config.tick_rate},
                    config.snapshot_rate == 0 ? config.tick_rate : config.snapshot_rate, config.max_rewind};
  if (Result<> fine = terms.check().and_then([&] { return check_range("timeout", config.timeout, 1s, 60s); });
      !fine) {
    return fail(fine.error());
  }
  Result<Catalog> catalog = Catalog::build([&](Types& types) { game.describe(types); });
  if (!catalog) return fail(catalog.error());
  Result<Slots> slots = Slots::create(*catalog, terms.max_clients);
  if (!slots) return fail(slots.error());

  Server server(std::make_unique<Impl>(game, config, terms, std::move(*catalog), std::move(*slots), now));
  if (Result<> loaded = server.change_level(level); !loaded) return fail(loaded.error());
  return server;
}

Server::Server(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

void Server::receive(Time now, const Address& from, Bytes datagram) {
  impl_->port_.count_received(datagram, impl_->receive(now, from, datagram));
}

void Server::update(Time now) { impl_->update(*this, now); }

std::span<const Datagram> Server::drain() { return impl_->port_.drain(); }

Time Server::next_tick_at() const { return impl_->started_ + rate().time_of(tick() + 1); }

Result<> Server::change_level(Bytes level) { return impl_->change_level(*this, level); }

void Server::kick(ClientId client, std::string_view why) {
  if (Peer* peer = impl_->roster_.find(client)) peer->end({Disconnect::Reason::kicked, std::string(why)});
}

void Server::shut_down() {
  for (Peer* peer : impl_->roster_.peers()) peer->end({Disconnect::Reason::shut_down, {}});
  impl_->remove_ended(*this);
}

Tick Server::tick() const { return impl_->simulation_.tick(); }

TickRate Server::rate() const { return impl_->terms_.rate; }

const PublicKey& Server::public_key() const { return impl_->listener_.public_key(); }

std::span<const ClientId> Server::clients() const { return impl_->roster_.clients(); }

ClientInfo Server::info(ClientId client) const {
  const Peer* peer = impl_->roster_.find(client);
  return peer != nullptr ? peer->info(rate()) : ClientInfo{};
}

ServerStats Server::stats() const {
  ServerStats stats = impl_->stats_;
  stats.traffic = impl_->port_.traffic();
  for (const Peer* peer : impl_->roster_.peers()) stats.commands += peer->counts();
  impl_->simulation_.add_to(stats);
  return stats;
}

std::vector<FieldCost> Server::field_costs() const {
  return impl_->meter_ ? impl_->meter_->costs() : std::vector<FieldCost>{};
}

EntityId Server::spawn(TypeKey key, const void* state, ClientId owner) {
  if (owner && info(owner).state != ClientInfo::State::playing) return {};
  return impl_->entities_.spawn(key, owner, state);
}

void Server::despawn(EntityId id) { impl_->entities_.despawn(id); }

EntityId Server::respawn(EntityId id) { return impl_->entities_.renew(id); }

void* Server::find(TypeKey key, EntityId id) { return impl_->entities_.find(key, id); }

RawRows<EntityId> Server::all(TypeKey key) { return impl_->entities_.all(key); }

RawRows<EntityId> Server::owned_by(TypeKey key, ClientId client) {
  if (client && client.seat >= impl_->terms_.max_clients) return {};
  return impl_->entities_.owned_by(client, key);
}

ClientId Server::owner(EntityId id) const { return impl_->entities_.owner(id); }

RawRows<Event> Server::events(TypeKey key) const { return impl_->simulation_.events().rows(key); }

void Server::emit(TypeKey key, const void* event, ClientId /*about*/) { impl_->simulation_.emit(key, event); }

RawRows<ClientId> Server::messages(TypeKey key) const { return impl_->messages_.rows(key); }

void Server::send(TypeKey key, const void* message, std::span<const ClientId> clients) {
  std::array<std::uint8_t, max_message_size> buffer;
  const Bytes bytes = write_game_message(impl_->message_codec_, key, message, buffer);
  for (const ClientId client : clients) {
    if (Peer* peer = impl_->roster_.find(client)) peer->queue(bytes);
  }
}

}  // namespace tb
