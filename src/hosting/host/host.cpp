#include <cassert>
#include <tickback/version.hpp>

#include "hosting/access/text.hpp"
#include "hosting/console/text.hpp"
#include "hosting/host/build_time.hpp"
#include "hosting/host/host_impl.hpp"
#include "hosting/host/web_server.hpp"
#include "net/channel/wire.hpp"

namespace tb {
namespace {

/// A long queue, or a long file, is spread over ticks.
constexpr std::size_t commands_per_tick = 16;

/// Leaves in `master_names` only those that need looking up, and moves the rest to `masters`.
Result<> sort_out_masters(HostConfig& config) {
  if (config.masters.size() + config.master_names.size() > query::max_masters)
    return fail("masters: at most 16 are allowed");
  for (const std::string& name : std::exchange(config.master_names, {})) {
    const Result<std::optional<Address>> parsed = host::parse_master(name);
    if (!parsed) return fail("masters: " + parsed.error().message);
    if (const std::optional<Address>& address = *parsed) {
      config.masters.push_back(*address);
    } else {
      config.master_names.push_back(name);
    }
  }
  return query::check_masters(config.masters);
}

}  // namespace

void Host::Impl::Match::receive(Time now) { socket.receive(now, *nat_server); }

std::span<const Datagram> Host::Impl::Match::send(Time now) {
  if (gateway) gateway->update(now);
  responder->update(now);
  nat_server->update(now);
  const std::span<const Datagram> sent = nat_server->drain();
  socket.send(sent);
  return sent;
}

void Host::Impl::Match::set_masters(const std::vector<Address>& masters) const {
  responder->set_masters(masters);
  filtered_endpoint->set_masters(masters);
}

Host::Impl::Impl(HostSettings& settings, HostConfig config, host::AccessControl access_control)
    : console(sink()),
      settings_(settings),
      config_(std::move(config)),
      access_control_(std::move(access_control)) {
  if (config_.game.version.empty()) config_.game.version = "tickback " + std::string(version());
  settings_.add_to(console.settings());
  console.settings().traits("ticket_issuers").changed = [this] {
    return access_control_.trust(settings_.ticket_issuers);
  };
  add_commands();
  add_filter_commands();
}

Host::Impl::~Impl() {
  agones_.reset();
  // Outside the lock, since its thread may be waiting for that.
  std::unique_lock lock(log_mutex_);
  const std::unique_ptr<host::RconServer> rcon = std::move(rcon_);
  lock.unlock();
}

LogSink Host::Impl::sink() {
  return [this](const LogRecord& record) { log(record); };
}

void Host::Impl::log(const LogRecord& record) {
  const std::lock_guard lock(log_mutex_);
  if (config_.log) config_.log(record);
  if (rcon_) rcon_->publish(record);
}

Host::Impl::Match& Host::Impl::match() const {
  assert(match_ && "call Host::start first");
  return *match_;
}

ServerConfig Host::Impl::server_config() {
  const ServerConfig wanted = settings_.server_config();
  // From the running one, to keep what cannot change and whatever the game has set.
  ServerConfig config = match_ ? match_->server.config() : wanted;
  config.rewind = wanted.rewind;
  config.max_rewind = wanted.max_rewind;
  config.timeout = wanted.timeout;
  config.bytes_per_second = wanted.bytes_per_second;
  config.allow_switches = wanted.allow_switches;
  config.logon = {Text<512>(settings_.motd), Text<64>(config_.game.version), Text<32>(host::build_time())};
  return config;
}

Result<> Host::Impl::start(Game& game, Bytes level) {
  assert(!match_ && "a host starts once");
  Result<> opened = access_control_.trust(settings_.ticket_issuers)
                        .and_then([&] { return open_match(game, level); })
                        .and_then([&] { return open_metrics_server(); })
                        .and_then([&] { return open_web_server(); })
                        .and_then([&] { return open_rcon(); });
  if (!opened) return opened;
  follow_settings();
  if (config_.agones)
    agones_ = std::make_unique<host::Agones>(*config_.agones, match_->server.public_key(), watchdog_, sink());
  if (!config_.master_names.empty())
    master_lookup_ = std::make_unique<host::MasterLookup>(host::MasterLookup::Config{config_.master_names});

  if (settings_.registered_only && settings_.ticket_issuers.empty())
    log({"nobody can join: registered_only is on, and ticket_issuers is empty", {}, LogLevel::warning});
  if (needs_password()) log({"players need the password to join"});
  for (const Address& master : config_.masters) warn_if_unreachable(master);
  if (const auto warning = match_->socket.buffer_warning(); warning && !is_loopback(config_.address))
    log({*warning, {}, LogLevel::warning});
  log({"server key " + match_->server.public_key().hex()});
  log({"listening on " + to_string(match_->socket.address())});
  return {};
}

Result<> Host::Impl::open_match(Game& game, Bytes level) {
  Result<UdpSocket> socket = UdpSocket::bind(config_.address);
  if (!socket) return fail(socket.error());
  const Result<std::optional<SecretKey>> key = access_control_.server_key(sink());
  if (!key) return fail(key.error());

  ServerConfig config = server_config();
  config.key = *key;
  config.tasks = thread_pool_.emplace(settings_.threads).tasks();
  config.watch = [this](const ClientInfo& client) { watch(client); };
  config.admit = [this](const Applicant& applicant) {
    Admission admission = admit(applicant);
    if (!admission.refusal) admission.refusal = password_refusal(applicant);
    return admission;
  };
  seats_.resize(static_cast<std::size_t>(std::max(config.max_clients, 0)));
  started_at_ = monotonic_now();
  Result<Server> server = Server::create(game, config, started_at_, level);
  if (!server) return fail(server.error());

  auto match = std::make_unique<Match>(std::move(*socket), std::move(*server));
  Endpoint* front = &match->server;
  if (config_.web) {
    Result<std::unique_ptr<WebRtcGateway>> gateway = config_.web->create_gateway(*front, config.max_clients);
    if (!gateway) return fail(gateway.error());
    match->gateway = std::move(*gateway);
    front = match->gateway.get();
  }
  const auto token = random_id<std::uint64_t>(system_entropy);
  Result<query::Responder> responder = query::Responder::create(
      *front, {.game = config_.game.id, .facts = [this] { return facts(); }, .introduction_token = token});
  if (!responder) return fail(responder.error());
  match->responder = std::make_unique<query::Responder>(std::move(*responder));
  match->filtered_endpoint = std::make_unique<access::FilteredEndpoint>(
      *match->responder, access_control_.filters(), FilterSide::clients);
  match->nat_server = std::make_unique<query::NatServer>(
      *match->filtered_endpoint, token,
      std::bind_front(&access::FilteredEndpoint::accepts_master, match->filtered_endpoint.get()));
  match->set_masters(config_.masters);
  access_control_.start();
  match_ = std::move(match);
  return {};
}

bool Host::Impl::needs_password() const { return !tb::console::is_blank_password(settings_.password); }

std::optional<std::string> Host::Impl::password_refusal(const Applicant& applicant) {
  if (!needs_password() || applicant.address.family == Address::Family::local) return std::nullopt;
  // This is no guess, so it does not count against the address.
  if (applicant.password.empty()) return "this server needs a password";
  password_checker_.set_password(settings_.password);
  using Verdict = host::PasswordChecker::Verdict;
  const Verdict verdict = password_checker_.check(monotonic_now(), applicant.address, applicant.password);
  if (verdict == Verdict::right) return std::nullopt;
  return verdict == Verdict::wrong ? "wrong password" : "too many wrong passwords; try again in five seconds";
}

Result<> Host::Impl::open_metrics_server() {
  if (config_.metrics) metrics_server_ = std::make_unique<host::MetricsServer>(watchdog_);
  watchdog_.note_tick(monotonic_now());
  follow_filters();
  run_periodic_tasks(started_at_);
  if (!config_.metrics) return {};
  return metrics_server_->listen(*config_.metrics).map([this](const Address& address) {
    log({"serving /metrics and /healthz", {{"address", to_string(address)}}});
    if (!is_loopback(address))
      log({"/metrics is open beyond this machine, and has no password", {}, LogLevel::warning});
  });
}

Result<> Host::Impl::open_web_server() {
  if (!config_.web) return {};
  const WebConfig& web = *config_.web;
  const Address& own = match_->socket.address();
  const std::string host =
      web.public_host.empty() && own.host != Address{}.host ? access::host_text(own) : web.public_host;
  return match_->gateway->describe(host, own.port, match_->server.public_key())
      .and_then([&](const std::string& description) {
        return host::serve_web(web.address, web.folder, description);
      })
      .map([this](std::unique_ptr<host::HttpServer>&& server) {
        web_server = std::move(server);
        log({"serving the page", {{"url", "http://" + to_string(web_server->address()) + '/'}}});
      });
}

Result<> Host::Impl::open_rcon() {
  if (!config_.rcon) return {};
  if (rcon_) rcon_->set_password(settings_.rcon_password);
  if (settings_.rcon_password.empty()) log({"RCON is off until rcon_password is set", {}, LogLevel::warning});
  if (rcon_ || settings_.rcon_password.empty()) return {};

  Result<host::RconServer> rcon =
      host::RconServer::listen(*config_.rcon, console, settings_.rcon_password, sink());
  if (!rcon) return fail(rcon.error());
  log({"serving RCON", {{"address", to_string(rcon->address())}}});
  if (!is_loopback(rcon->address()))
    log({"RCON is open beyond this machine, and sends its password in clear text", {}, LogLevel::warning});
  const std::lock_guard lock(log_mutex_);
  rcon_ = std::make_unique<host::RconServer>(std::move(*rcon));
  return {};
}

void Host::Impl::follow_settings() {
  Settings& table = console.settings();
  for (const char* name : {"max_players", "tick_rate", "snapshot_rate", "threads"})
    table.traits(name).effect = Settings::Effect::restart;
  for (const char* name :
       {"motd", "rewind", "max_rewind_ms", "timeout_s", "bytes_per_second", "allow_switches"})
    table.traits(name).changed = [this] { return match_->server.reconfigure(server_config()); };
  table.traits("rcon_password").changed = [this] { return open_rcon(); };
}

void Host::Impl::warn_if_unreachable(const Address& master) {
  const Address& own = config_.address;
  const bool has_both_families = own.family == Address::Family::ipv6 && own.host == Address{}.host;
  if (has_both_families || (master.family == own.family && (is_loopback(master) || !is_loopback(own))))
    return;
  log({"this master cannot be reached from the server's address, and will not list it",
       {{"master", to_string(master)}, {"address", to_string(match_->socket.address())}},
       LogLevel::warning});
}

Host::Turn Host::Impl::tick() {
  Match& match = this->match();
  // What is not the tick's own work goes in the spare time after the last one.
  console.run_queued(commands_per_tick);
  follow_filters();
  const Time due = match.server.next_tick_at();
  if (due >= next_tasks_at_) run_periodic_tasks(due);

  sleep_until(due);
  const Time now = monotonic_now();
  match.receive(now);
  match.server.update(now);
  const std::span<const Datagram> sent = match.send(now);

  watchdog_.note_tick(now);
  if (metrics_server_) metrics_.tick_time.add(to_seconds(monotonic_now() - now));
  return {now, sent};
}

void Host::Impl::drain() {
  if (drain_until_) return;
  drain_until_ = monotonic_now() + std::chrono::seconds(settings_.drain_s);
  next_tasks_at_ = Time::min();  // An empty server stops at the next tick.
  log({"draining", {{"drain_s", std::to_string(settings_.drain_s)}}});
  if (config_.game.say)
    config_.game.say("This server stops within " + std::to_string(settings_.drain_s) + " seconds.");
}

void Host::Impl::shut_down() {
  running = false;
  match().server.shut_down();
  match_->socket.send(match_->nat_server->drain());
  rules_saved = access_control_.finish();
  if (!rules_saved) log({rules_saved.error().message, {}, LogLevel::warning});
  agones_.reset();
  log({"stopped"});
}

Result<Host> Host::create(HostSettings& settings, HostConfig config) {
  if (const Result<> sorted = sort_out_masters(config); !sorted) return fail(sorted.error());
  return host::AccessControl::open(config.state_folder).map([&](host::AccessControl&& access_control) {
    return Host(std::make_unique<Impl>(settings, std::move(config), std::move(access_control)));
  });
}

Host::Host(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Host::Host(Host&& other) noexcept = default;
Host& Host::operator=(Host&& other) noexcept = default;
Host::~Host() = default;

Console& Host::console() { return impl_->console; }
void Host::log(const LogRecord& record) { impl_->log(record); }
Result<> Host::start(Game& game, Bytes level) { return impl_->start(game, level); }
Host::Turn Host::tick() { return impl_->tick(); }
bool Host::running() const { return impl_->running; }
void Host::drain() { impl_->drain(); }
void Host::shut_down() { impl_->shut_down(); }
Result<> Host::rules_saved() const { return impl_->rules_saved; }
Server& Host::server() { return impl_->match().server; }
const Address& Host::address() const { return impl_->match().socket.address(); }

std::optional<Address> Host::web_address() const {
  return impl_->web_server ? std::optional(impl_->web_server->address()) : std::nullopt;
}

}  // namespace tb
