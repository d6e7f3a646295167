#include <algorithm>

#include "hosting/host/build_time.hpp"
#include "hosting/host/host_impl.hpp"

// What the host does a few times a second, and what it tells the world.

namespace tb {
namespace {

constexpr Duration task_period = 250ms;
constexpr int refusals_logged_per_period = 4;

bool is_remote(const ClientInfo& client) { return client.address.family != Address::Family::local; }

bool has_rules(const Filters& filters) {
  return !filters.clients.rules().empty() || !filters.servers.rules().empty();
}

LogRecord record_of(const ClientInfo& client, const char* message, bool with_key) {
  LogRecord record{message};
  if (client.id) record.fields.emplace_back("seat", std::to_string(client.id.seat));
  record.fields.emplace_back("name", client.name.view());
  record.fields.emplace_back("address", to_string(client.address));
  if (with_key) record.fields.emplace_back("key", client.key.hex());
  if (with_key && client.account) record.fields.emplace_back("account", client.account->view());
  if (client.ended) record.fields.emplace_back("reason", to_string(client.ended->reason));
  if (client.ended && !client.ended->detail.empty())
    record.fields.emplace_back("detail", client.ended->detail);
  return record;
}

}  // namespace

void Host::Impl::run_periodic_tasks(Time now) {
  next_tasks_at_ = now + task_period;
  refusals_to_log_ = refusals_logged_per_period;
  follow_wall_clock();
  follow_masters();
  // The bans of a long file should not have to wait for its end.
  if (access_control_.has_unsubmitted_edits()) access_control_.submit();
  // Every time, since a rule that accepts a player can expire.
  remove_rejected();

  const ServerFacts summary = facts_without_players();
  std::tuple listing{summary.clients == 0, summary.is_full(), summary.game_type};
  if (std::exchange(announced_, listing) != listing) match_->responder->announce();
  if (metrics_server_) measure(summary);
  if (agones_ || drain_until_) follow_players(now);
}

void Host::Impl::follow_filters() {
  const bool had_rules = has_rules(access_control_.filters());
  const std::optional<host::FilterStore::Update> update = access_control_.refresh();
  if (!update) return;
  if (!update->reloaded) {
    log({"kept the old filters", {{"error", update->reloaded.error().message}}, LogLevel::warning});
  } else if (*update->reloaded && had_rules && !has_rules(access_control_.filters())) {
    log({"the filters' file now has no rules, so nobody is kept out", {}, LogLevel::warning});
  } else if (*update->reloaded) {
    log({"read the filters again"});
  }
  remove_rejected();
}

void Host::Impl::follow_masters() {
  if (!master_lookup_) return;
  const std::vector<Address> fresh = master_lookup_->collect(sink());
  if (fresh.empty()) return;
  for (const Address& master : fresh) warn_if_unreachable(master);
  std::vector<Address> all = master_lookup_->addresses();
  all.insert(all.end(), config_.masters.begin(), config_.masters.end());
  match_->set_masters(all);
}

void Host::Impl::follow_players(Time now) {
  std::vector<PublicKey> players;
  for (const ClientId id : match_->server.clients()) {
    if (const ClientInfo client = match_->server.info(id); is_remote(client)) players.push_back(client.key);
  }
  if (drain_until_ && (players.empty() || now >= *drain_until_)) running = false;
  if (!agones_) return;
  agones_->set_players(now, players);
  if (agones_->has_been_empty_too_long(now, settings_) && std::exchange(running, false))
    log({"stopping, so that Agones can replace this empty server"});
}

void Host::Impl::follow_wall_clock() {
  const WallTime now = wall_now();
  match_->filtered_endpoint->set_wall_time(now);
  if (const std::optional<std::chrono::seconds> jump = wall_clock_.jump(monotonic_now(), now)) {
    log({"the wall clock has jumped, and timed rules and tickets now go by it",
         {{"by_s", std::to_string(jump->count())}, {"to", to_string(now)}},
         LogLevel::warning});
  }
}

void Host::Impl::remove_rejected() {
  if (!match_ || access_control_.filters().clients.rules().empty()) return;
  for (const ClientId id : match_->server.clients()) {
    const ClientInfo client = match_->server.info(id);
    if (const auto why = access_control_.rejection_reason(client.address, client.key))
      match_->server.kick(id, *why);
  }
}

void Host::Impl::measure(const ServerFacts& summary) {
  metrics_.version = summary.version;
  metrics_.hostname = summary.hostname;
  metrics_.map = summary.map;
  metrics_.seats = summary.max_clients;
  metrics_.draining = drain_until_.has_value();
  metrics_.server = match_->server.stats();
  metrics_.queries = match_->responder->stats();
  metrics_.dropped_filtered = match_->filtered_endpoint->dropped(FilterSide::clients) +
                              match_->filtered_endpoint->dropped(FilterSide::servers);
  if (match_->gateway) metrics_.webrtc = match_->gateway->stats();
  metrics_.relayed = match_->nat_server->relayed_count();
  metrics_.send_failures = match_->socket.stats().send_failures;
  metrics_.players = metrics_.bots = 0;
  for (const ClientId id : match_->server.clients()) {
    const ClientInfo client = match_->server.info(id);
    ++(is_remote(client) ? metrics_.players : metrics_.bots);
    if (!is_remote(client) || client.state != ClientInfo::State::playing) continue;
    metrics_.ping.add(to_seconds(client.link.round_trip));
    metrics_.loss_in.add(client.link.loss_in);
    metrics_.loss_out.add(client.link.loss_out);
  }
  metrics_server_->publish(metrics_);
}

ServerFacts Host::Impl::facts_without_players() const {
  ServerFacts facts{.hostname = settings_.hostname,
                    .version = config_.game.version,
                    .clients = static_cast<int>(match_->server.clients().size()),
                    .max_clients = match_->server.config().max_clients,
                    .restricted = settings_.registered_only || needs_password() || drain_until_.has_value()};
  for (const ClientId id : match_->server.clients()) facts.bots += match_->server.info(id).is_bot ? 1 : 0;
  if (config_.game.describe) config_.game.describe(facts);
  return facts;
}

ServerFacts Host::Impl::facts() const {
  ServerFacts facts = facts_without_players();
  facts.extra.emplace_back("built", host::build_time());
  facts.extra.emplace_back("tick_rate", std::to_string(match_->server.rate().hz));
  for (const ClientId id : match_->server.clients())
    facts.players.push_back(describe(match_->server.info(id)));
  return facts;
}

ServerFacts::Player Host::Impl::describe(const ClientInfo& client) const {
  const int ping_ms = static_cast<int>(client.link.round_trip / 1ms);
  ServerFacts::Player player{std::string(client.name.view()), 0,
                             is_remote(client) ? std::max(ping_ms, 1) : 0};
  if (config_.game.describe_player) config_.game.describe_player(client.id, player);
  return player;
}

Admission Host::Impl::admit(const Applicant& applicant) {
  if (drain_until_) return {"this server is about to stop"};
  host::AccessControl::Verdict verdict = access_control_.admit(applicant, settings_.registered_only);
  if (verdict.ignored_ticket && refusals_to_log_ > 0) {
    --refusals_to_log_;
    log({"ticket ignored",
         {{"address", to_string(applicant.address)},
          {"reason", std::string(to_string(*verdict.ignored_ticket))}},
         LogLevel::warning});
  }
  verdict.admission.is_bot =
      config_.game.local_clients_are_bots && applicant.address.family == Address::Family::local;
  return std::move(verdict.admission);
}

void Host::Impl::watch(const ClientInfo& client) {
  const auto tell = [&](const char* message, bool with_key) { log(record_of(client, message, with_key)); };
  const auto count = [&](const Disconnect& why) {
    // That count should tell an operator of people who were turned away.
    if (client.is_bot && why.reason == Disconnect::Reason::server_full) return;
    ++metrics_.endings.at(static_cast<std::size_t>(why.reason));
  };

  if (!client.id) {
    if (client.ended) count(*client.ended);
    if (refusals_to_log_-- > 0) tell("player refused", true);
    return;
  }
  Seat& seat = seats_[client.id.seat];
  if (client.state == ClientInfo::State::vacant || client.state == ClientInfo::State::zombie) {
    if (!seat.address) return;
    if (client.ended) count(*client.ended);
    tell("player left", !seat.has_joined);
    seat = {};
    return;
  }
  if (seat.address && *seat.address != client.address) tell("player moved", false);
  seat.address = client.address;
  if (client.state == ClientInfo::State::playing && !std::exchange(seat.has_joined, true))
    tell("player joined", true);
}

}  // namespace tb
