#include "hosting/host/metrics.hpp"

#include <fmt/format.h>

#include "hosting/console/text.hpp"
#include "hosting/host/build_time.hpp"

namespace tb::host {
namespace {

/// A label's value is UTF-8, and knows only the escapes \\, \" and \n.
std::string label(std::string_view name, std::string_view value) {
  return fmt::format("{}=\"{}\"", name, console::escape(console::escape_controls(value)));
}

class Exposition {
 public:
  using Cases = std::vector<std::pair<std::string, std::uint64_t>>;

  /// The samples that follow belong to it.
  void family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    text += fmt::format("# HELP tickback_{0} {1}\n# TYPE tickback_{0} {2}\n", name, help, type);
  }

  void sample(std::string_view labels, double value, std::string_view suffix = "") {
    text += labels.empty() ? fmt::format("tickback_{}{} {}\n", name_, suffix, value)
                           : fmt::format("tickback_{}{}{{{}}} {}\n", name_, suffix, labels, value);
  }

  void gauge(std::string_view name, std::string_view help, double value) {
    family(name, "gauge", help);
    sample("", value);
  }

  void counter(std::string_view name, std::string_view help, std::uint64_t count) {
    family(name, "counter", help);
    sample("", static_cast<double>(count));
  }

  void counters(std::string_view name, std::string_view help, std::string_view by, const Cases& cases) {
    family(name, "counter", help);
    for (const auto& [value, count] : cases) sample(label(by, value), static_cast<double>(count));
  }

  void buckets(const std::string& labels, const Histogram& histogram) {
    double total = 0;
    for (std::size_t i = 0; i <= histogram.bounds.size(); ++i) {
      total += static_cast<double>(histogram.counts[i]);
      const std::string top = i < histogram.bounds.size() ? fmt::to_string(histogram.bounds[i]) : "+Inf";
      sample(labels + (labels.empty() ? "" : ",") + label("le", top), total, "_bucket");
    }
    sample(labels, histogram.sum, "_sum");
    sample(labels, total, "_count");
  }

  std::string text;

 private:
  std::string_view name_;
};

void add_players(Exposition& page, const Metrics& metrics) {
  page.gauge("players", "Clients on the network that hold a seat.", metrics.players);
  page.gauge("bots", "Clients in the server's own process.", metrics.bots);
  page.gauge("browsers", "WebRTC channels that are open or opening.",
             static_cast<double>(metrics.webrtc.browsers));
  page.gauge("relayed", "Clients whose packets go through a master's relay.",
             static_cast<double>(metrics.relayed));
  page.gauge("seats", "The most clients at once.", metrics.seats);
  page.gauge("draining", "1 while the server waits for its players to leave.", metrics.draining ? 1 : 0);
  page.counter("joins_total", "Clients that entered the game.", metrics.server.clients_joined);

  Exposition::Cases endings;
  for (std::size_t i = 0; i < metrics.endings.size(); ++i) {
    const auto reason = static_cast<Disconnect::Reason>(i);
    if (reason > Disconnect::Reason::displaced && metrics.endings[i] == 0) continue;
    endings.emplace_back(to_string(reason), metrics.endings[i]);
  }
  page.counters("disconnects_total", "Connections that ended or were refused.", "reason", endings);
}

void add_network(Exposition& page, const Metrics& metrics) {
  page.family("ping_seconds", "histogram", "Each player's round trip, sampled four times a second.");
  page.buckets("", metrics.ping);
  page.family("loss_ratio", "histogram", "Each player's share of lost packets, sampled four times a second.");
  page.buckets(label("direction", "in"), metrics.loss_in);
  page.buckets(label("direction", "out"), metrics.loss_out);

  const Traffic& traffic = metrics.server.traffic;
  page.counter("sent_bytes_total", "UDP payload of the game, queries aside.", traffic.bytes_sent);
  page.counter("received_bytes_total", "UDP payload of the game, queries aside.", traffic.bytes_received);
  page.counters("dropped_datagrams_total", "Datagrams that came to nothing.", "cause",
                {{"filtered", metrics.dropped_filtered},
                 {"malformed", traffic.dropped_malformed},
                 {"forged", traffic.dropped_forged},
                 {"stale", traffic.dropped_stale},
                 {"stranger", traffic.dropped_stranger},
                 {"busy", traffic.dropped_busy},
                 {"query_malformed", metrics.queries.dropped_malformed},
                 {"query_busy", metrics.queries.dropped_busy},
                 {"webrtc", metrics.webrtc.dropped},
                 {"send_failed", metrics.send_failures}});
  page.counter("queries_total", "Queries answered.", metrics.queries.answered);
  page.counter("heartbeats_total", "Heartbeats sent to masters.", metrics.queries.heartbeats);
  page.counter("master_challenges_total", "Challenges from masters answered.", metrics.queries.challenges);
}

void add_simulation(Exposition& page, const Metrics& metrics) {
  page.family("tick_duration_seconds", "histogram", "From waking for a tick to having sent its datagrams.");
  page.buckets("", metrics.tick_time);
  page.counter("ticks_total", "Ticks run.", metrics.server.ticks);
  page.counter("ticks_skipped_total", "Ticks left out after a stall.", metrics.server.ticks_skipped);

  const CommandCounts& commands = metrics.server.commands;
  page.counter("commands_total", "Players' commands run.", commands.run);
  page.counter("commands_starved_total", "Commands that came too late or never.", commands.starved);
  page.counter("rewinds_total", "Commands that tested a shot against a view.", commands.rewound);
  page.counter("rewinds_clamped_total", "Commands whose view was past the limits.", commands.clamped);
  page.counter("corrections_total", "Of predictions, as clients report them.", commands.corrections);
  page.counter("hits_refused_total", "Hits that the game's policy refused.", commands.hits_refused);
  page.counters("command_faults_total", "Commands that broke a limit.", "fault",
                {{"too_old", commands.too_old},
                 {"backdated", commands.backdated},
                 {"frozen", commands.frozen},
                 {"early", commands.early}});
}

}  // namespace

std::string Metrics::text() const {
  Exposition page;
  page.family("info", "gauge", "What this server is.");
  page.sample(fmt::format("{},{},{},{}", label("version", version), label("built", build_time()),
                          label("hostname", hostname), label("map", map)),
              1);
  page.family("cpu_seconds_total", "counter", "Processor time of the whole process.");
  page.sample("", to_seconds(process_cpu_time()));
  add_players(page, *this);
  add_network(page, *this);
  add_simulation(page, *this);
  return page.text;
}

}  // namespace tb::host
