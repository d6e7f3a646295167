#include "client/input/command_sender.hpp"

namespace tb {
namespace {

/// Below this loss, all three copies of a command are lost less than once in 100,000.
constexpr float clean_loss = 0.02F;
constexpr Duration wary_time = 3s;
/// How many packets carry each command: on a link that is full, on a clean one, and on a lossy one.
constexpr std::size_t fewest_copies = 2, usual_copies = 3, most_copies = 6;

/// With no new command, those that the server lacks are repeated this often.
constexpr Duration idle_repeat_interval = Duration{1s} / 60;
constexpr int max_packets_per_frame = 4;
/// Commands wait at most this long for a link that is full.
constexpr Duration longest_wait = 30ms;
/// Commands that the server has reported missing are sent this often. So are all that it has not confirmed,
/// on a lossy link with room to spare, which rides out a burst of losses without waiting for that report.
constexpr Duration resend_interval = 50ms;

/// Writes as many commands of `run` as fit in `buffer`, oldest first, and leaves the rest in `run`.
Bytes write_some(Epoch epoch, const CommandLog& log, CommandLog::Run& run, std::span<std::uint8_t> buffer) {
  for (CommandLog::Run some = run;; some.last = some.first + (some.last - some.first) * 3 / 4) {
    BitWriter out(buffer);
    PayloadHeader{PayloadKind::commands, epoch}.write(out);
    log.write(some, out);
    if (out.overflowed()) continue;
    run = {some.last + 1, run.last};
    return out.bytes();
  }
}

}  // namespace

CommandSender::CommandSender(Time now, const SessionParameters& params, int packet_rate)
    : params_(params),
      shortest_interval_(Duration{1s} / packet_rate),
      next_allowed_at_(now),
      wary_until_(now + wary_time),
      sent_at_(now),
      all_sent_at_(now),
      gap_sent_at_(now) {}

void CommandSender::on_received(Tick command, std::int64_t missing) {
  received_ = std::max(received_.value_or(command), command);
  missing_ = missing;
}

void CommandSender::send(Time now, Epoch epoch, const CommandLog& log, CommandLog::Run kept,
                         Connection& connection, SendQueue& send_queue) {
  if (kept.first > kept.last) return;
  // Commands older than `longest_lead` are not sent: the server has run neutral commands in their place.
  const Tick oldest =
      std::max({kept.first, received_.value_or(Tick{}) + 1, kept.last - params_.ticks_in(longest_lead)});
  const auto send_run = [&](Tick first, Tick last) {
    CommandLog::Run run{first, last, kept.opens && first == kept.first};
    while (run.first <= run.last) {
      std::array<std::uint8_t, Connection::max_payload_size> buffer;
      connection.send(now, write_some(epoch, log, run, buffer), send_queue);
    }
  };

  const Pacer& pacer = connection.pacer(now);
  const bool is_clean = link_is_clean(now, connection);
  for (int left = packets_due(now, kept.last, is_clean, pacer); left > 0; --left) {
    send_run(std::min(std::max(oldest, first_to_repeat(now, is_clean, pacer)), kept.last), kept.last);
    std::shift_right(newest_sent_.begin(), newest_sent_.end(), 1);
    newest_sent_[0] = kept.last;
    sent_at_ = now;
    next_allowed_at_ = std::max(next_allowed_at_, now - shortest_interval_) + shortest_interval_;
  }

  const Duration patience =
      pacer.payload_credit() > 0 ? resend_interval : connection.sent().retransmit_timeout();
  if (missing_ == 0 || now - gap_sent_at_ < patience) return;
  send_run(oldest, std::min(*received_ + std::exchange(missing_, 0), kept.last));
  gap_sent_at_ = now;
}

int CommandSender::packets_due(Time now, Tick newest, bool is_clean, const Pacer& pacer) const {
  const Duration waited = now - sent_at_;
  if (now < next_allowed_at_) return 0;
  if (pacer.payload_credit() <= 0) return waited >= longest_wait ? 1 : 0;
  // In a long frame the next chance is far off, so on a lossy link several copies go at once.
  const auto repeats =
      std::min<std::int64_t>(waited / idle_repeat_interval, is_clean ? 1 : max_packets_per_frame);
  return std::max(static_cast<int>(repeats), newest > newest_sent_[0] ? 1 : 0);
}

Tick CommandSender::first_to_repeat(Time now, bool is_clean, const Pacer& pacer) {
  const bool repeats_more = !is_clean && pacer.has_room();
  if ((repeats_more || !received_) && now - all_sent_at_ >= resend_interval) {
    all_sent_at_ = now;
    return {};
  }
  const std::size_t copies = repeats_more                 ? most_copies
                             : pacer.payload_credit() > 0 ? usual_copies
                                                          : fewest_copies;
  return newest_sent_.at(copies - 1) + 1;
}

bool CommandSender::link_is_clean(Time now, const Connection& connection) {
  const bool server_is_silent = connection.silence(now) > 50ms + params_.snapshot_interval();
  if (missing_ > 0 || server_is_silent || connection.sent().loss() > clean_loss)
    wary_until_ = now + wary_time;
  return now >= wary_until_;
}

}  // namespace tb
