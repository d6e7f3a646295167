#include "server/command_queue.hpp"

namespace tb {
namespace {

/// A client needs a snapshot before it can give its first command, and that command a trip back.
constexpr Duration first_command_grace = 2s;

}  // namespace

CommandQueue::CommandQueue(const Layout& layout, const Terms& terms, Tick joined, Memory memory)
    : layout_(&layout),
      terms_(terms),
      log_(layout, window(terms), memory),
      arrivals_(log_.size(), memory),
      last_input_(layout.defaults.begin(), layout.defaults.end(), memory),
      heard_at_(joined) {}

void CommandQueue::add(Tick next, const CommandLog& incoming, CommandLog::Run run) {
  const Tick furthest = next + terms_.ticks_in(longest_lead);
  if (!last_run_ && run.opens && run.first <= furthest) {
    last_run_ = std::max({run.first, next - terms_.ticks_in(lateness_budget), Tick{1}}) - 1;
  }

  std::int64_t place = 0;
  for (Tick tick = run.first; tick <= run.last; ++tick) {
    const bool wanted = last_run_ && tick > *last_run_ && tick <= furthest && !log_.has(tick);
    if (!wanted && tick <= newest_seen_) continue;
    // Even one that is far too late or too early tells the client how to set its clock.
    if (!tightest_ || tick - next < tightest_->spare_ticks) tightest_ = {tick, tick - next};
    if (wanted) {
      log_.put(tick, incoming.input(tick), incoming.stamp(tick));
      arrivals_[log_.index(tick)] = {next, place};
      heard_at_ = next;
    }
    ++place;
  }
  newest_seen_ = std::max(newest_seen_, std::min(run.last, furthest));
}

std::optional<CommandQueue::Command> CommandQueue::pop(Tick tick, bool first_of_tick) {
  if (!last_run_ && tick - heard_at_ >= terms_.ticks_in(first_command_grace)) last_run_ = tick - 1;
  if (!last_run_ || *last_run_ >= tick) return std::nullopt;

  // Only ticks that the server skipped can put a client further behind than its budget.
  const Tick due = std::max(*last_run_ + 1, tick - terms_.ticks_in(lateness_budget));
  neutral_ += static_cast<std::uint64_t>(due - *last_run_ - 1);
  last_run_ = due - 1;
  if (!log_.has(due)) {
    if (!first_of_tick || !has_waited_enough(tick)) return std::nullopt;
    return neutral(due);
  }

  last_run_ = due;
  copy_all(log_.input(due), last_input_.begin());
  const Arrival& arrival = arrivals_[log_.index(due)];
  return Command{due, last_input_, &log_.stamp(due), arrival.place_in_batch, tick - arrival.at, tick - due};
}

bool CommandQueue::has_waited_enough(Tick tick) const {
  return tick - heard_at_ >= terms_.ticks_in(longest_silence) ||
         tick - *last_run_ > terms_.ticks_in(lateness_budget);
}

CommandQueue::Command CommandQueue::neutral(Tick due) {
  for (const FieldLayout& field : layout_->fields) {
    if (field.latch == Latch::look) continue;
    copy_all(field.of(Codes(layout_->defaults)), field.of(std::span(last_input_)).begin());
  }
  last_run_ = due;
  ++neutral_;
  return {due, last_input_};
}

void CommandQueue::report(Report& report) {
  report.last_run = last_run_;
  report.received = last_run_.value_or(heard_at_);
  while (last_run_ && log_.has(report.received + 1)) ++report.received;
  report.tightest = std::exchange(tightest_, std::nullopt);
}

}  // namespace tb
