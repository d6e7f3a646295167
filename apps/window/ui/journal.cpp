#include "window/ui/journal.hpp"

#include <algorithm>
#include <tickback/udp.hpp>
#include <utility>

#include "arena/shared/messages.hpp"

namespace window {
namespace {

constexpr std::size_t lines_remembered = 1000;
constexpr std::size_t longest_line = 1024;
constexpr int most_news = 6;
constexpr tb::Duration news_lasts = std::chrono::seconds(9);

}  // namespace

void Journal::add(Line line) {
  line.text = arena::plain_text(std::string_view(line.text).substr(0, longest_line));
  lines_.push_front(std::move(line));
  if (lines_.size() > lines_remembered) lines_.pop_back();
  if (scrolled_ > 0) scroll(1);
}

void Journal::write(std::string_view text, Colour colour) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    add({{}, std::string(line), {}, colour});
    text.remove_prefix(std::min(text.size(), line.size() + 1));
  }
}

void Journal::announce(std::string_view speaker, Colour speakers_colour, std::string_view text,
                       Colour colour) {
  add({speaker.empty() ? "" : arena::plain_text(speaker) + ": ", std::string(text), speakers_colour, colour,
       tb::monotonic_now()});
}

void Journal::scroll(int lines) {
  const std::ptrdiff_t oldest = std::max<std::ptrdiff_t>(std::ssize(lines_) - 1, 0);
  scrolled_ = static_cast<std::size_t>(
      std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(scrolled_) + lines, 0, oldest));
}

float Journal::draw_line(const Canvas& canvas, const Line& line, Point bottom, float width, bool is_news) {
  const Font font = is_news ? Font::small : Font::fixed;
  const float indent = canvas.measure(line.speaker, font).x;
  const float wrap = std::max(width - indent, 120.F);
  const Point size = canvas.measure(line.text, font, wrap);
  const Point at = bottom - Point{0, size.y + 3};
  if (is_news) canvas.fill(at - Point{8, 3}, size + Point{indent + 16, 6}, backing, 4);
  canvas.text(at, line.speaker, line.speakers_colour, font);
  canvas.text(at + Point{indent, 0}, line.text, line.colour, font, Align::left, wrap);
  return size.y + (is_news ? 8.F : 3.F);
}

void Journal::draw_news(const Canvas& canvas, const std::optional<std::string>& prompt) const {
  constexpr float width = 520;
  Point bottom{28, canvas.size().y - 112};
  if (prompt && !prompt->empty())
    bottom.y -= draw_line(canvas, {{}, *prompt + "_", {}, accent}, bottom, width, true) + 4;
  int shown = 0;
  for (const Line& line : lines_) {
    if (!line.announced_at) continue;
    if (++shown > most_news || (!prompt && tb::monotonic_now() - *line.announced_at > news_lasts)) return;
    bottom.y -= draw_line(canvas, line, bottom, width, true);
  }
}

void Journal::draw_console(const Canvas& canvas, std::string_view typed) const {
  const Point size{canvas.size().x, canvas.size().y * 0.55F};
  canvas.fill({}, size, backing.with_alpha(0.96F));
  canvas.fill({0, size.y}, {size.x, 2}, accent);
  Point bottom{14, size.y - 8};
  bottom.y -=
      draw_line(canvas, {"> ", std::string(typed) + "_", accent, ink}, bottom, size.x - 28, false) + 6;
  for (std::size_t i = scrolled_; i < lines_.size() && bottom.y > 0; ++i)
    bottom.y -= draw_line(canvas, lines_[i], bottom, size.x - 28, false);
}

}  // namespace window
