#pragma once

#include "net/channel/connection.hpp"
#include "protocol/control/messages.hpp"
#include "sim/step/trace_reports.hpp"

namespace tb {

/// Reports a client's shots and corrections to a server that asks for them.
class TraceReporter final : public Tracer {
 public:
  /// Both must outlive it.
  TraceReporter(const Policy& policy, std::optional<Connection>& connection)
      : policy_(policy), connection_(connection) {}

  /// A link that is falling behind has better uses, so reports are then left out.
  [[nodiscard]] bool is_listening() const override {
    return policy_.wants_reports && connection_ && connection_->sender().bytes_waiting() < most_bytes_waiting;
  }
  void on_ray(const Cast& cast) override { send(write_shot_report, cast); }
  void on_correction(const Difference& difference) override { send(write_correction_report, difference); }

 private:
  static constexpr std::size_t most_bytes_waiting = 4096;

  template <class Record>
  void send(void (*write)(const Record&, BitWriter&), const Record& record) {
    if (!connection_ || !is_listening()) return;
    std::array<std::uint8_t, 256> message;
    BitWriter out(message);
    write(record, out);
    std::ignore = connection_->queue(out.bytes(), Order::on_arrival);
  }

  const Policy& policy_;
  std::optional<Connection>& connection_;
};

}  // namespace tb
