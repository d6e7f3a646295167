#include <memory>

#include "cli/flags.hpp"

namespace cli {
namespace {

/// Bound directly, an empty value would count as no value, and `--until ""` would mean for good.
CLI::Option* add_optional_text(CLI::App& command, const std::string& flag, std::optional<std::string>& value,
                               const std::string& help) {
  return command.add_option_function<std::string>(
      flag, [&value](const std::string& text) { value = text; }, help);
}

void add_master(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<MasterOptions>();
  CLI::App& command =
      *program.add_subcommand("master", "Keeps a list of game servers, in the dpmaster protocol");
  command.callback([options, &outcome] { outcome.result = run_master(*options, outcome.summary); });
  command.add_option("--bind", options->bind, "Where to listen; :: is every address, IPv4 and IPv6")
      ->type_name("ADDR");
  command.add_option("--port", options->port, "UDP; 0 picks a free one")
      ->type_name("N")
      ->transform(in_range(0, 65535));
  command
      .add_option("--state-dir", options->state_dir,
                  "Holds filters.txt, which `tickback filter` or an editor may change at any time")
      ->type_name("DIR");
  command.add_flag("--create-state-dir", options->create_state_dir, "Makes that folder if it is missing");
  command.add_option("--max-servers", options->config.max_servers, "In all")
      ->type_name("N")
      ->transform(in_range(1, 65536));
  command
      .add_option("--max-per-address", options->config.max_per_address,
                  "Servers at one IPv4 address or IPv6 /64, loopback aside")
      ->type_name("N")
      ->transform(in_range(1, 65536));
  command
      .add_option("--max-relayed", options->config.max_relayed,
                  "Players whose packets it carries, when no hole can be punched")
      ->type_name("N")
      ->transform(in_range(0, 65536));
  command.add_option("--lifetime", options->lifetime, "How long a silent server stays listed")
      ->type_name("SECONDS")
      ->transform(in_range(1, 86400));
  command.add_option("--duration", options->duration, "Default: until interrupted")
      ->type_name("SECONDS")
      ->transform(in_range(0, 1e9));
  add_json_flag(command, outcome);
}

void add_query(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<QueryOptions>();
  CLI::App& command =
      *program.add_subcommand("query", "Inspects a server, or lists the servers that a master knows");
  command.callback([options, &outcome] { outcome.result = run_query(*options); });
  command.add_option("target", options->target, "A server or a master")->type_name("HOST:PORT")->required();
  command.add_flag("--list-only", options->list_only, "Prints a master's addresses, and asks none of them");
  command.add_option("--game", options->config.game.name, "The game to list")->type_name("NAME");
  command.add_option("--protocol", options->config.game.protocol, "Its protocol")
      ->type_name("N")
      ->transform(in_range(0, 2e9));
  command.add_option("--timeout", options->timeout, "For each of three tries")
      ->type_name("SECONDS")
      ->transform(in_range(0.01, 60));
  command.add_flag("--json", options->json, "Prints one JSON object");
}

void add_filter(CLI::App& program, Outcome& outcome) {
  using Action = tb::FilterRule::Action;
  const auto options = std::make_shared<FilterOptions>();
  CLI::App& filter =
      *program.add_subcommand("filter", "Shows and changes the accept and reject lists in a state folder")
           ->require_subcommand(1);
  const auto add = [&](const char* name, const char* help, auto run) {
    CLI::App* command = filter.add_subcommand(name, help);
    command->callback([options, run, &outcome] { outcome.result = run(*options, outcome.summary); });
    command->add_option("--state-dir", options->state_dir, "Of a master or a server, which may be running")
        ->type_name("DIR")
        ->required();
    add_json_flag(*command, outcome);
    return command;
  };
  const auto add_target = [&](CLI::App& command) {
    command.add_option("side", options->side, "Whose packets the rule is about")
        ->type_name("clients|servers")
        ->required();
    command
        .add_option("subject", options->subject, "An address, a range, a key, other-addresses or other-keys")
        ->type_name("SUBJECT")
        ->required();
  };
  const auto add_action = [&](const char* name, const char* help, Action action) {
    CLI::App& command = *add(name, help, [action](const FilterOptions& given, Summary& summary) {
      return run_filter_add(given, action, summary);
    });
    add_target(command);
    add_optional_text(command, "--until", options->until,
                      "Such as 30m, 12h, 7d or 2031-05-17T09:30:00Z. Default: for good")
        ->type_name("WHEN");
    command.add_option("--note", options->note, "Kept beside the rule")->type_name("TEXT");
    command.add_flag("--replace", options->replace, "Also erases the subject's rules that would last longer");
  };
  add("list", "Shows the rules in force", run_filter_list);
  add_action("accept", "Lets a subject in, whatever wider rules say", Action::accept);
  add_action("reject", "Keeps a subject out, whatever wider rules say", Action::reject);
  add_target(*add("remove", "Deletes a subject's rules", run_filter_remove));
  add("prune", "Deletes the rules that have expired", run_filter_prune);
}

void add_keygen(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<KeygenOptions>();
  CLI::App& command =
      *program.add_subcommand("keygen", "Makes a key for a player, a server or an issuer of tickets");
  command.callback([options, &outcome] { outcome.result = run_keygen(*options, outcome.summary); });
  command.add_option("file", options->file, "Where to save the secret; it must not exist")
      ->type_name("FILE")
      ->required();
  command.add_flag("--issuer", options->issuer, "A key that signs tickets");
  command.add_flag("--show", options->show, "Prints the public half of the key in FILE, and makes nothing");
  add_json_flag(command, outcome);
}

void add_ticket(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<TicketOptions>();
  CLI::App& ticket =
      *program.add_subcommand("ticket", "Registers players, with signed tickets that servers check offline")
           ->require_subcommand(1);
  const auto add = [&](const char* name, const char* help, auto run) {
    CLI::App* command = ticket.add_subcommand(name, help);
    command->callback([options, run, &outcome] { outcome.result = run(*options, outcome.summary); });
    command->add_option("file", options->file, "The ticket")->type_name("FILE")->required();
    add_json_flag(*command, outcome);
    return command;
  };

  CLI::App& issue = *add("issue", "Signs a ticket and saves it", run_ticket_issue);
  issue.add_option("--issuer", options->issuer_file, "From `tickback keygen --issuer`")
      ->type_name("FILE")
      ->required();
  issue.add_option("--account", options->account, "Up to 64 bytes")->type_name("NAME")->required();
  add_optional_text(issue, "--player", options->player, "The player's public key")
      ->type_name("HEX")
      ->required();
  issue.add_option("--expires", options->expires, "Such as 12h, 7d or 2031-05-17T09:30:00Z")
      ->type_name("WHEN");

  add("show", "Prints what a ticket claims, unchecked", run_ticket_show);

  CLI::App& verify =
      *add("verify", "Checks a ticket as a server would; exits with 1 if it fails", run_ticket_verify);
  verify.add_option("--trust", options->trusted, "An issuer's public key; repeatable")
      ->type_name("HEX")
      ->required()
      ->take_all()
      ->allow_extra_args(false)
      ->default_str("");
  add_optional_text(verify, "--player", options->player,
                    "The key that shows it. Default: the one that it names")
      ->type_name("HEX");
}

void add_rcon(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<RconOptions>();
  CLI::App& command = *program.add_subcommand("rcon", "Runs a command on a server's console");
  command.callback([options, &outcome] { outcome.result = run_rcon(*options); });
  command.add_option("server", options->server, "Its --rcon-port")->type_name("HOST:PORT")->required();
  command.add_option("command", options->words, "Such as status; help lists them")
      ->type_name("WORDS")
      ->take_all()
      ->default_str("");
  command.add_flag("--follow", options->follow, "Prints the server's log until it stops");
  add_password_flags(command, options->password, "TICKBACK_RCON_PASSWORD");
}

void add_demo(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<DemoOptions>();
  CLI::App& command =
      *program.add_subcommand("demo", "Summarises a recorded match, exports it, or explains its shots");
  command.callback([options, &outcome] { outcome.result = run_demo(*options); });
  command.add_option("file", options->file, "As --record wrote it")->type_name("FILE")->required();
  command.add_flag("--export", options->exports, "Prints the whole match as JSON Lines");
  command.add_flag("--shots", options->lists_shots, "Lists every shot, and why it hit or missed");
  command.add_option("--shot", options->shot, "Shows what the shooter of one of those saw")
      ->type_name("N")
      ->transform(in_range(1, 1e15));
  command.add_flag("--json", options->json, "Prints one JSON object");
}

void add_inspect(CLI::App& program, Outcome& outcome) {
  const auto options = std::make_shared<InspectOptions>();
  CLI::App& command = *program.add_subcommand(
      "inspect", "Writes a page that explains any game's shots, corrections and bandwidth");
  command.callback([options, &outcome] { outcome.result = run_inspect(*options); });
  command.add_option("file", options->words, "A demo; or with --run, a program and its arguments")
      ->type_name("FILE")
      ->take_all()
      ->default_str("")
      ->required();
  command.add_flag("--run", options->runs,
                   "Runs a program that uses the lab, and inspects that. Put -- before any flags of its own");
  command
      .add_option("--html", options->html,
                  "By default the demo's or the program's name with .html, in this folder")
      ->type_name("FILE");
}

}  // namespace

void add_operator_commands(CLI::App& program, Outcome& outcome) {
  for (const auto add :
       {add_master, add_query, add_filter, add_keygen, add_ticket, add_rcon, add_demo, add_inspect})
    add(program, outcome);
}

}  // namespace cli
