// What the page may ask of the arena. page/arena.ts wraps these. Text that they return lasts until the next
// call, and where it stands for a failure it is empty after a success.

#include <algorithm>

#include "web/page.hpp"
#include "web/player.hpp"
#include "web/scenery.hpp"
#include "window/sound/synth.hpp"

namespace web {
namespace {

std::unique_ptr<Player>& player() {
  static std::unique_ptr<Player> only;
  return only;
}

const char* lend(std::string text) {
  static std::string lent;
  return (lent = std::move(text)).c_str();
}

const char* trouble_of(const tb::Result<>& result) { return result ? "" : lend(result.error().message); }

std::optional<window::Action> action_named(std::string_view name) {
  const std::span actions(window::actions);
  const auto found = std::ranges::find(actions, name, &window::ActionInfo::name);
  return found != actions.end() ? std::optional(static_cast<window::Action>(found - actions.begin()))
                                : std::nullopt;
}

}  // namespace

/// A WebGL 2 context must be current.
PAGE_EXPORT const char* arena_start(bool has_graphics_card) {
  return trouble_of(window::Renderer::create(has_graphics_card).map([](window::Renderer&& renderer) {
    player() = std::make_unique<Player>(std::move(renderer));
  }));
}

PAGE_EXPORT const char* arena_set(const char* name, const char* value) {
  return trouble_of(player()->settings().set(name, value));
}
PAGE_EXPORT const char* arena_get(const char* name) {
  return lend(player()->settings().get(name).value_or(""));
}

PAGE_EXPORT const char* arena_join(const char* name, const char* secret_key, const char* server_key,
                                   const char* password) {
  return trouble_of(player()->join(name, secret_key, server_key, password));
}
PAGE_EXPORT void arena_leave() { player()->leave(); }
PAGE_EXPORT const char* arena_status() { return lend(player()->status()); }
PAGE_EXPORT const char* arena_shot_log() { return player()->shot_log().c_str(); }
PAGE_EXPORT const char* arena_last_frame() { return player()->last_frame().c_str(); }

PAGE_EXPORT void arena_receive(const std::uint8_t* bytes, std::size_t size) {
  player()->receive({bytes, size});
}
PAGE_EXPORT void arena_run_frame(int width, int height, bool with_panel, bool is_typing) {
  player()->run_frame({width, height}, with_panel, is_typing);
}
PAGE_EXPORT void arena_run_unseen() { player()->run_unseen(); }

PAGE_EXPORT void arena_press(const char* action) {
  if (const std::optional<window::Action> known = action_named(action)) player()->press(*known);
}
PAGE_EXPORT void arena_release(const char* action) {
  if (const std::optional<window::Action> known = action_named(action)) player()->controls().release(*known);
}
PAGE_EXPORT void arena_release_all() { player()->controls().release_all(); }
PAGE_EXPORT void arena_turn(float right, float down) { player()->controls().turn(right, down); }

PAGE_EXPORT void arena_say(const char* text, bool to_team) {
  player()->send(arena::Say{arena::ChatText(text), to_team});
}
PAGE_EXPORT void arena_choose_side(const char* name) {
  if (const tb::Result<arena::Side> side = window::side_named(name)) player()->send(arena::ChooseSide{*side});
}
PAGE_EXPORT void arena_announce(const char* text) { player()->announce(text); }

PAGE_EXPORT int arena_sample_rate() { return window::sample_rate; }
/// Fills `samples` with left and right in turn.
PAGE_EXPORT void arena_mix(float* samples, std::size_t count) { player()->mixer().mix({samples, count}); }

PAGE_EXPORT void arena_make_scenery(const char* map, std::size_t size) { make_scenery({map, size}); }
PAGE_EXPORT void arena_take_scenery(const std::uint8_t* bytes, std::size_t size) {
  take_scenery({bytes, size}, player()->scenery());
}

}  // namespace web
