#pragma once

#include <tickback/master.hpp>

#include "cli/bench/benches.hpp"
#include "cli/options.hpp"
#include "cli/password_flags.hpp"
#include "cli/server_state.hpp"
#include "cli/summary.hpp"

// Each command of the program, as its options and the function that runs it. What a command adds to the
// summary is printed even if it then fails.

namespace cli {

struct ServeOptions {
  MatchOptions match;
  RunOptions run;
  StateOptions state;
  std::string config, record;
  std::string bind = "127.0.0.1", rcon_bind = "127.0.0.1", metrics_bind = "127.0.0.1", log_format = "text";
  std::uint16_t port = 27960;
  std::optional<std::uint16_t> rcon_port, metrics_port, agones_port, web_port;
  std::string web_bind, web_host, web_root;
  std::vector<std::string> masters;
  int bots = 0;
};

/// Each flag that was given, with the value that counts.
using GivenFlags = std::vector<std::pair<std::string, std::string>>;

[[nodiscard]] tb::Result<> run_serve(const ServeOptions& options, const GivenFlags& given, Summary& summary);

struct BotOptions {
  RunOptions run;
  ClientOptions client;
  std::string server, server_key, master, name, key, ticket, state_dir;
  PasswordFlags password;
  int count = 1;
};

[[nodiscard]] tb::Result<> run_bot(const BotOptions& options, Summary& summary);

[[nodiscard]] tb::Result<> run_lab(const LabOptions& options, Summary& summary);
[[nodiscard]] tb::Result<> run_map(const MatchOptions& options, const std::string& export_to,
                                   Summary& summary);

struct MoveOptions {
  MatchOptions match;
  std::vector<float> start;
};

[[nodiscard]] tb::Result<> run_move(const MoveOptions& options);

struct InspectOptions {
  std::vector<std::string> words;  ///< A demo, or a program and its arguments.
  bool runs = false;
  std::string html;
};

struct DemoOptions {
  std::string file;
  bool json = false, exports = false, lists_shots = false;
  std::optional<std::uint64_t> shot;
};

[[nodiscard]] tb::Result<> run_demo(const DemoOptions& options);
[[nodiscard]] tb::Result<> run_inspect(const InspectOptions& options);

struct MasterOptions {
  std::string bind = "127.0.0.1", state_dir;
  std::uint16_t port = tb::default_master_port;
  tb::MasterConfig config;
  double lifetime = tb::to_seconds(config.lifetime);
  std::optional<double> duration;
  bool create_state_dir = false;
};

[[nodiscard]] tb::Result<> run_master(MasterOptions options, Summary& summary);

struct QueryOptions {
  std::string target;
  tb::BrowserConfig config;
  double timeout = tb::to_seconds(config.timeout);
  bool list_only = false, json = false;
};

[[nodiscard]] tb::Result<> run_query(QueryOptions options);

struct FilterOptions {
  std::string state_dir, side, subject, note;
  std::optional<std::string> until;
  bool replace = false;
};

[[nodiscard]] tb::Result<> run_filter_list(const FilterOptions& options, Summary& summary);
[[nodiscard]] tb::Result<> run_filter_add(const FilterOptions& options, tb::FilterRule::Action action,
                                          Summary& summary);
[[nodiscard]] tb::Result<> run_filter_remove(const FilterOptions& options, Summary& summary);
[[nodiscard]] tb::Result<> run_filter_prune(const FilterOptions& options, Summary& summary);

struct KeygenOptions {
  std::string file;
  bool issuer = false, show = false;
};

[[nodiscard]] tb::Result<> run_keygen(const KeygenOptions& options, Summary& summary);

struct TicketOptions {
  std::string file, issuer_file, account, expires = "30d";
  std::optional<std::string> player;
  std::vector<std::string> trusted;
};

[[nodiscard]] tb::Result<> run_ticket_issue(const TicketOptions& options, Summary& summary);
[[nodiscard]] tb::Result<> run_ticket_show(const TicketOptions& options, Summary& summary);
[[nodiscard]] tb::Result<> run_ticket_verify(const TicketOptions& options, Summary& summary);

struct RconOptions {
  std::string server;
  PasswordFlags password;
  std::vector<std::string> words;
  bool follow = false;
};

[[nodiscard]] tb::Result<> run_rcon(const RconOptions& options);

/// Puts the name of the flag that gave a bad value in front of the error.
template <class T>
[[nodiscard]] tb::Result<T> from_flag(const std::string& flag, tb::Result<T> result) {
  if (!result) result.error().message.insert(0, flag + ": ");
  return result;
}

}  // namespace cli
