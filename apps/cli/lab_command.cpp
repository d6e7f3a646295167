#include <fmt/format.h>

#include <tickback/udp.hpp>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/lab_plan.hpp"
#include "cli/shot_log.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;

constexpr tb::Duration progress_interval = 2s;

/// Says how far a run has come whenever it has been quiet for a while, and stops it when interrupted.
std::function<bool(tb::Duration)> progress_of(std::string_view what, tb::Duration total) {
  return [what, total, said_at = tb::monotonic_now()](tb::Duration played) mutable {
    if (tb::monotonic_now() - said_at >= progress_interval) {
      said_at = tb::monotonic_now();
      log(fmt::format("{}: {:.0f} of {:.0f} s played", what, tb::to_seconds(played), tb::to_seconds(total)));
    }
    return !interrupted();
  };
}

void summarise(const arena::TrialResults& results, Summary& summary) {
  const tb::ShotTotals& shots = results.shots;
  summary.add("players", results.lab.server.clients_joined);
  summary.add("shots", shots.shots);
  summary.add("screen_hits", shots.screen_hits);
  summary.add("disagreements", shots.disagreements);
  summary.add("disagreements_unexplained", shots.unexplained);
  summary.add("max_view_error", static_cast<double>(shots.max_view_error));
  summary.add("targets_mismatched", shots.targets_mismatched);
  summary.add("shots_clamped", shots.clamped);
  summary.add("shots_corrected", shots.corrected);
  summary.add("shots_cancelled", shots.cancelled);
  summary.add("deaths", results.deaths);
  summary.add("players_stuck", results.movement_counts.stuck);
  summary.add("players_fell_out", results.movement_counts.fell_out);
  summary.add("added_delay_ms", tb::to_seconds(results.lab.added_delay) * 1e3);
  summary.add("remote_error_mean", results.remote_error.mean);
  summary.add("remote_error_p95", results.remote_error.p95);
  if (results.remote_error.widest_step > 0) summary.add("remote_step_max", results.remote_error.widest_step);
  if (results.sight) {
    summary.add("enemies_missing", results.sight->missing);
    summary.add("enemies_withheld_share", results.sight->share_withheld());
  }
  if (results.steps) {
    std::vector<std::string> faults;
    for (const tb::StepFault& fault : results.steps->faults) faults.push_back(to_string(fault));
    summary.add("steps_checked", results.steps->steps);
    summary.add("step_faults", faults);
  }
  summary.add_clients(results.lab.clients);
  summary.add_server(results.lab.server);
}

/// A match that nobody played proves nothing, however clean its figures.
tb::Result<> check_attendance(const arena::TrialResults& results) {
  const std::uint64_t joined = results.lab.server.clients_joined;
  if (joined == 0 && !interrupted())
    return tb::fail("no player got into the match in the time given", tb::Error::Kind::system);
  if (joined < results.lab.clients.size())
    log(fmt::format("only {} of {} players got into the match in the time given", joined,
                    results.lab.clients.size()));
  return {};
}

tb::Result<> check_faults(const arena::TrialResults& results) {
  if (!results.steps || results.steps->faults.empty()) return {};
  return tb::fail("the game's step has faults: see step_faults", tb::Error::Kind::system);
}

/// Plays the match again under each other kind of rewinding, to set the three side by side.
tb::Result<std::string> make_page(const LabPlan& plan, const arena::TrialResults& results) {
  tb::LabReport report{"Tickback lab report", plan.facts, results.lab, {}, {}, results.steps};
  tb::Hitboxes target;
  arena::hitboxes_of({}, target);
  report.target.assign(target.shapes().begin(), target.shapes().end());

  for (const auto& [rewind, name] :
       {std::pair{tb::Rewind::exact, "exact"}, {tb::Rewind::classic, "classic"}, {tb::Rewind::off, "off"}}) {
    if (rewind == plan.trial.server.rewind) {
      report.shots.push_back({name, results.shots});
      continue;
    }
    if (interrupted()) continue;
    arena::Trial again = plan.trial;
    again.server.rewind = rewind;
    again.progress = progress_of(name, again.duration);
    const tb::Result<arena::TrialResults> compared = arena::run_trial(again);
    if (!compared) return tb::fail(compared.error());
    report.shots.push_back({name, compared->shots});
  }
  return to_html(report);
}

}  // namespace

tb::Result<> run_lab(const LabOptions& options, Summary& summary) {
  const tb::Result<LabPlan> plan = LabPlan::make(options);
  if (!plan) return tb::fail(plan.error());
  tb::Result<ShotLog> shots = ShotLog::create(options.run.shot_log);
  if (!shots) return tb::fail(shots.error());
  tb::Result<OutputFile> page = OutputFile::create(options.html);
  if (!page) return tb::fail(page.error());

  arena::Trial trial = plan->trial;
  trial.server.measure_fields = page->is_open();
  trial.shots = shots->sink();
  trial.check_steps = options.check_steps;
  trial.record = options.record;
  trial.progress = progress_of("lab", trial.duration);
  catch_interrupts();
  const tb::Time began = tb::monotonic_now();
  const tb::Result<arena::TrialResults> results = arena::run_trial(trial);
  if (!results) return tb::fail(results.error());
  const double played = tb::to_seconds(results->lab.elapsed);
  log(fmt::format("played {:.0f} s, joining and leaving included,{} at {:.1f} times real time", played,
                  interrupted() ? " until interrupted," : "",
                  played / tb::to_seconds(tb::monotonic_now() - began)));
  summarise(*results, summary);

  if (page->is_open()) {
    const tb::Result<std::string> html = make_page(*plan, *results);
    if (!html) return tb::fail(html.error());
    page->write(*html);
  }
  return page->close()
      .and_then([&] { return shots->close(); })
      .and_then([&] { return results->recording; })
      .and_then([&] { return check_attendance(*results); })
      .and_then([&] { return check_faults(*results); });
}

}  // namespace cli
