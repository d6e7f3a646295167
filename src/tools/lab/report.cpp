#include <fmt/format.h>

#include <tickback/report.hpp>

#include "tools/lab/plots.hpp"

// Writes the results of a lab run as one HTML page, with SVG plots.

namespace tb {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --ink: #1c2330; --faint: #667085; --line: #d9dee7; --card: #f4f6fa;
        --blue: #1d6fd1; --red: #d92d20; --amber: #c77700 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6e9ef; --faint: #98a2b3; --line: #39414f; --card: #1d222b; --blue: #62a8ff; --red: #ff6b5e;
          --amber: #ffb545 } }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink); max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2.2rem 0 .2rem } h3 { margin: 0 } p { margin: .3rem 0 .8rem; color: var(--faint) }
dl { display: flex; flex-wrap: wrap; gap: .5rem 2rem } dt { color: var(--faint); font-size: 13px } dd { margin: 0 }
.row { display: grid; grid-template-columns: repeat(auto-fit, minmax(17rem, 1fr)); gap: 1rem; align-items: start }
.row > div { background: var(--card); border-radius: 8px; padding: 1rem }
svg { display: block; width: 100%; max-height: 22rem } svg text { font-size: 11px; fill: var(--faint) }
.target { fill: var(--line) } .agreed { fill: var(--faint); opacity: .5 } .grid { stroke: var(--line) }
.robbed { fill: var(--red); color: var(--red) } .gifted { fill: var(--amber); color: var(--amber) }
polyline { fill: none; stroke-width: 1.5 }
polyline.series0 { stroke: var(--blue) } svg text.series0 { fill: var(--blue) }
polyline.series1 { stroke: var(--amber) } svg text.series1 { fill: var(--amber) }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .4rem; text-align: right; white-space: nowrap }
.bars th { text-align: left; font-weight: normal } .bars td:nth-child(2) { width: 100% }
.bars div { height: .7rem; background: var(--blue); border-radius: 2px }
.clients { overflow-x: auto } .clients th { white-space: normal } .clients tr { border-bottom: 1px solid var(--line) }
)";

double real(std::uint64_t count) { return static_cast<double>(count); }

std::string facts_section(const LabReport& report) {
  std::string html = fmt::format("<h1>{}</h1><dl>", escape_html(report.title));
  for (const LabReport::Fact& fact : report.facts) {
    html += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>", escape_html(fact.name), escape_html(fact.value));
  }
  return html + "</dl>";
}

std::string steps_section(const std::optional<StepFindings>& findings) {
  if (!findings) return {};
  std::string html = fmt::format("<h2>The step</h2><p>{} steps were run again, and compared.{}</p>",
                                 findings->steps, findings->faults.empty() ? " No fault was found." : "");
  for (const StepFault& fault : findings->faults)
    html += fmt::format(R"(<p class="robbed">{}</p>)", escape_html(to_string(fault)));
  return html;
}

std::string shots_section(const LabReport& report) {
  if (report.shots.empty() && report.results.shots.shots == 0) return {};
  const std::vector<LabReport::Shots> runs =
      report.shots.empty() ? std::vector{LabReport::Shots{"This run", report.results.shots}} : report.shots;
  std::string html =
      "<h2>Where the misses fell</h2><p>Each dot is a shot, placed on the target as its shooter saw it. "
      "Grey: the "
      R"(server agreed. <span class="robbed">Red: a hit on screen that the server denied.</span> )"
      R"(<span class="gifted">Amber: a miss on screen that the server counted.</span></p><div class="row">)";
  for (const auto& [name, totals] : runs) {
    html += fmt::format(
        "<div><h3>{}</h3><p>{} shots<br>{} disagreements ({:.2f}%)<br>Largest view error: {:.3g}</p>{}</div>",
        escape_html(name), totals.shots, totals.disagreements,
        100 * real(totals.disagreements) / std::max(1.0, real(totals.shots)), totals.max_view_error,
        plot_shots(totals.points, report.target));
  }
  return html + "</div>";
}

/// The last second is partial, so it is left out.
Series series_of(const LabResults& results, std::string name, std::uint64_t LabResults::Second::*measure,
                 double scale) {
  Series series{std::move(name), {}};
  for (const LabResults::Second& second : results.seconds)
    series.values.push_back(real(second.*measure) * scale);
  if (!series.values.empty()) series.values.pop_back();
  return series;
}

std::string corrections_section(const LabResults& results) {
  std::vector<Bar> bars;
  for (const auto& [field, count] : results.corrections_by_field) bars.push_back({field, real(count)});
  const std::array series{series_of(results, "all clients", &LabResults::Second::corrections, 1)};
  return fmt::format(
      "<h2>Corrections</h2><p>Times that a client's prediction differed from the server's state.</p>"
      R"(<div class="row"><div>{}</div><div><h3>By field</h3>{}</div></div>)",
      plot_over_time(series, "corrections a second"), plot_bars(bars, ""));
}

std::string bandwidth_section(const LabResults& results) {
  const double client_seconds = std::max(1e-9, to_seconds(results.server.client_time));
  std::vector<Bar> bars;
  double rest = real(results.server.traffic.bytes_sent);
  for (const FieldCost& cost : results.field_costs) {
    bars.push_back({cost.name, real(cost.bits) / 8 / client_seconds});
    rest -= real(cost.bits) / 8;
  }
  bars.push_back({"headers, repeats, level", rest / client_seconds});

  const double scale = 1e-3 / std::max(1.0, real(results.clients.size()));
  const std::array series{series_of(results, "down", &LabResults::Second::bytes_down, scale),
                          series_of(results, "up", &LabResults::Second::bytes_up, scale)};
  return fmt::format(
      "<h2>Bandwidth</h2><p>UDP payload for each client.</p>"
      R"(<div class="row"><div>{}</div><div><h3>Down, by field</h3>{}</div></div>)",
      plot_over_time(series, "kB a second"), plot_bars(bars, "B/s"));
}

std::string clients_section(const LabResults& results) {
  std::string html =
      R"(<h2>Clients</h2><p>As each measured its own link at the end.</p><div class="clients"><table><tr><th>Client</th>)"
      "<th>Round trip, ms</th><th>Jitter, ms</th><th>Loss up, %</th><th>Loss down, %</th><th>Commands</th>"
      "<th>Starved</th><th>Clamped</th><th>Corrections</th><th>Events revised</th><th>Events "
      "cancelled</th></tr>";
  for (std::size_t i = 0; i < results.clients.size(); ++i) {
    const ClientStats& client = results.clients[i];
    html += fmt::format(
        "<tr><td>{}</td><td>{:.0f}</td><td>{:.1f}</td><td>{:.1f}</td><td>{:.1f}</td><td>{}</td>"
        "<td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>",
        i, to_seconds(client.link.round_trip) * 1e3, to_seconds(client.link.jitter) * 1e3,
        client.link.loss_out * 100, client.link.loss_in * 100, client.commands_sent, client.commands_starved,
        client.commands_clamped, client.corrections, client.events_revised, client.events_cancelled);
  }
  return html + "</table></div>";
}

}  // namespace

std::string to_html(const LabReport& report) {
  return fmt::format(
      R"(<!doctype html><html lang="en"><head><meta charset="utf-8">)"
      R"(<meta name="viewport" content="width=device-width, initial-scale=1">)"
      "<title>{}</title><style>{}</style></head><body>\n{}\n{}\n{}\n{}\n{}\n{}\n</body></html>\n",
      escape_html(report.title), style, facts_section(report), steps_section(report.steps),
      shots_section(report), corrections_section(report.results), bandwidth_section(report.results),
      clients_section(report.results));
}

}  // namespace tb
