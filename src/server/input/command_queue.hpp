#pragma once

#include <utility>

#include "protocol/command/command_log.hpp"
#include "protocol/snapshot/snapshot_header.hpp"

namespace tb {

/// One client's commands, which run once each, in order, and never before they are due.
class CommandQueue {
 public:
  struct Command {
    Tick due;
    Codes input;
    const ViewStamp* stamp = nullptr;  ///< Null for a neutral command.
    /// How many new commands came before this one in its datagram. A long frame's commands arrive together.
    std::int64_t place_in_batch = 0;
    std::int64_t waited_ticks = 0;  ///< Ticks between its arrival and its step.
    std::int64_t late_ticks = 0;
  };

  /// How many ticks of commands the server may have to hold, from the latest allowed to the earliest.
  [[nodiscard]] static std::int64_t window(const SessionParameters& params) {
    return params.ticks_in(lateness_budget + longest_lead) + 2;
  }

  /// `layout` must outlive it.
  CommandQueue(const Layout& layout, const SessionParameters& params, Tick joined,
               Memory memory = default_memory());

  /// Queues the commands of `run` that are new. `next` is the next tick that the server will run. Returns the
  /// first of them, even if it is too late or too early to be run.
  std::optional<Tick> add(Tick next, const CommandLog& incoming, CommandLog::Run run);
  /// Notes how long before its tick a command arrived, which the client sets its clock by.
  void note_arrival(Tick command, Duration spare) {
    if (!least_early_ || spare < least_early_->spare) least_early_ = {command, spare};
  }

  /// Returns the next command to run at this tick, if any. Its input and stamp last until the next call.
  [[nodiscard]] std::optional<Command> pop(Tick tick, bool first_of_tick);

  void prefetch_waiting() const {
    prefetch_all(std::span(waiting_.data(), std::min(waiting_.size() + 1, usual_waiting)));
    prefetch_all(std::span(inputs_.data(), std::min(inputs_.size(), usual_waiting * layout_->size())));
    prefetch_line(last_input_.data());
  }

  /// Fills in the command ack's `last_run`, `received`, `missing` and `least_early`.
  void fill_in(CommandAck& ack);

  /// Returns how many neutral commands have run since the last call. They count as starved only once the
  /// client proves to have had more to send, because a client that leaves falls silent too.
  [[nodiscard]] std::uint64_t take_neutral_count() { return std::exchange(neutral_, 0); }
  [[nodiscard]] Tick newest_seen() const { return newest_seen_; }

 private:
  static constexpr std::size_t usual_waiting = 6;

  struct Waiting {
    std::optional<Tick> arrived;
    std::int64_t place_in_batch = 0;
    ViewStamp stamp;
  };

  [[nodiscard]] std::size_t place_of(Tick tick) const {
    return static_cast<std::size_t>(tick - *last_run_ - 1);
  }
  /// Whether the command for `tick` has arrived. `tick` must be after the last command that ran.
  [[nodiscard]] bool has(Tick tick) const {
    return place_of(tick) < waiting_.size() && waiting_[place_of(tick)].arrived;
  }
  void put(Tick tick, Codes input, const Waiting& waiting);
  /// Drops the waiting commands up to and including `tick`, which becomes the last that ran.
  void drop_through(Tick tick);
  [[nodiscard]] bool has_waited_enough(Tick tick) const;
  /// Makes the stand-in for a missing command: default input, except that the look is kept.
  [[nodiscard]] Command neutral(Tick due);

  const Layout* layout_;
  SessionParameters params_;
  /// Element 0 is for the tick after the last command that ran. Few commands wait, so shifting them down
  /// keeps them in the cache, where a ring buffer would not.
  Vector<Waiting> waiting_;
  Vector<Code> inputs_;
  ViewStamp last_stamp_;
  Vector<Code> last_input_;
  std::optional<Tick> last_run_;
  Tick newest_seen_{-1};
  Tick heard_at_;  ///< The tick at which a new command last arrived.
  std::optional<CommandAck::LeastEarly> least_early_;
  std::uint64_t neutral_ = 0;
};

}  // namespace tb
