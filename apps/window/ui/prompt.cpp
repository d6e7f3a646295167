#include "window/ui/prompt.hpp"

#include <SDL.h>

#include <algorithm>
#include <utility>

#include "arena/shared/messages.hpp"

namespace window {
namespace {

constexpr std::size_t longest_history = 1000;

}  // namespace

Prompt::Outcome Prompt::handle(const SDL_Event& event) {
  if (event.type == SDL_TEXTINPUT) append(event.text.text);
  if (event.type != SDL_KEYDOWN) return Outcome::typing;
  switch (event.key.keysym.sym) {
    case SDLK_RETURN:
    case SDLK_KP_ENTER: return Outcome::entered;
    case SDLK_ESCAPE: return Outcome::abandoned;
    case SDLK_TAB: return Outcome::wants_completion;
    case SDLK_UP: recall(recalled_ + 1); break;
    case SDLK_DOWN: recall(std::max<std::size_t>(recalled_, 1) - 1); break;
    case SDLK_BACKSPACE:
      while (text_.size() > 1 && (text_.back() & 0xC0) == 0x80) text_.pop_back();
      if (!text_.empty()) text_.pop_back();
      break;
    case SDLK_v:
      if ((event.key.keysym.mod & KMOD_CTRL) != 0) {
        char* pasted = SDL_GetClipboardText();
        append(arena::plain_text(
            std::string_view(pasted).substr(0, max_bytes_ - std::min(max_bytes_, text_.size()))));
        SDL_free(pasted);
      }
      break;
    default: break;
  }
  return Outcome::typing;
}

void Prompt::append(std::string_view typed) {
  if (text_.size() + typed.size() <= max_bytes_) text_ += typed;
}

void Prompt::recall(std::size_t lines_back) {
  recalled_ = std::min(lines_back, history_.size());
  text_ = recalled_ > 0 ? history_[recalled_ - 1] : "";
}

std::string Prompt::take() {
  if (!text_.empty()) history_.push_front(text_);
  if (history_.size() > longest_history) history_.pop_back();
  recalled_ = 0;
  return std::exchange(text_, {});
}

}  // namespace window
