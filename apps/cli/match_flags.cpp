#include <cstdio>
#include <memory>

#include "cli/flags.hpp"

namespace cli {
namespace {

/// Adds a flag that is short for `--set SETTING=VALUE`.
CLI::Option* add_setting_flag(CLI::App& command, const std::string& flag, const std::string& setting,
                              MatchOptions& match, const std::string& help) {
  const auto take = [&match, flag, setting](const std::string& value) {
    match.settings.emplace_back(flag, setting + "=" + value);
  };
  return command.add_option_function<std::string>(flag, take, help);
}

void add_level_flag(CLI::App& command, MatchOptions& match) {
  command.add_option("--level", match.level, "In a WAD; by default its first")->type_name("NAME");
}

void add_world_flags(CLI::App& command, MatchOptions& match) {
  command.add_option("--map", match.map, "A .map, a WAD or a glTF; by default the built-in arena")
      ->type_name("FILE");
  add_level_flag(command, match);
  add_setting_flag(command, "--movement", "movement", match, "How players move")
      ->type_name("quake|doom|blitz");
}

/// Call it after every `add_setting_flag`: flags are applied in the order added, and `--set` must win.
void add_set_flag(CLI::App& command, MatchOptions& match) {
  const auto take = [&match](const std::vector<std::string>& assignments) {
    for (const std::string& assignment : assignments) match.settings.emplace_back("--set", assignment);
  };
  // The message does not repeat the text, which may be a password.
  const auto check = [](const std::string& text) -> std::string {
    return text.find('=') == std::string::npos ? "expected NAME=VALUE, as one word" : "";
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--set", take, "Any of `tickback settings`; may be repeated, and wins over other flags")
      ->type_name("NAME=VALUE")
      ->take_all()
      ->allow_extra_args(false)
      ->check(check);
}

void add_match_flags(CLI::App& command, MatchOptions& match) {
  add_world_flags(command, match);
  add_setting_flag(command, "--rules", "rules", match, "In practice, shots neither hurt nor push")
      ->type_name("deathmatch|practice");
  add_setting_flag(command, "--tick-rate", "tick_rate", match, "From 20 to 256; by default 128")
      ->type_name("HZ");
  add_setting_flag(command, "--snapshot-rate", "snapshot_rate", match,
                   "From 10 to the tick rate, the default")
      ->type_name("HZ");
  add_setting_flag(command, "--rewind", "rewind", match, "What shots are tested against")
      ->type_name("exact|classic|off");
  add_set_flag(command, match);
}

void add_run_flags(CLI::App& command, RunOptions& run, const std::string& default_duration) {
  command.add_option("--duration", run.duration, "How long to run; by default " + default_duration)
      ->type_name("SECONDS")
      ->transform(in_range(0.001, 1e7));
  command.add_option("--seed", run.seed, "Seeds bots, spawns and links; never a real connection's keys")
      ->type_name("N")
      ->transform(in_range(0, 1.8e19));
  command.add_option("--shot-log", run.shot_log, "Writes each ray as a line of JSON")->type_name("FILE");
}

void add_client_flags(CLI::App& command, ClientOptions& client) {
  command.add_option("--weapon", client.weapon, "By default the bots take the first four in turn")
      ->type_name("rail|machinegun|shotgun|lightning|rocket|grenade|laser");
  command.add_option("--remote", client.remote, "How other players are drawn")
      ->type_name("interpolate|dead-reckon");
  command.add_option("--fps", client.fps, "Frames a second; by default 144")
      ->type_name("N")
      ->transform(in_range(1, 1000));
  command.add_option("--ping", client.ping, "The simulated round trip")
      ->type_name("MS")
      ->transform(in_range(0, 10'000));
  command.add_option("--jitter", client.jitter, "Plus or minus, each way")
      ->type_name("MS")
      ->transform(in_range(0, 5000));
  command.add_option("--loss", client.loss, "Each way")->type_name("PERCENT")->transform(in_range(0, 100));
}

GivenFlags flags_given_to(const CLI::App& command) {
  GivenFlags given;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& value : option->reduced_results()) given.emplace_back(option->get_name(), value);
  }
  return given;
}

void add_serve(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<ServeOptions>();
  CLI::App& command = *program.add_subcommand("serve", "Runs a dedicated server");
  command.callback([options, &command, &outcome] {
    outcome.result = run_serve(*options, flags_given_to(command), outcome.summary);
  });
  command.add_option("--config", options->config, "Console commands to run first; flags win over them")
      ->type_name("FILE");
  command.add_option("--bind", options->bind, "0.0.0.0 or :: lets other machines in")->type_name("ADDR");
  command.add_option("--port", options->port, "0 picks a free one")
      ->type_name("N")
      ->transform(in_range(0, 65535));
  add_setting_flag(command, "--max-players", "max_players", options->match, "By default 64")->type_name("N");
  command.add_option("--bots", options->bots, "Players in the server's own process")
      ->type_name("N")
      ->transform(in_range(0, 2048));
  command
      .add_option("--state-dir", options->state.folder,
                  "Keeps the key and the bans. Beyond loopback, by default ~/.local/state/tickback/PORT")
      ->type_name("DIR");
  command.add_flag("--create-state-dir", options->state.create,
                   "Makes the --state-dir if it is missing, and replaces a lost key");
  command.add_flag("--no-state-dir", options->state.none, "Keeps nothing, whatever --state-dir says");
  command
      .add_option("--rcon-port", options->rcon_port, "For the remote console, which also needs rcon_password")
      ->type_name("N")
      ->transform(in_range(0, 65535));
  command.add_option("--rcon-bind", options->rcon_bind, "RCON is clear text, so --bind does not move it")
      ->type_name("ADDR");
  command.add_option("--metrics-port", options->metrics_port, "For /metrics and /healthz")
      ->type_name("N")
      ->transform(in_range(0, 65535));
  command
      .add_option("--metrics-bind", options->metrics_bind,
                  "/metrics has no password, so --bind does not move it")
      ->type_name("ADDR");
  command.add_option("--web-port", options->web_port, "Serves a page from which browsers join")
      ->type_name("N")
      ->transform(in_range(0, 65535));
  command.add_option("--web-bind", options->web_bind, "The page's address; by default that of --bind")
      ->type_name("ADDR");
  command
      .add_option("--web-host", options->web_host,
                  "Where browsers send their packets; by default where the page came from")
      ->type_name("ADDR");
  command
      .add_option("--web-root", options->web_root,
                  "The page's files; by default the arena's, beside the program")
      ->type_name("DIR");
  command
      .add_option("--master", options->masters,
                  "Lists the server there, which lets it be behind NAT; may be repeated")
      ->type_name("HOST:PORT")
      ->take_all()
      ->allow_extra_args(false)
      ->default_str("");
  command
      .add_option("--agones-port", options->agones_port,
                  "Of an Agones sidecar; by default AGONES_SDK_HTTP_PORT, if that is set")
      ->type_name("N")
      ->transform(in_range(1, 65535));
  command.add_option("--log-format", options->log_format, "Of the lines on standard error")
      ->type_name("text|json");
  command.add_option("--record", options->record, "Writes a demo, which must not exist yet")
      ->type_name("FILE");
  add_match_flags(command, options->match);
  add_run_flags(command, options->run, "until interrupted");
  add_json_flag(command, outcome);
  command.footer("Standard input is a console: type help. TICKBACK_RCON_PASSWORD sets rcon_password.");
}

void add_settings(CLI::App& program, Outcome& outcome) {
  program.add_subcommand("settings", "Lists what --set takes, with the defaults")->callback([&outcome] {
    std::fputs(settings_help().c_str(), stdout);
    outcome.result.emplace();
  });
}

void add_bot(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<BotOptions>();
  CLI::App& command = *program.add_subcommand("bot", "Joins a server with headless players");
  command.callback([options, &outcome] { outcome.result = run_bot(*options, outcome.summary); });
  command.add_option("server", options->server, "Such as 127.0.0.1:27960 or [::1]:27960")
      ->type_name("HOST:PORT")
      ->required();
  command.add_option("--count", options->count, "Bots, each with a socket of its own")
      ->type_name("N")
      ->transform(in_range(1, 2048));
  command
      .add_option("--server-key", options->server_key,
                  "Refuses a server with any other key; replaces a remembered one")
      ->type_name("HEX");
  command.add_option("--master", options->master, "One that lists the server, to reach it behind NAT")
      ->type_name("HOST:PORT");
  command.add_option("--name", options->name, "Bots after the first add a number to it")->type_name("NAME");
  command.add_option("--key", options->key, "A player's key from `tickback keygen`; by default a new one")
      ->type_name("FILE");
  command.add_option("--ticket", options->ticket, "From `tickback ticket`, for that key")->type_name("FILE");
  add_password_flags(command, options->password, "TICKBACK_PASSWORD");
  command
      .add_option("--state-dir", options->state_dir,
                  "Remembers each server's key, and obeys its list of servers")
      ->type_name("DIR");
  add_client_flags(command, options->client);
  add_run_flags(command, options->run, "until interrupted");
  add_json_flag(command, outcome);
}

void add_lab(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<LabOptions>();
  CLI::App& command = *program.add_subcommand("lab", "Plays a whole match in virtual time");
  command.callback([options, &outcome] { outcome.result = run_lab(*options, outcome.summary); });
  command.add_option("scenario", options->scenario, "Flags override it")->type_name("FILE.toml");
  command.add_option("--players", options->players, "By default the scenario's, or 8")
      ->type_name("N")
      ->transform(in_range(1, 2048));
  command.add_option("--motion", options->motion, "Targets follow these paths in open space")
      ->type_name("FILE.csv");
  command.add_option("--html", options->html, "Writes a report, playing each kind of rewinding")
      ->type_name("FILE");
  command.add_option("--record", options->record, "Writes a demo, which must not exist yet")
      ->type_name("FILE");
  command.add_flag("--check-steps", options->check_steps,
                   "Runs each step again, and names what is not repeatable");
  add_client_flags(command, options->client);
  add_match_flags(command, options->match);
  add_run_flags(command, options->run, "30");
  add_json_flag(command, outcome);
}

void add_move(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<MoveOptions>();
  CLI::App& command = *program.add_subcommand("move", "Turns CSV commands on standard input into CSV states");
  command.callback([options, &outcome] { outcome.result = run_move(*options); });
  command.add_option("--start", options->start, "By default the map's first spawn")
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw)
      ->trigger_on_parse()  // Each use replaces the last, and is counted by itself.
      ->delimiter(',')
      ->expected(3, 4)
      ->transform(in_range(-65536, 65536))
      ->option_text("X,Y,Z[,YAW]");
  command.footer(
      "Columns in:\n  quake: msec,pitch,yaw,forward,side,up,buttons\n  doom:  "
      "forward,side,yaw_delta,buttons\n  blitz: msec,forward,turn,jump");
  add_world_flags(command, options->match);
  add_set_flag(command, options->match);
}

void add_map(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<MatchOptions>();
  const auto export_to = std::make_shared<std::string>();
  CLI::App& command = *program.add_subcommand("map", "Checks a map");
  command.callback(
      [options, export_to, &outcome] { outcome.result = run_map(*options, *export_to, outcome.summary); });
  command.add_option("--export", *export_to, "Writes what stands still to a new binary glTF")
      ->type_name("FILE.glb");
  add_level_flag(command, *options);
  command.add_option("file", options->map, "By default the built-in arena")->type_name("FILE");
  add_json_flag(command, outcome);
}

std::shared_ptr<BenchOptions> add_sized_bench(CLI::App& command, Outcome& outcome,
                                              tb::Result<> (*run)(const BenchOptions&, Summary&)) {
  auto options = std::make_shared<BenchOptions>();
  command.callback([options, run, &outcome] { outcome.result = run(*options, outcome.summary); });
  command.add_option("--players", options->players, "Bots that move and fire")
      ->type_name("N")
      ->transform(in_range(1, 2048));
  command.add_option("--duration", options->duration, "Of the measurement, and of any floor's")
      ->type_name("SECONDS")
      ->transform(in_range(0.1, 3600));
  add_json_flag(command, outcome);
  return options;
}

void add_match_bench(CLI::App& command, Outcome& outcome,
                     tb::Result<> (*run)(const BenchOptions&, Summary&)) {
  const std::shared_ptr<BenchOptions> options = add_sized_bench(command, outcome, run);
  command.add_flag("--town", options->town,
                   "Plays in a generated town, with 512 by 512 units for each player");
  add_match_flags(command, options->match);
}

void add_bench_codec(CLI::App& bench, Outcome& outcome) {
  const auto path = std::make_shared<std::string>();
  CLI::App& command = *bench.add_subcommand("codec", "The snapshot codec on recorded movement");
  command.callback([path, &outcome] { outcome.result = run_bench_codec(*path, outcome.summary); });
  command.add_option("file", *path, "A motion file")->type_name("FILE.csv")->required();
  add_json_flag(command, outcome);
}

void add_bench_all(CLI::App& bench, Outcome& outcome) {
  const auto options = std::make_shared<BenchOptions>();
  options->duration = 2;
  CLI::App& command = *bench.add_subcommand("all", "Each feature, with 10 players and with 64");
  command.callback([options, &outcome] { outcome.result = run_bench_all(*options, outcome.summary); });
  command.add_option("--duration", options->duration, "Of each measurement")
      ->type_name("SECONDS")
      ->transform(in_range(0.1, 3600));
  add_match_flags(command, options->match);
  add_json_flag(command, outcome);
}

void add_bench(CLI::App& program, Outcome& outcome) {
  CLI::App& bench =
      *program.add_subcommand("bench", "Measures speed against a baseline")->require_subcommand(1);
  add_match_bench(*bench.add_subcommand("server", "Processor time a tick over real UDP, beside the floor"),
                  outcome, run_bench_server);
  add_match_bench(
      *bench.add_subcommand("client",
                            "Processor time for a frame that decodes, replays 250 ms and builds the view"),
      outcome, run_bench_client);
  add_match_bench(
      *bench.add_subcommand("tick", "A tick's time in virtual time, with no sockets, for any crowd"), outcome,
      run_bench_tick);
  add_sized_bench(*bench.add_subcommand("calls", "A tick and a frame of a bare duel, in C++ and in C"),
                  outcome, run_bench_calls);
  add_bench_codec(bench, outcome);
  add_bench_all(bench, outcome);
}

}  // namespace

void add_match_commands(CLI::App& program, Outcome& outcome) {
  for (const auto add : {add_serve, add_settings, add_bot, add_lab, add_move, add_map, add_bench})
    add(program, outcome);
}

}  // namespace cli
