#include "window/ui/net_graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "window/scene/overlays.hpp"

namespace window {
namespace {

constexpr tb::Duration graph_span = std::chrono::seconds(6);
constexpr tb::Duration sample_interval = std::chrono::milliseconds(40);

float in_ms(tb::Duration time) { return static_cast<float>(tb::to_seconds(time) * 1000); }

/// Shows where the time goes between a player's input and another's screen, as a bar with its parts named.
void draw_delay(const Canvas& canvas, Point corner, float width, const tb::ClientStats& stats) {
  const float total_ms = std::max(1.F, in_ms(stats.link.round_trip + stats.added_delay()));
  Point bar = corner;
  for (const auto& [name, time, colour, place] :
       {std::tuple("wire", stats.link.round_trip, accent, 0.F),
        std::tuple("command", stats.command_buffer, ink, 0.3F),
        std::tuple("view", stats.view_buffer, as_predicted, 0.72F)}) {
    const Point size{width * in_ms(time) / total_ms, 6};
    canvas.fill(bar, size, colour);
    canvas.text(corner + Point{width * place, 10}, fmt::format("{} {:.0f}", name, in_ms(time)), colour);
    bar = bar + Point{size.x, 0};
  }
}

}  // namespace

void NetGraph::record(tb::Time now, const tb::ClientStats& stats) {
  ++frames_;
  oldest_update_ = std::max(oldest_update_, stats.update_age);
  if (!samples_.empty() && now - samples_.back().at < sample_interval) return;
  samples_.push_back({now, stats, frames_, std::exchange(oldest_update_, {})});
  while (now - samples_.front().at > graph_span) samples_.pop_front();
}

void NetGraph::draw(const Canvas& canvas) const {
  if (samples_.size() < 2) return;
  constexpr float plot_width = 300;
  constexpr float plot_height = 64;
  const Point corner = canvas.size() - Point{344, 320};
  canvas.fill(corner, {324, 214}, backing.with_alpha(0.8F), 7);
  float top_ms = 50;
  for (const Sample& sample : samples_) {
    while (top_ms < std::max(in_ms(sample.stats.link.round_trip), in_ms(sample.oldest_update)) * 1.1F)
      top_ms *= 2;
  }
  const auto point = [&](std::size_t i, tb::Duration value) {
    const float age = in_ms(samples_.back().at - samples_[i].at) / in_ms(graph_span);
    return corner + Point{12 + plot_width * (1 - age), 12 + plot_height * (1 - in_ms(value) / top_ms)};
  };
  for (std::size_t i = 1; i < samples_.size(); ++i) {
    const Sample& before = samples_[i - 1];
    const Sample& sample = samples_[i];
    const Point bar = point(i - 1, sample.oldest_update);
    canvas.fill(bar, point(i, {}) - bar, as_predicted.with_alpha(0.55F));
    canvas.line(point(i - 1, before.stats.link.round_trip), point(i, sample.stats.link.round_trip), accent,
                2);
    if (sample.stats.corrections > before.stats.corrections)
      canvas.fill(point(i, {}) + Point{-1, 2}, {2, 6}, alarm);
  }
  canvas.text(corner + Point{12, 5}, fmt::format("{:.0f} ms", top_ms), faint_ink);

  const Sample& last = samples_.back();
  const Sample& first = samples_[samples_.size() - std::min<std::size_t>(samples_.size(), 25)];
  const auto a_second = [&](std::uint64_t now, std::uint64_t then) {
    return static_cast<double>(now - then) / tb::to_seconds(last.at - first.at);
  };
  const tb::ClientStats& stats = last.stats;
  const std::array<std::pair<std::string, Colour>, 8> figures{{
      {fmt::format("ping {:.0f} ±{:.0f} ms", in_ms(stats.link.round_trip), in_ms(stats.link.jitter)), accent},
      {fmt::format("update age {:.0f} ms", in_ms(stats.update_age)), as_predicted},
      {fmt::format("corrections {}", stats.corrections), alarm},
      {fmt::format("added delay {:.0f} ms", in_ms(stats.added_delay())), ink},
      {fmt::format("in {:.1f} kB/s",
                   a_second(stats.traffic.bytes_received, first.stats.traffic.bytes_received) / 1000),
       ink},
      {fmt::format("out {:.1f} kB/s",
                   a_second(stats.traffic.bytes_sent, first.stats.traffic.bytes_sent) / 1000),
       ink},
      {fmt::format("loss {:.0f}% / {:.0f}%", stats.link.loss_in * 100, stats.link.loss_out * 100), ink},
      {fmt::format("{:.0f} fps", a_second(last.frames, first.frames)), ink},
  }};
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const std::size_t row = i / 2;
    canvas.text(corner + Point{i % 2 == 0 ? 12.F : 164.F, 92 + 20 * static_cast<float>(row)},
                figures[i].first, figures[i].second);
  }
  draw_delay(canvas, corner + Point{12, 176}, plot_width, stats);
}

void draw_experiment(const Canvas& canvas, const Experiment& experiment, const tb::Switches& in_force) {
  Point at{20, 20};
  const auto note = [&](std::string_view text, Colour colour) {
    canvas.fill(at, canvas.measure(text) + Point{20, 10}, backing, 5);
    canvas.text(at + Point{10, 5}, text, colour);
    at.y += 30;
  };
  const auto& [ping, jitter, loss] = experiment.impairment;
  if (experiment.impairment != Impairment{})
    note(fmt::format("+{:.0f} ms ping, ±{:.0f} ms, {:.0f}% loss", ping, jitter, loss), accent);
  if (!in_force.predict) note("Prediction is off", alarm);
  if (!in_force.rewind) note("Rewinding is off", alarm);
  if (in_force.dead_reckon) note("Dead reckoning", as_predicted);
}

}  // namespace window
