#include "client/session/client_impl.hpp"

namespace tb {
namespace {

constexpr Duration longest_goodbye = 2s;
/// A server takes messages slowly, so a longer queue would only hold up the next line of chat.
constexpr std::size_t most_message_bytes = 16384;

ClientHandshake::Config handshake_config(const ClientConfig& config, const TypeRegistry& registry) {
  return {
      config.server,
      config.key ? *config.key : SecretKey::generate(config.entropy),
      config.server_key,
      Greeting{registry.fingerprint(), config.name, config.credentials, config.fade, config.password}.write(
          registry.memory),
      config.trusts,
      !config.transport_is_secure,
      config.allow_aes && has_aes_hardware()};
}

}  // namespace

Client::Impl::Impl(GameOnBothEnds& game, const ClientConfig& config, TypeRegistry registry, Time now)
    : game_(game),
      config_(config),
      registry_(std::move(registry)),
      now_(now),
      began_(now),
      send_queue_(12, registry_.memory),
      handshake_(handshake_config(config, registry_), config.entropy, registry_.memory),
      tunings_(registry_),
      switches_{.dead_reckon = config.dead_reckon},
      input_(registry_.command(), registry_.memory),
      events_(registry_.events, registry_.memory),
      message_codec_(registry_.messages, registry_.memory),
      messages_(registry_.messages, 16, registry_.memory),
      arriving_messages_(registry_.messages, 16, registry_.memory),
      empty_slots_(Slots::none(registry_)),
      empty_interpolator_(empty_slots_, empty_history_, {}) {}

Result<Client> Client::connect(Game& game, const ClientConfig& config, Time now) {
  const Result<> fine = check_range("packet_rate", config.packet_rate, 60, 256)
                            .and_then([&] { return check_range("fade", config.fade, 0s, longest_smoothing); })
                            .and_then([&] { return check_range("timeout", config.timeout, 1s, 60s); })
                            .and_then([&] {
                              return check_range("the size of credentials", std::ssize(config.credentials), 0,
                                                 Greeting::max_credentials_size);
                            });
  if (!fine) return fail(fine.error());
  if (config.password.size() > Greeting::max_password_size || config.password.find('\0') != std::string::npos)
    return fail("a password has at most 128 bytes, and none is zero");
  Result<TypeRegistry> registry =
      TypeRegistry::build([&](Types& types) { game.describe(types); }, config.hooks.memory);
  if (!registry) return fail(registry.error());
  // Capacities that no server could hold are refused here, and not after a handshake.
  if (const Result<std::size_t> count = Slots::count_for(*registry, 0); !count) return fail(count.error());
  return Client(make_owned<Impl>(config.hooks.memory, game, config, std::move(*registry), now).release());
}

void Client::Release::operator()(Impl* impl) const { destroy(impl->registry_.memory, impl); }

Client::Client(Impl* impl) : impl_(impl) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

void Client::receive(Time now, const Address& from, Bytes datagram) {
  const Zone zone(impl_->config_.hooks, "tickback receive");
  impl_->send_queue_.count_received(datagram, impl_->receive(now, from, datagram));
}

void Client::set_input(TypeKey key, const void* input) {
  expect_type(impl_->registry_.commands, key);
  impl_->clamped_values_.note(impl_->input_.set(input));
}

void Client::update(Time now) {
  GameOnBothEnds& game = impl_->game_;
  Result<> loaded;
  begin_update(now);
  while (const GameCallback callback = next_callback(loaded)) {
    const bool is_step = callback.kind == GameCallback::Kind::step;
    const Zone zone(impl_->config_.hooks, is_step ? "Game::step" : "Game::load");
    if (is_step) {
      game.step(*callback.step);
    } else {
      loaded = game.load(callback.level);
    }
  }
}

void Client::begin_update(Time now) { impl_->begin_update(now); }

GameCallback Client::next_callback(const Result<>& loaded) {
  impl_->load_result_ = loaded;
  return impl_->loop_.next();
}

std::span<const Datagram> Client::drain() { return impl_->send_queue_.drain(); }

void Client::leave() {
  if (impl_->state_ == State::disconnected || impl_->state_ == State::leaving) return;
  impl_->state_ = State::leaving;
  impl_->leave_by_ = impl_->now_ + longest_goodbye;
}

Client::State Client::state() const { return impl_->state_; }

const std::optional<Disconnect>& Client::ended() const { return impl_->disconnect_; }

float Client::load_progress() const { return impl_->loader_.download_progress(); }

ClientId Client::id() const { return impl_->welcome_ ? impl_->welcome_->client : ClientId{}; }

TickRate Client::rate() const { return impl_->welcome_ ? impl_->welcome_->params.rate : TickRate{}; }

PublicKey Client::server_key() const {
  return impl_->handshake_.session() ? impl_->handshake_.session()->server_key : PublicKey{};
}

ClientStats Client::stats() const {
  ClientStats stats = impl_->earlier_levels_;
  stats.traffic = impl_->send_queue_.traffic();
  impl_->events_.add_to(stats);
  impl_->clamped_values_.add_to(stats);
  if (impl_->connection_) {
    stats.link = impl_->connection_->stats();
    stats.bytes_per_second = static_cast<int>(impl_->connection_->send_rate());
  }
  if (impl_->world_) {
    impl_->world_->add_counts_to(stats);
    impl_->world_->add_timing_to(stats);
  }
  return stats;
}

View Client::view() const { return View(impl_->interpolator()); }

View Client::received_view() { return impl_->world_ ? impl_->world_->received_view() : view(); }

View Client::predicted_view() { return impl_->world_ ? impl_->world_->predicted_view() : view(); }

const void* Client::tuning(TypeKey key) const { return impl_->tunings_.at(tick(), key); }

const Logon& Client::logon() const { return impl_->logon_; }

bool Client::may_switch() const { return impl_->policy_.allow_switches; }

bool Client::set_switches(const Switches& switches) {
  if (may_switch()) impl_->switches_ = switches;
  return may_switch();
}

Switches Client::switches() const { return impl_->switches_; }

const void* Client::look(TypeKey key) const {
  expect_type(impl_->registry_.commands, key);
  return impl_->input_.drawn();
}

std::uint64_t Client::frame() const { return impl_->frame_; }

Tick Client::tick() const { return impl_->world_ ? impl_->world_->newest_command() : Tick{}; }

std::uint64_t Client::frame_of(Tick command) const {
  return impl_->world_ ? impl_->world_->frame_of(command) : 0;
}

Moment Client::server_time() const { return impl_->world_ ? impl_->world_->server_time() : Moment{}; }

double Client::time_scale() const { return impl_->world_ ? impl_->world_->time_scale() : 1; }

std::optional<Duration> Client::update_age(EntityId id) const {
  return impl_->interpolator().entities().is_live(id) ? impl_->world_->update_age(slot_of(id)) : std::nullopt;
}

std::span<const EntityId> Client::spawned() const {
  return impl_->spawn_lists_ ? impl_->spawn_lists_->spawned() : std::span<const EntityId>{};
}

std::span<const EntityId> Client::despawned() const {
  return impl_->spawn_lists_ ? impl_->spawn_lists_->despawned() : std::span<const EntityId>{};
}

std::span<const Correction> Client::corrections() const { return impl_->corrections_; }

RawRows<Event> Client::events(TypeKey key) const { return impl_->events_.reports(key); }

RawRows<ClientId> Client::messages(TypeKey key) const { return impl_->messages_.rows(key); }

bool Client::send(TypeKey key, const void* message) {
  if (state() != State::loading && state() != State::playing) return false;
  if (impl_->connection_->sender().low_priority_bytes() >= most_message_bytes) return false;
  std::array<std::uint8_t, max_message_size> buffer;
  const Item item = impl_->message_codec_.pack(key, message);
  impl_->clamped_values_.note(item.clamped);
  impl_->connection_->queue_low_priority(write_game_message(impl_->message_codec_, item, buffer));
  return true;
}

bool Client::send_bulk(std::uint32_t tag, Bytes bytes) {
  if ((state() != State::loading && state() != State::playing) || bytes.size() > max_bulk_size) return false;
  return impl_->connection_->bulk(BulkKind::game).send(tag, share_copy(bytes, impl_->memory()));
}

std::span<const BulkTransfer> Client::bulk_transfers() const { return impl_->bulk_transfers_; }

void Tampering::apply_to(Client& client) const { client.impl_->tampering_ = *this; }

void Tracer::trace(Client& client) { client.impl_->tracer_ = this; }

}  // namespace tb
