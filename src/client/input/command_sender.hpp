#pragma once

#include "net/channel/connection.hpp"
#include "protocol/command/command_log.hpp"
#include "protocol/control/messages.hpp"

namespace tb {

/// Sends each command in the frame that makes it, and chooses which earlier commands each packet repeats. On
/// a lossy link it repeats more. On a narrow link it repeats fewer, and sends fewer packets.
class CommandSender {
 public:
  CommandSender(Time now, const SessionParameters& params, int packet_rate);

  /// Notes that the server needs no command up to and including `command`, and lacks `missing` after it.
  void on_received(Tick command, std::int64_t missing);
  /// Sends the packets that are due. `kept` is the run of unconfirmed commands in `log`.
  void send(Time now, Epoch epoch, const CommandLog& log, CommandLog::Run kept, Connection& connection,
            SendQueue& send_queue);

 private:
  [[nodiscard]] bool link_is_clean(Time now, const Connection& connection);
  [[nodiscard]] int packets_due(Time now, Tick newest, bool is_clean, const Pacer& pacer) const;
  /// Returns the oldest command that the next packet should carry, if the server lacks it.
  [[nodiscard]] Tick first_to_repeat(Time now, bool is_clean, const Pacer& pacer);

  SessionParameters params_;
  Duration shortest_interval_;
  Time next_allowed_at_, wary_until_;
  Time sent_at_, all_sent_at_, gap_sent_at_;
  std::optional<Tick> received_;  ///< Empty until the server has the first command.
  std::int64_t missing_ = 0;
  std::array<Tick, 6> newest_sent_{};  ///< The last command of each recent packet, newest first.
};

}  // namespace tb
