#pragma once

#include <utility>

#include "sim/command_log.hpp"
#include "sim/snapshot.hpp"

namespace tb {

/// One client's commands, which run once each, in order, and never before they are due.
class CommandQueue {
 public:
  struct Command {
    Tick due;
    Codes input;
    const Stamp* stamp = nullptr;  ///< Null for a neutral command.
    /// How many new commands came before it in one datagram: those of a long frame come together.
    std::int64_t place_in_batch = 0;
    std::int64_t waited_ticks = 0;  ///< Between arriving and running.
    std::int64_t late_ticks = 0;
  };

  /// The span of ticks that a log must hold.
  [[nodiscard]] static std::int64_t window(const Terms& terms) {
    return terms.ticks_in(lateness_budget + longest_lead) + 2;
  }

  /// `layout` must outlive it.
  CommandQueue(const Layout& layout, const Terms& terms, Tick joined, Memory memory = default_memory());

  /// Takes those of a datagram's commands that are new. `next` is the next tick that the server will run.
  void add(Tick next, const CommandLog& incoming, CommandLog::Run run);

  /// The next command to run at this tick, if any. It lasts until the next call.
  [[nodiscard]] std::optional<Command> pop(Tick tick, bool first_of_tick);

  void prefetch_next_to_run() const {
    prefetch_command(last_run_.value_or(Tick{}) + 1);
    prefetch_line(last_input_.data());
  }
  void prefetch_next_to_come() const {
    for (const int ahead : {1, 2}) prefetch_command(newest_seen_ + ahead);
  }

  /// Fills in the parts of a report that concern commands.
  void report(Report& report);

  /// Neutral steps count as starved only once the client proves to have had more to say: a client that leaves
  /// falls silent too. Returns those not yet counted.
  [[nodiscard]] std::uint64_t take_neutral_count() { return std::exchange(neutral_, 0); }

 private:
  struct Arrival {
    Tick at;
    std::int64_t place_in_batch = 0;
  };

  void prefetch_command(Tick tick) const {
    log_.prefetch_command(tick);
    prefetch_line(&arrivals_[log_.index(tick)]);
  }
  [[nodiscard]] bool has_waited_enough(Tick tick) const;
  [[nodiscard]] Command neutral(Tick due);

  const Layout* layout_;
  Terms terms_;
  CommandLog log_;
  Vector<Arrival> arrivals_;
  Vector<Code> last_input_;
  std::optional<Tick> last_run_;
  Tick newest_seen_{-1};
  Tick heard_at_;  ///< When a new command last came.
  std::optional<Report::Tightest> tightest_;
  std::uint64_t neutral_ = 0;
};

}  // namespace tb
