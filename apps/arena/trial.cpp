#include "arena/trial.hpp"

#include <deque>

#include "arena/bot.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

/// A bot whose frames are also held against the server's truth.
class WatchedBot final : public tb::Pilot {
 public:
  WatchedBot(Bot bot, tb::Lab& lab, RemoteErrorMeter& meter)
      : bot_(std::move(bot)), lab_(lab), meter_(meter) {}

  tb::Game& game() override { return bot_.game(); }
  void before_frame(tb::Client& client, tb::Time now) override { bot_.before_frame(client, now); }
  void after_frame(tb::Client& client, tb::Time now) override {
    bot_.after_frame(client, now);
    meter_.add_frame(client, lab_.server(), lab_.now());
  }

 private:
  Bot bot_;
  tb::Lab& lab_;
  RemoteErrorMeter& meter_;
};

}  // namespace

tb::Result<TrialResults> run_trial(Trial trial) {
  tb::ShotJudge judge;
  const ShotSink sink = [&](const tb::ShotRecord& record) {
    judge.add(record);
    if (trial.shots) trial.shots(record);
  };
  LevelCache levels(LevelCache::Navigation::with);
  Arena arena(levels, {trial.seed, trial.targets ? &*trial.targets : nullptr, sink});
  RemoteErrorMeter meter;
  std::deque<WatchedBot> bots;
  tb::Result<tb::Lab> lab = tb::Lab::create(arena, trial.server, trial.level, trial.seed);
  if (!lab) return tb::fail(lab.error());

  tb::Random seeds(trial.seed, UINT64_MAX);
  for (const Trial::Entrant& entrant : trial.entrants) {
    bots.emplace_back(Bot(levels, {entrant.weapon, sink}, tb::Random(seeds.next())), *lab, meter);
    if (const tb::Result<std::size_t> added = lab->add(bots.back(), entrant.seat); !added)
      return tb::fail(added.error());
  }

  for (tb::Duration played{}; played < trial.duration;) {
    lab->run(std::min<tb::Duration>(1s, trial.duration - played));
    played = lab->now().time_since_epoch();
    if (trial.progress && !trial.progress(played)) break;
  }
  lab->finish();
  return TrialResults{lab->results(), judge.totals(), meter.result(), arena.deaths()};
}

}  // namespace arena
