#include "arena/measure/trial.hpp"

#include <deque>

#include "arena/bots/bot.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

/// Time for the slowest bolt to land.
constexpr tb::Duration drain_timeout = 5s;

struct Meters {
  RemoteErrorMeter remote_error;
  SightMeter sight;
  std::function<void(const Bot&, const tb::Client&, const Level&)> frames;
};

/// A bot whose frames are also held against the server's truth.
class WatchedBot final : public tb::Pilot {
 public:
  WatchedBot(Bot bot, tb::Lab& lab, const Arena& arena, Meters& meters)
      : bot_(std::move(bot)), lab_(lab), arena_(arena), meters_(meters) {}

  tb::Game& game() override { return bot_.game(); }
  void retire() { bot_.retire(); }
  void before_frame(tb::Client& client, tb::Time now) override { bot_.before_frame(client, now); }
  void after_frame(tb::Client& client, tb::Time now) override {
    bot_.after_frame(client, now);
    meters_.remote_error.add_frame(client, lab_.server(), lab_.now());
    if (meters_.frames) meters_.frames(bot_, client, *arena_.level());
    if (arena_.rules().cull_hidden) meters_.sight.add_frame(client, lab_.server(), *arena_.level());
  }

 private:
  Bot bot_;
  tb::Lab& lab_;
  const Arena& arena_;  ///< The server's.
  Meters& meters_;
};

}  // namespace

tb::Result<TrialResults> run_trial(Trial trial) {
  tb::ShotJudge judge;
  const ShotSink sink = [&](const tb::ShotRecord& record) {
    judge.add(record);
    if (trial.shots) trial.shots(record);
  };
  LevelCache levels(LevelCache::Navigation::with);
  if (trial.prepared) levels.keep({trial.level, trial.prepared});
  Arena arena(levels, {.seed = trial.seed,
                       .targets = trial.targets ? &*trial.targets : nullptr,
                       .shots = sink,
                       .dead_trigger = trial.dead_trigger});
  Arena twin(levels);
  tb::StepCheck check(arena, twin);
  tb::Game& game = trial.check_steps ? static_cast<tb::Game&>(check) : arena;
  Meters meters{{}, {}, trial.frames};
  std::deque<WatchedBot> bots;
  tb::Result<tb::Lab> lab = tb::Lab::create(game, trial.server, trial.level, trial.seed);
  if (!lab) return tb::fail(lab.error());

  if (!trial.record.empty()) {
    if (const tb::Result<> begun = arena.record(lab->server(), trial.record); !begun)
      return tb::fail(begun.error());
  }

  tb::Random seeds(trial.seed, UINT64_MAX);
  for (const Trial::BotConfig& bot_config : trial.bot_configs) {
    bots.emplace_back(Bot(levels, {bot_config.weapon, sink, bot_config.sprays}, tb::Random(seeds.next())),
                      *lab, arena, meters);
    if (const tb::Result<std::size_t> added =
            lab->add(bots.back(), bot_config.seat,
                     {.name = bot_name(bots.size() - 1), .dead_reckon = bot_config.dead_reckon});
        !added)
      return tb::fail(added.error());
  }

  StuckDetector stuck_detector;
  for (tb::Duration played{}; played < trial.duration;) {
    lab->run(std::min(StuckDetector::interval, trial.duration - played));
    played = lab->now().time_since_epoch();
    arena.wait_for_map();
    arena.advance(lab->server());
    stuck_detector.check(lab->server(), *arena.level());
    if (trial.progress && !trial.progress(played)) break;
  }
  for (WatchedBot& bot : bots) bot.retire();
  for (const tb::Time end = lab->now() + drain_timeout; !lab->server().clients().empty() && lab->now() < end;)
    lab->run(50ms);
  lab->finish();
  return TrialResults{lab->results(),
                      judge.totals(),
                      meters.remote_error.result(),
                      arena.deaths(),
                      stuck_detector.counts(),
                      arena.rules().cull_hidden ? std::optional(meters.sight.counts()) : std::nullopt,
                      arena.stop_recording(),
                      trial.check_steps ? std::optional(check.findings()) : std::nullopt};
}

}  // namespace arena
