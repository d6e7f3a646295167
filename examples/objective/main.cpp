// Plays the game in the lab with 32 bots, at 80 to 200 ms of ping and 5% loss, and checks what their screens
// show. Usage: objective [SECONDS]

#include <cstdio>
#include <cstdlib>
#include <deque>

#include "checks.hpp"

using namespace std::chrono_literals;

namespace objective {
namespace {

constexpr int players = 32;

class Match {
 public:
  Match() {
    game_.on_shot = [this](const tb::Step& step, const tb::Ray& ray, const tb::Hit& hit) {
      findings_.add_shot(tb::ShotRecord::Side::server, step.client(), step.tick(), ray, hit);
    };
    add_bot(returning_key_);
    while (bots_.size() < players) add_bot(std::nullopt);
    lab_.run_until_playing();
  }

  void play(tb::Duration length) { lab_.run(length); }

  void check_pause() {
    tb::Server& server = lab_.server();
    server.set_paused(true);
    lab_.run(250ms);
    const tb::Tick paused_at = server.tick();
    lab_.run(1s);
    check("ticks in a second's pause", static_cast<double>(server.tick() - paused_at), 0, 0);
    server.set_time_scale(0.25).value();
    server.set_paused(false);
    lab_.run(250ms);
    const tb::Tick slowed_at = server.tick();
    lab_.run(1s);
    check("ticks in a second at a quarter speed", static_cast<double>(server.tick() - slowed_at), 31, 33);
    server.set_time_scale(1).value();
  }

  void check_rejoining() {
    tb::Server& server = lab_.server();
    const tb::ClientId seat = lab_.client(0).id();
    const tb::EntityId soldier = server.owned_by<Soldier>(seat).first_key();
    server.find<Soldier>(soldier)->score = 1000;
    lab_.client(0).leave();
    lab_.run(1s);
    add_bot(returning_key_);
    lab_.run(2s);
    const auto* back = lab_.client(players).view().find<Soldier>(soldier);
    check("score after rejoining", back != nullptr ? back->score : 0, 1000, 1010);
  }

  /// Returns true if every check has held.
  bool finish() {
    lab_.finish();
    for (const auto& [kind, count] : findings_.shots)
      check(("shots " + kind).c_str(), static_cast<double>(count), 1);
    const tb::ShotTotals shots = findings_.judge.totals();
    const tb::LabResults results = lab_.results();
    std::uint64_t inventory_corrections = 0;
    for (const auto& [field, count] : results.corrections_by_field) {
      if (field.starts_with("soldier.items")) inventory_corrections += count;
    }
    const auto count = [this](const char* what, std::uint64_t value, double least, double most = 1e18) {
      check(what, static_cast<double>(value), least, most);
    };
    count("shots in all", shots.shots, 1000);
    count("shots that differ", shots.disagreements + shots.corrected + shots.cancelled, 0, 0);
    count("cars entered or left", findings_.car_handovers, 4);
    count("frames without the car", findings_.frames_without_the_car, 0, 0);
    // At top speed it drives 6 units in a frame. Changing from snapshots to prediction at once would jump
    // 100.
    check("longest move of that car in a frame", findings_.longest_car_move, 0, 30);
    check("widest gap between a rider and the seat", findings_.widest_seat_offset, 0, 0.01);
    count("kicks", findings_.kicks, 1);
    count("kicks that did not move the ball at once", findings_.late_kicks, 0, 0);
    count("most props on one screen", findings_.most_props_seen, 1000);
    count("corrections to inventories", inventory_corrections, 0, 0);
    count("commands starved or clamped", results.server.commands.starved + results.server.commands.clamped, 0,
          0);
    return is_fine_;
  }

 private:
  void add_bot(const std::optional<tb::SecretKey>& key) {
    const auto number = static_cast<int>(bots_.size() % players);
    const tb::Seat seat = tb::Seat::with(80ms + 120ms * number / (players - 1), 5ms, 0.05);
    lab_.add(bots_.emplace_back(bots_.size(), findings_), seat, {.key = key}).value();
  }

  void check(const char* what, double value, double least, double most = 1e18) {
    const bool holds = value >= least && value <= most;
    std::printf("%-44s %12.7g%s\n", what, value, holds ? "" : "  WRONG");
    is_fine_ = is_fine_ && holds;
  }

  Findings findings_;
  Objective game_;
  std::deque<WatchedBot> bots_;
  tb::SecretKey returning_key_ = tb::SecretKey::generate(tb::system_entropy);
  tb::Lab lab_ = tb::Lab::create(game_, {.max_clients = players}).value();
  bool is_fine_ = true;
};

}  // namespace
}  // namespace objective

int main(int count, char** arguments) {
  const double seconds = count > 1 ? std::strtod(arguments[1], nullptr) : 10;
  if (!(seconds >= 1 && seconds <= 1e6))
    return std::fputs("usage: objective [SECONDS]\n", stderr) < 0 ? 1 : 2;
  objective::Match match;
  match.play(tb::from_seconds(seconds / 2));
  match.check_pause();
  match.play(tb::from_seconds(seconds / 2));
  match.check_rejoining();
  return match.finish() ? 0 : 1;
}
