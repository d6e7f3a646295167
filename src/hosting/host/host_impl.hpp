#pragma once

#include <mutex>
#include <tickback/host.hpp>
#include <tickback/thread_pool.hpp>

#include "hosting/access/filtered_endpoint.hpp"
#include "hosting/access/wall_time.hpp"
#include "hosting/host/access_control.hpp"
#include "hosting/host/agones.hpp"
#include "hosting/host/master_lookup.hpp"
#include "hosting/host/metrics_server.hpp"
#include "hosting/host/password_checker.hpp"
#include "hosting/host/rcon_server.hpp"
#include "hosting/query/nat_server.hpp"

namespace tb {

class Host::Impl {
 public:
  /// What `start` makes. A datagram passes from the socket through these, last to first, to the server.
  struct Match {
    Match(UdpSocket opened, Server created) : socket(std::move(opened)), server(std::move(created)) {}

    void receive(Time now);
    /// Returns what it has sent.
    std::span<const Datagram> send(Time now);
    void set_masters(const std::vector<Address>& masters) const;

    UdpSocket socket;
    Server server;
    std::unique_ptr<WebRtcGateway> gateway;  ///< Null unless browsers may join.
    std::unique_ptr<query::Responder> responder;
    std::unique_ptr<access::FilteredEndpoint> filtered_endpoint;
    std::unique_ptr<query::NatServer> nat_server;
  };

  Impl(HostSettings& settings, HostConfig config, host::AccessControl access_control);
  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;
  ~Impl();

  void log(const LogRecord& record);
  Result<> start(Game& game, Bytes level);
  Turn tick();
  void drain();
  void shut_down();
  [[nodiscard]] Match& match() const;

  Console console;
  bool running = true;
  Result<> rules_saved;
  std::unique_ptr<host::HttpServer> web_server;

 private:
  using Arguments = Console::Arguments;
  using Output = Console::Output;

  /// What the log has said of one.
  struct Seat {
    std::optional<Address> address;
    bool has_joined = false;
  };

  [[nodiscard]] LogSink sink();
  [[nodiscard]] ServerConfig server_config();
  Result<> open_match(Game& game, Bytes level);
  [[nodiscard]] bool needs_password() const;
  /// What to tell an applicant who has not given the password. Clients in this process need none.
  [[nodiscard]] std::optional<std::string> password_refusal(const Applicant& applicant);
  Result<> open_metrics_server();
  Result<> open_rcon();
  Result<> open_web_server();
  void follow_settings();
  void warn_if_unreachable(const Address& master);

  // In periodic_tasks.cpp.
  void run_periodic_tasks(Time now);
  [[nodiscard]] Admission admit(const Applicant& applicant);
  void watch(const ClientInfo& client);
  void follow_filters();
  void follow_masters();
  void follow_players(Time now);
  void follow_wall_clock();
  void remove_rejected();
  void measure(const ServerFacts& summary);
  /// The facts, less the players.
  [[nodiscard]] ServerFacts facts_without_players() const;
  [[nodiscard]] ServerFacts facts() const;
  [[nodiscard]] ServerFacts::Player describe(const ClientInfo& client) const;

  // In commands.cpp.
  void add_commands();
  /// Makes a command fail before `start`.
  [[nodiscard]] std::function<Output(Arguments)> once_started(std::function<Output(Arguments)> run) const;
  [[nodiscard]] std::string status() const;
  [[nodiscard]] std::string details(const ClientInfo& client) const;
  [[nodiscard]] Result<ClientInfo> find_player(std::string_view who) const;

  // In filter_commands.cpp.
  void add_filter_commands();
  Output ban(std::vector<std::string> words);
  Output ban_player(const ClientInfo& player, const FilterEdit& edit, Arguments terms);
  /// The quoted names of the players that `picks`, or an empty string if there are none.
  [[nodiscard]] std::string names_of(const std::function<bool(const ClientInfo&)>& picks) const;
  Output add_rule(FilterRule::Action action, std::vector<std::string> words);
  /// Makes `edit` for each of `subjects`, with the time and the note in `terms`.
  Output add_rules(FilterEdit edit, std::span<const FilterSubject> subjects, Arguments terms);
  Output add_and_report(const FilterEdit& edit);
  Output add_from_file(const FilterEdit& edit);
  Output remove_rules(FilterEdit::Kind kind, FilterSide side, const std::string& subject);
  /// Returns the rules that the subject had. The command is answered once the edit is saved.
  Result<access::SubjectRules> edit_rules(const FilterEdit& edit);

  HostSettings& settings_;
  HostConfig config_;
  host::AccessControl access_control_;
  host::PasswordChecker password_checker_;
  bool has_unanswered_edits_ = false;
  std::optional<ThreadPool> thread_pool_;
  std::unique_ptr<Match> match_;
  Time started_at_, next_tasks_at_;
  std::optional<Time> drain_until_;
  /// What masters filter on, as of the last periodic tasks: whether empty, whether full, and the game type.
  std::tuple<bool, bool, std::string> announced_;
  std::vector<Seat> seats_;
  int refusals_to_log_ = 0;  ///< Before the next periodic tasks, so that strangers cannot flood the log.
  access::WallClockWatch wall_clock_;
  host::Metrics metrics_;
  host::TickWatchdog watchdog_;

  std::mutex log_mutex_;  ///< Also guards `rcon_` against the other threads, which log.
  std::unique_ptr<host::RconServer> rcon_;
  std::unique_ptr<host::MetricsServer> metrics_server_;
  std::unique_ptr<host::MasterLookup> master_lookup_;
  std::unique_ptr<host::Agones> agones_;
};

}  // namespace tb
