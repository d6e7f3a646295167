#include <fmt/format.h>

#include <filesystem>
#include <sstream>
#include <tickback/known_servers.hpp>
#include <tickback/state_folder.hpp>

#include "arena/measure/trial.hpp"
#include "cli/commands.hpp"
#include "cli/crowd.hpp"
#include "cli/interrupt.hpp"
#include "cli/shot_log.hpp"

namespace cli {
namespace {

using Reason = tb::Disconnect::Reason;

tb::Result<> add_identity(const BotOptions& options, tb::ClientConfig& config) {
  if (options.key.empty())
    return options.ticket.empty() ? tb::Result<>{}
                                  : tb::fail("--ticket: give the --key that it was issued for");
  if (options.count > 1) return tb::fail("--key: a key is one player, so --count must be 1");
  return tb::load_key(options.key).and_then([&](const tb::SecretKey& key) -> tb::Result<> {
    config.key = key;
    if (options.ticket.empty()) return {};
    return tb::load_ticket(options.ticket).map([&](std::vector<std::uint8_t>&& ticket) {
      config.credentials = std::move(ticket);
    });
  });
}

/// Whom the bots join: the server's addresses, and what the state folder says of it.
class Destination {
 public:
  [[nodiscard]] static tb::Result<Destination> find(const BotOptions& options) {
    Destination found;
    found.name_ = options.server;
    tb::Result<std::vector<tb::Address>> addresses = tb::resolve_all(options.server);
    if (!addresses) return tb::fail(addresses.error());
    found.addresses_ = std::move(*addresses);
    if (found.addresses_.front().port == 0) return tb::fail(options.server + ": no server listens on port 0");
    if (options.state_dir.empty()) return found;
    return found.read_folder(options.state_dir).map([&] { return std::move(found); });
  }

  [[nodiscard]] const std::vector<tb::Address>& addresses() const { return addresses_; }

  /// For `ClientConfig::trusts`. A key that the user has pinned takes the place of the remembered one.
  [[nodiscard]] bool trusts(const tb::PublicKey& key, bool is_pinned) {
    if (!known_) return true;
    if (!filters_.servers.accepts(key, tb::wall_now())) return false;
    const tb::Result<> checked = is_pinned ? known_->accept(name_, key) : known_->check(name_, key);
    if (checked) return true;
    refusal_ = checked.error();
    if (known_->key_of(name_)) {
      refusal_->message += ". If its operator confirms the new key, accept it with --server-key " + key.hex();
    }
    return false;
  }

  /// After the run. Fails if the server's key has changed.
  [[nodiscard]] tb::Result<> finish() {
    if (!known_) return {};
    known_->flush();
    if (const std::optional<tb::Error> failure = known_->take_save_failure())
      log(failure->message + "; the server's key is not remembered");
    return refusal_ ? tb::fail(*refusal_) : tb::Result<>{};
  }

 private:
  [[nodiscard]] tb::Result<> read_folder(const std::string& path) {
    // A slip in its name must not pass for an empty list.
    if (std::error_code ignored; !std::filesystem::is_directory(path, ignored))
      return tb::fail(path + ": there is no such state folder");
    tb::Result<tb::StateFolder> folder = tb::StateFolder::open(path);
    if (!folder) return tb::fail(folder.error());
    if (const tb::Result<bool> loaded = folder->refresh(filters_); !loaded) return tb::fail(loaded.error());
    // A client hears only its server, so the addresses are judged once, before anything is sent to them.
    std::erase_if(addresses_,
                  [&](const tb::Address& one) { return !filters_.servers.accepts(one, tb::wall_now()); });
    if (addresses_.empty()) {
      return tb::fail(fmt::format("{}: the list of servers in {} rejects it", name_, path),
                      tb::Error::Kind::system);
    }
    return tb::KnownServers::open(*folder).map([&](tb::KnownServers&& known) { known_ = std::move(known); });
  }

  std::string name_;
  std::vector<tb::Address> addresses_;
  tb::Filters filters_;
  std::optional<tb::KnownServers> known_;  ///< Empty without a state folder.
  std::optional<tb::Error> refusal_;
};

tb::Result<tb::ClientConfig> client_config(const BotOptions& options) {
  if (options.name.size() > sizeof(tb::PlayerName)) return tb::fail("--name: a name has at most 32 bytes");
  const tb::Result<std::string> password = options.password.read("TICKBACK_PASSWORD");
  if (!password) return tb::fail(password.error());
  tb::ClientConfig config{.password = *password};
  if (!options.server_key.empty()) {
    const tb::Result<tb::PublicKey> key = tb::PublicKey::parse(options.server_key);
    if (!key) return tb::fail("--server-key: " + key.error().message);
    config.server_key = *key;
  }
  return add_identity(options, config).map([&] { return config; });
}

tb::PlayerName name_of(const BotOptions& options, std::size_t bot) {
  if (options.name.empty()) return arena::bot_name(bot);
  return tb::PlayerName(bot == 0 ? options.name
                                 : fmt::format("{} {}", tb::Text<27>(options.name).view(), bot + 1));
}

void show_logon(const tb::Logon& logon) {
  log(fmt::format("server version {}, built {}", logon.version.view(), logon.built.view()));
  // Each line is marked, so that none can pass for this program's own.
  std::istringstream lines{std::string(logon.message.view())};
  for (std::string line; std::getline(lines, line);) log("motd: " + line);
}

void summarise(const std::vector<Crowd::Outcome>& outcomes, const ShotLog::Counts& shots, Summary& summary) {
  std::vector<tb::ClientStats> clients;
  tb::ClientStats total;
  tb::Duration connected{};
  tb::Duration added_delay{};
  std::uint64_t players = 0;
  std::uint64_t lost = 0;
  std::uint64_t relayed = 0;
  for (const auto& [played, time, disconnect, stats, is_relayed, delay] : outcomes) {
    clients.push_back(stats);
    players += played ? 1 : 0;
    lost += played && disconnect.reason != Reason::left ? 1 : 0;
    relayed += is_relayed ? 1 : 0;
    connected += time;
    total.commands_run += stats.commands_run;
    total.commands_starved += stats.commands_starved;
    total.link.round_trip += stats.link.round_trip;
    added_delay += delay;
    total.traffic.bytes_received += stats.traffic.bytes_received;
    total.traffic.bytes_sent += stats.traffic.bytes_sent;
    total.traffic.largest_sent =
        std::max({total.traffic.largest_sent, stats.traffic.largest_sent, stats.traffic.largest_received});
  }
  summary.add("players", players);
  summary.add("shots", shots.rays);
  summary.add("screen_hits", shots.hits);
  summary.add_clients(clients);
  summary.add("commands_run", total.commands_run);
  summary.add("commands_starved", total.commands_starved);
  summary.add("ping_ms", tb::to_seconds(total.link.round_trip) * 1e3 / static_cast<double>(outcomes.size()));
  summary.add("added_delay_ms", tb::to_seconds(added_delay) * 1e3 / static_cast<double>(outcomes.size()));
  summary.add_traffic(total.traffic.bytes_received, total.traffic.bytes_sent, total.traffic.largest_sent,
                      connected);
  summary.add("disconnects", lost);
  summary.add("relayed", relayed);
}

tb::Result<> first_failure(const std::vector<Crowd::Outcome>& outcomes, std::string_view server) {
  for (const auto& [played, time, why, stats, is_relayed, delay] : outcomes) {
    if (played && (why.reason == Reason::left || why.reason == Reason::shut_down)) continue;
    if (why.reason == Reason::left && interrupted()) continue;
    const std::string_view reason =
        why.reason == Reason::left ? "the run ended before the server had let it in" : to_string(why.reason);
    return tb::fail(
        fmt::format("{}: a bot {}: {}{}{}", server, played ? "was disconnected" : "could not join", reason,
                    why.detail.empty() ? "" : ": ", why.detail),
        tb::Error::Kind::system);
  }
  return {};
}

}  // namespace

tb::Result<> run_bot(const BotOptions& options, Summary& summary) {
  BotSettings settings;
  tb::Result<tb::ClientConfig> config =
      settings.apply(options.client).and_then([&] { return client_config(options); });
  if (!config) return tb::fail(config.error());
  tb::Result<Destination> server = Destination::find(options);
  if (!server) return tb::fail(server.error());
  config->trusts = [&](const tb::PublicKey& key) {
    return server->trusts(key, config->server_key.has_value());
  };
  tb::Result<ShotLog> shots = check_apart_from_state(options.run.shot_log, options.state_dir).and_then([&] {
    return ShotLog::create(options.run.shot_log);
  });
  if (!shots) return tb::fail(shots.error());

  tb::Result<std::vector<tb::Address>> master;
  if (!options.master.empty()) master = from_flag("--master", tb::resolve_all(options.master));
  if (!master) return tb::fail(master.error());

  Crowd crowd(server->addresses(), *master, *config, options.run.seed.value_or(1), shots->sink());
  for (int i = 0; i < options.count; ++i) {
    if (options.client.weapon.empty()) settings.weapon = arena::weapon_for(static_cast<std::size_t>(i));
    settings.name = name_of(options, static_cast<std::size_t>(i));
    if (tb::Result<> added = crowd.add(settings); !added) return added;
  }
  shots->never_wait([](const tb::Error& error) { log("the shot log has stopped: " + error.message); });
  catch_interrupts();
  const std::optional<double> duration = options.run.duration;
  crowd.run(settings.seat.fps, duration ? tb::monotonic_now() + tb::from_seconds(*duration) : tb::Time::max(),
            show_logon);

  const std::vector<Crowd::Outcome> outcomes = crowd.outcomes();
  summarise(outcomes, shots->counts(), summary);
  if (outcomes.front().disconnect.reason == Reason::shut_down) log(options.server + ": the server shut down");
  return shots->close().and_then([&] { return server->finish(); }).and_then([&] {
    return first_failure(outcomes, options.server);
  });
}

}  // namespace cli
