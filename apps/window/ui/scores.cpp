#include <fmt/core.h>

#include <algorithm>

#include "window/scene/models.hpp"
#include "window/ui/hud.hpp"

namespace window {
namespace {

constexpr float board_width = 620;
constexpr float row_height = 27;
constexpr std::size_t max_rows = 15;

std::string title_of(const arena::MatchState& match, const std::vector<arena::Standing>& ranking) {
  if (!match.intermission) return arena::plain_text(match.map.view());
  if (match.teams) {
    if (match.red_frags == match.blue_frags) return "A draw";
    return match.red_frags > match.blue_frags ? "Red wins" : "Blue wins";
  }
  if (ranking.empty() || (ranking.size() > 1 && ranking[0].frags == ranking[1].frags)) return "A draw";
  return fmt::format("{} wins", ranking[0].name.view());
}

std::string subtitle_of(const Frame& frame) {
  const arena::MatchState& match = frame.scores.match();
  std::string text =
      match.teams ? fmt::format("Red {}, blue {}", match.red_frags, match.blue_frags) : "Free-for-all";
  const std::optional<tb::Duration> left = time_left(frame);
  if (match.intermission)
    return text + fmt::format(". Next: {}, in {}", arena::plain_text(match.next_map.view()),
                              clock_text(left.value_or(tb::Duration{})));
  if (match.frag_limit > 0) text += fmt::format(", first to {}", match.frag_limit);
  return left ? text + ", " + clock_text(*left) + " left" : text;
}

void draw_numbers(const Canvas& canvas, Point row, const std::array<std::string, 3>& texts, Colour colour) {
  for (std::size_t i = 0; i < texts.size(); ++i)
    canvas.text(row + Point{board_width - 190 + 82 * static_cast<float>(i), 4}, texts[i], colour, Font::small,
                Align::right);
}

}  // namespace

void draw_scores(const Canvas& canvas, const Frame& frame) {
  std::vector<arena::Standing> rows = frame.scores.ranking();
  const std::string title = title_of(frame.scores.match(), rows);
  const std::size_t left_out = rows.size() - std::min(rows.size(), max_rows);
  // The viewer always has a row.
  const auto own = std::ranges::find(rows, frame.view.viewer(), &arena::Standing::client);
  if (own != rows.end() && own - rows.begin() >= static_cast<std::ptrdiff_t>(max_rows))
    rows[max_rows - 1] = *own;
  rows.resize(rows.size() - left_out);
  std::ranges::stable_sort(rows, {}, &arena::Standing::side);

  Point at{canvas.centre().x - board_width / 2, 76};
  const auto lines = static_cast<float>(rows.size() + (left_out > 0 ? 1 : 0));
  canvas.fill(at, {board_width, 116 + row_height * lines}, backing.with_alpha(0.88F), 9);
  canvas.text(at + Point{26, 16}, title, accent, Font::medium);
  canvas.text(at + Point{26, 44}, subtitle_of(frame), faint_ink);
  at.y += 72;
  draw_numbers(canvas, at, {"frags", "deaths", "ping"}, faint_ink);
  for (const arena::Standing& row : rows) {
    at.y += row_height;
    canvas.fill(at + Point{14, 0}, {board_width - 28, row_height - 3},
                ink.with_alpha(row.client == frame.view.viewer() ? 0.18F : 0.04F), 4);
    canvas.fill(at + Point{14, 0}, {5, row_height - 3}, colour_of(row.side, row.client));
    canvas.text(at + Point{28, 4}, row.name.view());
    const bool watches = row.side == arena::Side::spectator;
    draw_numbers(canvas, at,
                 {watches ? "watching" : std::to_string(row.frags), watches ? "" : std::to_string(row.deaths),
                  std::to_string(row.ping_ms)},
                 watches ? faint_ink : ink);
  }
  if (left_out > 0)
    canvas.text(at + Point{28, row_height + 4}, fmt::format("and {} more", left_out), faint_ink);
}

}  // namespace window
