#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <sstream>

#include "cli/arena_host.hpp"
#include "cli/commands.hpp"
#include "cli/console_input.hpp"
#include "cli/heap.hpp"
#include "cli/interrupt.hpp"
#include "cli/server_log.hpp"
#include "cli/server_state.hpp"
#include "cli/web_page.hpp"

namespace cli {
namespace {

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
  tb::HostConfig config{.address = {}, .master_names = options.masters};
  const auto place = [](const char* flag, const std::string& host, std::optional<std::uint16_t> port,
                        auto& address) {
    if (!port) return tb::Result<>{};
    return from(flag, tb::resolve(host, *port).map([&](const tb::Address& found) { address = found; }));
  };
  tb::Result<> found =
      place("--bind", options.bind, options.port, config.address)
          .and_then([&] { return place("--rcon-bind", options.rcon_bind, options.rcon_port, config.rcon); })
          .and_then([&] {
            return place("--metrics-bind", options.metrics_bind, options.metrics_port, config.metrics);
          })
          .and_then([&] { return agones_port_of(options); })
          .and_then([&](auto port) { return place("--agones-port", "127.0.0.1", port, config.agones); })
          .and_then([&] { return web_config(options); })
          .map([&](std::optional<tb::WebConfig>&& web) { config.web = std::move(web); });
  return found.map([&] { return config; });
}

/// Of a flag that is not short for a setting.
std::string_view effect_of(std::string_view flag, const ServeOptions& options) {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> effects{
      {"--config", "was run first, so other flags win over it"},
      {"--bind", "players connect to this address"},
      {"--port", "players connect to this UDP port"},
      {"--bots", "so many bots play in this process"},
      {"--state-dir",
       options.state.none ? "none, with --no-state-dir" : "keeps the server's key and filters"},
      {"--create-state-dir",
       options.state.none ? "none, with --no-state-dir" : "the state folder and its key are made if missing"},
      {"--no-state-dir", "the key and the filters are not kept"},
      {"--rcon-port", "the remote console uses this TCP port"},
      {"--rcon-bind",
       options.rcon_port ? "the remote console uses this address" : "none, without --rcon-port"},
      {"--metrics-port", "/metrics and /healthz use this TCP port"},
      {"--metrics-bind",
       options.metrics_port ? "/metrics uses this address" : "none, without --metrics-port"},
      {"--web-port", "the page for browsers uses this TCP port"},
      {"--web-bind", options.web_port ? "the page uses this address" : "none, without --web-port"},
      {"--web-host", options.web_port ? "browsers send their packets there" : "none, without --web-port"},
      {"--web-root", options.web_port ? "holds the page's files" : "none, without --web-port"},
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

/// Empty unless the name is a flag's, or is another engine's for one.
std::string flag_for_setting(const std::string& name, const ServeOptions& options) {
  if (name == "net_port" || name == "sv_port" || name == "hostport") return "--port";
  if (name == "net_ip" || name == "ip") return "--bind";
  std::string flag = "--" + name;
  std::ranges::replace(flag, '_', '-');
  return effect_of(flag, options).empty() ? "" : flag;
}

/// `set port 27961` is an easy guess, so the console's warning of unknown names also names such flags.
tb::LogRecord with_flags_for_settings(tb::LogRecord record, const ServeOptions& options) {
  if (!record.message.starts_with("these unknown settings")) return record;
  std::string flags;
  std::istringstream names(record.fields.at(1).second);
  for (std::string name; names >> name;) {
    const std::string flag = flag_for_setting(name, options);
    if (!flag.empty() && flags.find(flag) == std::string::npos) flags += ' ' + flag;
  }
  if (!flags.empty()) record.fields.emplace_back("use_flags", flags.substr(1));
  return record;
}

/// Only the first lines, since a long list of bans would crowd out the rest of the log.
void log_config_output(tb::Host& host, std::string_view rest) {
  for (int lines_left = 1000; !rest.empty() && lines_left > 0; --lines_left) {
    const std::string line(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    host.log({"config: " + line});
  }
  if (!rest.empty()) host.log({"config: and more, which is not shown"});
}

/// The environment, the config file and then the flags, so that each wins over those before it.
tb::Result<> configure(tb::Host& host, const ServeOptions& options, const GivenFlags& given) {
  tb::Settings& settings = host.console().settings();
  if (const char* password = std::getenv("TICKBACK_RCON_PASSWORD")) {
    if (tb::Result<> set = from("TICKBACK_RCON_PASSWORD", settings.set("rcon_password", password)); !set)
      return set;
    host.log({"environment", {{"name", "TICKBACK_RCON_PASSWORD"}, {"effect", "sets rcon_password"}}});
  }
  if (!options.config.empty()) {
    const tb::Console::Output output = host.console().exec(options.config);
    if (!output) return tb::fail(output.error());
    log_config_output(host, *output);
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

void run_match(ArenaHost& arena, ServerLog& server_log, std::optional<double> duration) {
  tb::Host& host = arena.host();
  // A failure is in the log already.
  const ConsoleInput input(host.console(), [&](const tb::Console::Output& output) {
    if (output) server_log.write_output(*output);
  });
  const tb::Time end = duration ? tb::monotonic_now() + tb::from_seconds(*duration) : tb::Time::max();
  while (host.running() && host.server().next_tick_at() <= end) {
    if (interrupted() && !terminated_once()) break;
    if (terminated_once()) host.drain();
    arena.tick();
  }
  host.shut_down();
}

tb::Result<> check_outputs(const ServeOptions& options, const std::string& state_folder) {
  return check_apart(options.run.shot_log, {options.match.map, options.config, options.record})
      .and_then([&] { return check_apart_from_state(options.run.shot_log, state_folder); })
      .and_then([&] { return check_apart_from_state(options.record, state_folder); });
}

}  // namespace

tb::Result<> run_serve(const ServeOptions& options, const GivenFlags& given, Summary& summary) {
  if (options.log_format != "text" && options.log_format != "json")
    return tb::fail("--log-format must be text or json, not " + tb::quote(options.log_format));
  tb::Result<tb::HostConfig> config = host_config(options);
  if (!config) return tb::fail(config.error());

  give_back_large_blocks();
  ServerLog server_log(options.log_format == "json" ? ServerLog::Format::json : ServerLog::Format::text);
  config->log = [&](const tb::LogRecord& record) {
    server_log.write(with_flags_for_settings(record, options));
  };
  const tb::Result<std::string> state_folder =
      choose_state_folder(options.state, config->address, config->log);
  if (!state_folder) return tb::fail(state_folder.error());
  config->state_folder = *state_folder;
  tb::Result<ShotLog> shots =
      check_outputs(options, *state_folder).and_then([&] { return ShotLog::create(options.run.shot_log); });
  if (!shots) return tb::fail(shots.error());

  ArenaHost arena(options.bots);
  tb::Result<> started =
      arena.create(*config).and_then([&] { return configure(arena.host(), options, given); }).and_then([&] {
        catch_interrupts(2);  // The first may only start a drain.
        return arena.start({options.match.map, options.match.level}, options.run.seed.value_or(1), *shots);
      });
  if (started && !options.record.empty())
    started = from("--record", arena.game().record(arena.host().server(), options.record));
  if (!started) return started;

  shots->never_wait([&](const tb::Error& error) {
    arena.host().log({"the shot log has stopped", {{"error", error.message}}, tb::LogLevel::warning});
  });
  run_match(arena, server_log, options.run.duration);
  summarise(arena, shots->counts(), summary);
  tb::Result<> recorded = arena.game().stop_recording();
  return shots->close().and_then([&] { return recorded; }).and_then([&] {
    return arena.host().rules_saved();
  });
}

}  // namespace cli
