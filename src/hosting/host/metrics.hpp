#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <tickback/server.hpp>
#include <tickback/webrtc.hpp>

#include "hosting/query/responder.hpp"

namespace tb::host {

struct Histogram {
  static constexpr std::size_t most_bounds = 12;

  std::span<const double> bounds;  ///< Rising.
  /// Of each bucket alone. The one after the bounds has no top.
  std::array<std::uint64_t, most_bounds + 1> counts{};
  double sum = 0;

  void add(double value) {
    ++counts[static_cast<std::size_t>(std::ranges::lower_bound(bounds, value) - bounds.begin())];
    sum += value;
  }
};

inline constexpr std::array tick_bounds{50e-6, 100e-6, 250e-6, 500e-6, 1e-3, 2e-3,
                                        4e-3,  8e-3,   16e-3,  50e-3,  0.25};
inline constexpr std::array ping_bounds{0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0};
inline constexpr std::array loss_bounds{0.0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5};

/// All that /metrics shows.
struct Metrics {
  std::string version, hostname, map;
  int players = 0, bots = 0, seats = 0;
  bool draining = false;
  ServerStats server;
  query::Responder::Stats queries;
  WebRtcGateway::Stats webrtc;
  std::size_t relayed = 0;
  std::uint64_t dropped_filtered = 0, send_failures = 0;
  std::array<std::uint64_t, 32> endings{};  ///< By `Disconnect::Reason`.
  Histogram tick_time{tick_bounds}, ping{ping_bounds}, loss_in{loss_bounds}, loss_out{loss_bounds};

  /// In Prometheus's text format.
  [[nodiscard]] std::string text() const;
};

}  // namespace tb::host
