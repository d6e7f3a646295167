#include <fmt/format.h>

#include <tickback/master.hpp>
#include <tickback/state_folder.hpp>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/server_log.hpp"

namespace cli {
namespace {

void log_with_time(std::string_view line) { log(with_time(printable(line))); }

/// The master's filters, which follow its state folder if it has one.
struct MasterFilters {
  std::optional<tb::StateFolder> folder;
  tb::Filters filters;

  tb::Result<> open(const std::string& path, bool create) {
    if (path.empty()) return {};
    tb::Result<tb::StateFolder> opened =
        create ? tb::StateFolder::open(path) : tb::StateFolder::open_existing(path);
    if (!opened) return tb::fail(opened.error());
    folder = std::move(*opened);
    return refresh();
  }

  tb::Result<> refresh() {
    if (!folder) return {};
    const tb::Result<bool> changed = folder->refresh(filters);
    if (!changed) return tb::fail(changed.error());
    if (*changed) {
      log_with_time(fmt::format("{}: {} rules for clients and {} for servers", folder->filters_path(),
                                filters.clients.rules().size(), filters.servers.rules().size()));
    }
    return {};
  }
};

void keep_list(tb::Master& master, tb::UdpSocket& socket, MasterFilters& filters, tb::Time end) {
  using namespace std::chrono_literals;
  tb::Time review_at = tb::monotonic_now() + 1s;
  std::size_t listed = 0;
  int relayed = 0;
  std::uint64_t clock_jumps = 0;
  for (tb::Time now = tb::monotonic_now(); now < end && !interrupted(); now = tb::monotonic_now()) {
    if (now >= review_at) {
      review_at = now + 1s;
      if (const tb::Result<> fresh = filters.refresh(); !fresh) {
        log_with_time(fresh.error().message + "; the rules from before still hold");
      }
      if (std::exchange(listed, master.server_count()) != master.server_count()) {
        log_with_time(fmt::format("servers listed: {}", listed));
      }
      if (std::exchange(relayed, master.relayed_count()) != master.relayed_count())
        log_with_time(fmt::format("players relayed: {}", relayed));
    }
    master.update(now, tb::wall_now());
    if (std::exchange(clock_jumps, master.stats().clock_jumps) != master.stats().clock_jumps)
      log_with_time("the wall clock has jumped to " + tb::to_string(tb::wall_now()) +
                    ", and timed rules now go by it");
    socket.receive(now, master);
    socket.send(master.drain());
    socket.wait(50ms);
  }
}

void summarise_master(const tb::Master& master, Summary& summary) {
  const tb::Master::Stats& stats = master.stats();
  summary.add("servers", std::uint64_t{master.server_count()});
  summary.add("heartbeats", stats.heartbeats);
  summary.add("registrations", stats.registrations);
  summary.add("expired", stats.expired);
  summary.add("refused_full", stats.refused_full);
  summary.add("lists_sent", stats.lists_sent);
  summary.add("introductions", stats.introductions);
  summary.add("bytes_relayed", stats.bytes_relayed);
  summary.add("relay_refused", stats.relay_refused);
  summary.add("dropped_malformed", stats.dropped_malformed);
  summary.add("dropped_forged", stats.dropped_forged);
  summary.add("dropped_busy", stats.dropped_busy);
  summary.add("filtered_clients", stats.filtered_clients);
  summary.add("filtered_servers", stats.filtered_servers);
}

}  // namespace

tb::Result<> run_master(MasterOptions options, Summary& summary) {
  MasterFilters filters;
  if (tb::Result<> opened = filters.open(options.state_dir, options.create_state_dir); !opened) return opened;
  options.config.lifetime = tb::from_seconds(options.lifetime);
  tb::Result<tb::Master> master = tb::Master::create(filters.filters, options.config);
  if (!master) return tb::fail(master.error());
  tb::Result<tb::UdpSocket> socket =
      from_flag("--bind", tb::resolve(options.bind, options.port)).and_then(&tb::UdpSocket::bind);
  if (!socket) return tb::fail(socket.error());

  if (const auto warning = socket->buffer_warning(); warning && !tb::is_loopback(socket->address()))
    log_with_time("warning: " + *warning);
  catch_interrupts();
  log_with_time("master listening on " + to_string(socket->address()));
  keep_list(*master, *socket, filters,
            options.duration ? tb::monotonic_now() + tb::from_seconds(*options.duration) : tb::Time::max());
  summarise_master(*master, summary);
  return {};
}

}  // namespace cli
