#pragma once

#include <utility>

#include "sim/step/tracer.hpp"
#include "tools/demo/trace_format.hpp"

namespace tb::demo {

/// Makes the records of one file's trace chunks.
class TraceWriter final : public Tracer {
 public:
  /// `source` must last until the last call of `add_level` or `sample`.
  explicit TraceWriter(TraceSource& source) : source_(&source), counts_at_start_(source.traffic_counts()) {}

  void on_ray(const Cast& cast) override;
  void on_reported_ray(const TracedRay& ray) override { write_trace(ray, out_); }
  void on_correction(const Difference& difference) override;
  void on_cause(const TracedCause& cause) override { write_trace(cause, out_); }

  void add_level(Tick tick) { write_trace_level(tick, source_->level_triangles(), out_); }
  void add_player(const TracedPlayer& player) { write_trace(player, out_); }
  /// Adds each client's link, and the traffic so far.
  void sample();

  [[nodiscard]] std::size_t size() { return out_.bytes().size(); }
  [[nodiscard]] Buffer take() { return std::exchange(out_.bytes(), {}); }

 private:
  void add_target(EntityId entity, const Hitboxes& among, const Cast& cast);

  TraceSource* source_;
  std::vector<std::uint64_t> counts_at_start_;
  NumberWriter out_;
  TracedRay ray_;  ///< Kept for its memory.
};

}  // namespace tb::demo
