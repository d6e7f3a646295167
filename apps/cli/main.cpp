#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>

#include "cli/commands.hpp"

namespace cli {
namespace {

enum ExitStatus { done = 0, failed = 1, bad_usage = 2 };

/// Unlike CLI::Range, this refuses NaN.
CLI::Validator between(double least, double most) {
  std::ostringstream range;
  range << std::setprecision(10) << "from " << least << " to " << most;
  return {[=, range = range.str()](const std::string& text) -> std::string {
            double value = 0;
            if (CLI::detail::lexical_cast(text, value) && value >= least && value <= most) return {};
            return "'" + text + "' is not a number " + range;
          },
          ""};
}

/// A flag that is short for `--set NAME=VALUE`.
void add_setting_flag(CLI::App& command, MatchOptions& match, const std::string& flag,
                      const std::string& name, const std::string& value_name, const std::string& help) {
  command
      .add_option_function<std::string>(
          flag,
          [&match, flag, name](const std::string& value) {
            match.settings.emplace_back(flag, name + "=" + value);
          },
          help)
      ->type_name(value_name);
}

void add_level_option(CLI::App& command, MatchOptions& match) {
  command.add_option("--level", match.level, "In a WAD; by default its first")->type_name("NAME");
}

void add_world_options(CLI::App& command, MatchOptions& match) {
  command.add_option("--map", match.map, "A .map or a WAD; by default the built-in arena")->type_name("FILE");
  add_level_option(command, match);
  add_setting_flag(command, match, "--movement", "movement", "quake|doom|blitz", "How players move");
}

/// Call it last: CLI11 applies options in the order that they were added, and `--set` has the last word.
void add_set_option(CLI::App& command, MatchOptions& match) {
  command
      .add_option_function<std::vector<std::string>>(
          "--set",
          [&match](const std::vector<std::string>& assignments) {
            for (const std::string& assignment : assignments)
              match.settings.emplace_back("--set", assignment);
          },
          "Any of `tickback settings`; may be repeated, and wins over other flags")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
}

void add_match_options(CLI::App& command, MatchOptions& match) {
  add_world_options(command, match);
  add_setting_flag(command, match, "--rules", "rules", "deathmatch|practice",
                   "In practice, shots neither hurt nor push");
  add_setting_flag(command, match, "--tick-rate", "tick_rate", "HZ", "From 20 to 256; by default 128");
  add_setting_flag(command, match, "--snapshot-rate", "snapshot_rate", "HZ",
                   "From 10 to the tick rate, the default");
  add_setting_flag(command, match, "--rewind", "rewind", "exact|classic|off",
                   "What shots are tested against");
  add_set_option(command, match);
}

void add_run_options(CLI::App& command, RunOptions& run, const std::string& default_duration) {
  command.add_option("--duration", run.duration, "How long to run; by default " + default_duration)
      ->check(between(0.001, 1e7))
      ->type_name("SECONDS");
  command.add_option("--seed", run.seed, "Seeds bots, spawns and links; never a real connection's keys")
      ->check(between(0, 1.8e19))
      ->type_name("N");
  command.add_option("--shot-log", run.shot_log, "Writes each ray as a line of JSON")->type_name("FILE");
}

void add_client_options(CLI::App& command, ClientOptions& client) {
  command.add_option("--weapon", client.weapon, "By default the bots take the first four in turn")
      ->type_name("rail|machinegun|shotgun|lightning|rocket|grenade|laser");
  command.add_option("--remote", client.remote, "How other players are drawn")
      ->type_name("interpolate|dead-reckon");
  command.add_option("--fps", client.fps, "Frames a second; by default 144")
      ->check(between(1, 1000))
      ->type_name("N");
  command.add_option("--ping", client.ping, "The simulated round trip")
      ->check(between(0, 10'000))
      ->type_name("MS");
  command.add_option("--jitter", client.jitter, "Plus or minus, each way")
      ->check(between(0, 5000))
      ->type_name("MS");
  command.add_option("--loss", client.loss, "Each way")->check(between(0, 100))->type_name("PERCENT");
}

/// The whole command line. Parsing it runs the command that it names.
class Program {
 public:
  Program() {
    app_.require_subcommand(0, 1);
    app_.set_version_flag("--version", "tickback " TICKBACK_VERSION);
    add_serve();
    add_bot();
    add_lab();
    add_tools();
    add_bench();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::Success& help) {
      return app_.exit(help);
    } catch (const CLI::ParseError& error) {
      log(std::string("tickback: ") + error.what() + " (see --help)");
      return bad_usage;
    }
    if (!action_) {
      std::fputs(app_.help().c_str(), stderr);
      return bad_usage;
    }
    return finish(action_());
  }

 private:
  CLI::App& add(CLI::App& parent, const std::string& name, const std::string& help,
                std::function<tb::Result<>()> action) {
    return *parent.add_subcommand(name, help)->callback([this, action = std::move(action)] {
      action_ = action;
    });
  }

  void add_json_flag(CLI::App& command) {
    command.add_flag("--json", json_, "Prints the summary as one JSON object");
  }

  void add_serve() {
    CLI::App& command =
        add(app_, "serve", "Runs a dedicated server", [this] { return serve(serve_, summary_); });
    command.add_option("--bind", serve_.bind, "0.0.0.0 or :: lets other machines in")
        ->type_name("ADDR")
        ->capture_default_str();
    command.add_option("--port", serve_.port, "0 picks a free one")
        ->check(between(0, 65535))
        ->type_name("N")
        ->capture_default_str();
    add_setting_flag(command, serve_.match, "--max-players", "max_players", "N", "By default 64");
    command.add_option("--bots", serve_.bots, "Players in the server's own process")
        ->check(between(0, 2048))
        ->type_name("N");
    add_match_options(command, serve_.match);
    add_run_options(command, serve_.run, "until interrupted");
    add_json_flag(command);
  }

  void add_bot() {
    CLI::App& command =
        add(app_, "bot", "Joins a server with headless players", [this] { return bot(bot_, summary_); });
    command.add_option("server", bot_.server, "Such as 127.0.0.1:27960 or [::1]:27960")
        ->required()
        ->type_name("HOST:PORT");
    command.add_option("--count", bot_.count, "Bots, each with a socket of its own")
        ->check(between(1, 2048))
        ->type_name("N");
    command.add_option("--server-key", bot_.server_key, "Refuses a server with any other key")
        ->type_name("HEX");
    add_client_options(command, bot_.client);
    add_run_options(command, bot_.run, "until interrupted");
    add_json_flag(command);
  }

  void add_lab() {
    CLI::App& command =
        add(app_, "lab", "Plays a whole match in virtual time", [this] { return lab(lab_, summary_); });
    command.add_option("scenario", lab_.scenario, "Flags override it")->type_name("FILE.toml");
    command.add_option("--players", lab_.players, "By default the scenario's, or 8")
        ->check(between(1, 2048))
        ->type_name("N");
    command.add_option("--motion", lab_.motion, "Targets follow these paths in open space")
        ->type_name("FILE.csv");
    command.add_option("--html", lab_.html, "Writes a report, playing each kind of rewinding")
        ->type_name("FILE");
    add_client_options(command, lab_.client);
    add_match_options(command, lab_.match);
    add_run_options(command, lab_.run, "30");
    add_json_flag(command);
  }

  void add_tools() {
    CLI::App& mover = add(app_, "move", "Turns CSV commands on standard input into CSV states",
                          [this] { return move(move_); });
    mover.add_option("--start", move_.start, "By default the map's first spawn")
        ->delimiter(',')
        ->expected(3, 4)
        ->check(between(-65536, 65536))
        ->type_name("X,Y,Z[,YAW]");
    mover.footer(
        "Columns in:\n  quake: msec,pitch,yaw,forward,side,up,buttons\n  doom:  "
        "forward,side,yaw_delta,buttons\n  blitz: msec,forward,turn,jump");
    add_world_options(mover, move_.match);
    add_set_option(mover, move_.match);

    CLI::App& checker = add(app_, "map", "Checks a map", [this] { return map(map_, summary_); });
    add_level_option(checker, map_);
    checker.add_option("file", map_.map, "By default the built-in arena")->type_name("FILE");
    add_json_flag(checker);

    add(app_, "settings", "Lists what --set takes, with the defaults", []() -> tb::Result<> {
      std::fputs(settings_help().c_str(), stdout);
      return {};
    });
  }

  void add_bench() {
    CLI::App& bench =
        *app_.add_subcommand("bench", "Measures speed against a baseline")->require_subcommand(1);
    CLI::App& command = add(bench, "server", "Processor time a tick over real UDP, beside the floor",
                            [this] { return bench_server(bench_, summary_); });
    command.add_option("--players", bench_.players, "Real clients, in another process")
        ->check(between(1, 2048))
        ->type_name("N")
        ->capture_default_str();
    command.add_option("--duration", bench_.duration, "Of each of the two measurements")
        ->check(between(0.1, 3600))
        ->type_name("SECONDS")
        ->capture_default_str();
    add_match_options(command, bench_.match);
    add_json_flag(command);
  }

  [[nodiscard]] int finish(const tb::Result<>& result) const {
    if (!summary_.empty()) std::fputs((json_ ? summary_.json() : summary_.text()).c_str(), stdout);
    if (!result) {
      log("tickback: " + result.error().message);
      return result.error().kind == tb::Error::Kind::bad_input ? bad_usage : failed;
    }
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return done;
    log("tickback: cannot write to standard output");
    return failed;
  }

  CLI::App app_{"Netcode for competitive shooters: a server, bots and a network lab.", "tickback"};
  std::function<tb::Result<>()> action_;
  Summary summary_;
  bool json_ = false;
  ServeOptions serve_;
  BotOptions bot_;
  LabOptions lab_;
  BenchOptions bench_;
  MoveOptions move_;
  MatchOptions map_;
};

}  // namespace
}  // namespace cli

int main(int argc, char** argv) {
  // A closed pipe then shows as a failed write, which has a message.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return cli::Program().run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tickback: %s\n", error.what());
    return cli::failed;
  }
}
