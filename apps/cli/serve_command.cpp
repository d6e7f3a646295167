#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "cli/arena_host.hpp"
#include "cli/commands.hpp"
#include "cli/console_input.hpp"
#include "cli/heap.hpp"
#include "cli/interrupt.hpp"
#include "cli/server_log.hpp"

namespace cli {
namespace {

using Given = std::vector<std::pair<std::string, std::string>>;

struct ServeOptions {
  MatchOptions match;
  RunOptions run;
  std::string config, state_dir, metrics_bind, record;
  std::string bind = "127.0.0.1", rcon_bind = "127.0.0.1", log_format = "text";
  std::uint16_t port = 27960;
  std::optional<std::uint16_t> rcon_port, metrics_port, agones_port;
  std::vector<std::string> masters;
  int bots = 0;
};

tb::Result<std::optional<std::uint16_t>> agones_port_of(const ServeOptions& options) {
  const char* variable = std::getenv("AGONES_SDK_HTTP_PORT");
  if (options.agones_port || variable == nullptr || *variable == 0) return options.agones_port;
  const std::string_view text = variable;
  std::uint16_t port = 0;
  if (std::from_chars(text.begin(), text.end(), port).ptr != text.end() || port == 0)
    return tb::fail("AGONES_SDK_HTTP_PORT must be from 1 to 65535, not " + tb::quote(text));
  return std::optional(port);
}

tb::Result<tb::HostConfig> host_config(const ServeOptions& options) {
  tb::HostConfig config{.address = {}, .state_folder = options.state_dir};
  const auto place = [](const char* flag, const std::string& host, std::optional<std::uint16_t> port,
                        auto& address) {
    if (!port) return tb::Result<>{};
    return from(flag, tb::resolve(host, *port).map([&](const tb::Address& found) { address = found; }));
  };
  const std::string& metrics_host = options.metrics_bind.empty() ? options.bind : options.metrics_bind;
  tb::Result<> found =
      place("--bind", options.bind, options.port, config.address)
          .and_then([&] { return place("--rcon-bind", options.rcon_bind, options.rcon_port, config.rcon); })
          .and_then(
              [&] { return place("--metrics-bind", metrics_host, options.metrics_port, config.metrics); })
          .and_then([&] { return agones_port_of(options); })
          .and_then([&](auto port) { return place("--agones-port", "127.0.0.1", port, config.agones); });
  for (const std::string& master : options.masters) {
    found = found.and_then([&] {
      return from("--master",
                  tb::resolve(master).map([&](const tb::Address& at) { config.masters.push_back(at); }));
    });
  }
  return found.map([&] { return config; });
}

/// Of a flag that is not short for a setting.
std::string_view effect_of(std::string_view flag, const ServeOptions& options) {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> effects{
      {"--config", "was run first, so other flags win over it"},
      {"--bind", "players connect to this address"},
      {"--port", "players connect to this UDP port"},
      {"--bots", "so many bots play in this process"},
      {"--state-dir", "keeps the server's key and filters"},
      {"--rcon-port", "the remote console uses this TCP port"},
      {"--rcon-bind",
       options.rcon_port ? "the remote console uses this address" : "none, without --rcon-port"},
      {"--metrics-port", "/metrics and /healthz use this TCP port"},
      {"--metrics-bind",
       options.metrics_port ? "/metrics uses this address" : "none, without --metrics-port"},
      {"--master", "gets heartbeats, and lists the server"},
      {"--agones-port", "the Agones sidecar is on this port"},
      {"--log-format", "the log is written so"},
      {"--map", "is the first map"},
      {"--level", "is the first level"},
      {"--duration", "the server stops after so many seconds"},
      {"--seed", "seeds bots and spawns"},
      {"--shot-log", "gets a line for each ray"},
      {"--record", "gets a demo of the match"},
      {"--json", "the summary is one JSON object"}};
  const auto found = std::ranges::find(effects, flag, [](const auto& entry) { return entry.first; });
  return found != effects.end() ? found->second : "";
}

/// A config file may create any setting, and `set port 27961` is an easy guess.
void warn_of_flags_set_as_settings(tb::Host& host, const ServeOptions& options) {
  for (const tb::Settings::Description& setting : host.console().settings().list()) {
    std::string flag = "--" + setting.name;
    std::ranges::replace(flag, '_', '-');
    if (effect_of(flag, options).empty()) continue;
    host.log({"this setting does nothing; use the flag",
              {{"name", setting.name}, {"flag", flag}},
              tb::LogLevel::warning});
  }
}

/// The environment, the config file and then the flags, so that each wins over those before it.
tb::Result<> configure(tb::Host& host, const ServeOptions& options, const Given& given) {
  tb::Settings& settings = host.console().settings();
  if (const char* password = std::getenv("TICKBACK_RCON_PASSWORD")) {
    if (tb::Result<> set = from("TICKBACK_RCON_PASSWORD", settings.set("rcon_password", password)); !set)
      return set;
    host.log({"environment", {{"name", "TICKBACK_RCON_PASSWORD"}, {"effect", "sets rcon_password"}}});
  }
  if (!options.config.empty()) {
    const tb::Console::Output output = host.console().exec(options.config);
    if (!output) return tb::fail(output.error());
    for (std::string_view rest = *output; !rest.empty();) {
      const std::string line(rest.substr(0, rest.find('\n')));
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
      host.log({"config: " + line});
    }
    warn_of_flags_set_as_settings(host, options);
  }
  for (const auto& [flag, value] : given) {
    if (const std::string_view effect = effect_of(flag, options); !effect.empty())
      host.log({"argument", {{"flag", flag}, {"value", value}, {"effect", std::string(effect)}}});
  }
  for (const auto& [flag, assignment] : options.match.settings) {
    if (tb::Result<> set = from(flag, settings.assign(assignment)); !set) return set;
    const tb::Settings::Description setting =
        settings.describe(assignment.substr(0, assignment.find('='))).value();
    const std::string value = settings.get(setting.name).value_or(setting.value);
    host.log({"argument", {{"flag", flag}, {"value", value}, {"effect", "sets " + setting.name}}});
  }
  return {};
}

void summarise(ArenaHost& arena, const ShotLog::Counts& shots, Summary& summary) {
  const tb::ServerStats stats = arena.host().server().stats();
  summary.add("players", stats.clients_joined);
  summary.add("shots", shots.rays);
  summary.add("server_hits", shots.hits);
  summary.add("shots_clamped", shots.clamped);
  summary.add("deaths", arena.deaths());
  summary.add_server(stats);
  if (stats.values_out_of_range == 0) return;
  arena.host().log(
      {"values did not fit their fields",
       {{"count", std::to_string(stats.values_out_of_range)}, {"last", std::string(stats.last_out_of_range)}},
       tb::LogLevel::warning});
}

void run_match(ArenaHost& arena, ServerLog& server_log, std::optional<double> duration, bool drains) {
  tb::Host& host = arena.host();
  // A failure is in the log already.
  const ConsoleInput input(host.console(), [&](const tb::Console::Output& output) {
    if (output) server_log.write_output(*output);
  });
  const tb::Time end = duration ? tb::monotonic_now() + tb::from_seconds(*duration) : tb::Time::max();
  while (host.running() && host.server().next_tick_at() <= end) {
    if (interrupted() && !(drains && terminated())) break;
    if (interrupted()) host.drain();
    arena.tick();
  }
  host.shut_down();
}

tb::Result<> serve(const ServeOptions& options, const Given& given, Summary& summary) {
  if (options.log_format != "text" && options.log_format != "json")
    return tb::fail("--log-format must be text or json, not " + tb::quote(options.log_format));
  tb::Result<tb::HostConfig> config = host_config(options);
  if (!config) return tb::fail(config.error());
  tb::Result<ShotLog> shots =
      check_apart(options.run.shot_log, {options.match.map, options.config}).and_then([&] {
        return ShotLog::create(options.run.shot_log);
      });
  if (!shots) return tb::fail(shots.error());

  give_back_large_blocks();
  ServerLog server_log(options.log_format == "json" ? ServerLog::Format::json : ServerLog::Format::text);
  config->log = [&](const tb::LogRecord& record) { server_log.write(record); };
  ArenaHost arena(options.bots);
  tb::Result<> started =
      arena.create(*config).and_then([&] { return configure(arena.host(), options, given); }).and_then([&] {
        catch_interrupts();
        return arena.start({options.match.map, options.match.level}, options.run.seed.value_or(1), *shots);
      });
  if (started && !options.record.empty())
    started = from("--record", arena.game().record(arena.host().server(), options.record));
  if (!started) return started;

  run_match(arena, server_log, options.run.duration, config->agones.has_value());
  summarise(arena, shots->counts(), summary);
  tb::Result<> recorded = arena.game().stop_recording();
  return shots->close().and_then([&] { return recorded; });
}

}  // namespace

void add_serve(const Command& program) {
  auto& options = program.keep<ServeOptions>();
  const Command command =
      program.add("serve", "Runs a dedicated server",
                  [&, &given = program.given()](Summary& summary) { return serve(options, given, summary); });
  command.text({"--config", "FILE", "Console commands to run first; flags win over them"}, options.config);
  command.text({"--bind", "ADDR", "0.0.0.0 or :: lets other machines in"}, options.bind);
  command.number({"--port", "N", "0 picks a free one"}, {0, 65535}, options.port);
  options.match.add_setting_flag(command, {"--max-players", "N", "By default 64"}, "max_players");
  command.number({"--bots", "N", "Players in the server's own process"}, {0, 2048}, options.bots);
  command.text({"--state-dir", "DIR", "Keeps the server's key and its bans"}, options.state_dir);
  command.number({"--rcon-port", "N", "For the remote console, which also needs rcon_password"}, {0, 65535},
                 options.rcon_port);
  command.text({"--rcon-bind", "ADDR", "RCON is clear text, so --bind does not move it"}, options.rcon_bind);
  command.number({"--metrics-port", "N", "For /metrics and /healthz"}, {0, 65535}, options.metrics_port);
  command.text({"--metrics-bind", "ADDR", "By default as --bind"}, options.metrics_bind);
  command.texts({"--master", "HOST:PORT", "Lists the server there; may be repeated"},
                [&](const std::string& master) { options.masters.push_back(master); });
  command.number(
      {"--agones-port", "N", "Of an Agones sidecar; by default AGONES_SDK_HTTP_PORT, if that is set"},
      {1, 65535}, options.agones_port);
  command.text({"--log-format", "text|json", "Of the lines on standard error"}, options.log_format);
  command.text({"--record", "FILE", "Writes a demo, which must not exist yet"}, options.record);
  options.match.add_flags(command);
  options.run.add_flags(command, "until interrupted");
  command.json_flag();
  command.footer("Standard input is a console: type help. TICKBACK_RCON_PASSWORD sets rcon_password.");

  static_cast<void>(
      program.add("settings", "Lists what --set takes, with the defaults", [](Summary& /*summary*/) {
        std::fputs(settings_help().c_str(), stdout);
        return tb::Result<>{};
      }));
}

}  // namespace cli
