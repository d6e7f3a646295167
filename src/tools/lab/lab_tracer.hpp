#pragma once

#include <tickback/shots.hpp>

#include "sim/step/replay_observer.hpp"

namespace tb {

/// Judges every shot that a lab's steps fire, and passes what happens on clients to the server's recorders.
class LabTracer final : public Tracer {
 public:
  /// This must outlive the server's last update, and so for each client.
  explicit LabTracer(Server& server) : observers_(observers_of(server)) { observers_.lab_tracer = this; }
  using Tracer::trace;

  void on_ray(const Cast& cast) override;
  void on_correction(const Difference& difference) override;

  [[nodiscard]] ShotTotals totals() const { return judge_.totals(); }

 private:
  ReplayObservers& observers_;
  ShotJudge judge_;
};

}  // namespace tb
