#pragma once

#include <array>
#include <optional>
#include <tickback/settings.hpp>

namespace window {

enum class Action : std::uint8_t {
  forward,
  back,
  left,
  right,
  jump,
  crouch,
  fire,
  use,
  turn_around,
  machinegun,
  shotgun,
  lightning,
  rail,
  rocket,
  grenade,
  laser,
  next_weapon,
  previous_weapon,
  mark,
  give,
  chat,
  team_chat,
  scores,
  console,
  net_panel,
};

struct ActionInfo {
  const char* name;  ///< Its setting is `key.` and this.
  const char* title;
  const char* default_key;
};

/// In the order of `Action`.
inline constexpr auto actions = std::to_array<ActionInfo>({
    {"forward", "Forward", "W"},
    {"back", "Back", "S"},
    {"left", "Left", "A"},
    {"right", "Right", "D"},
    {"jump", "Jump", "Space"},
    {"crouch", "Crouch", "Left Ctrl"},
    {"fire", "Fire", "Mouse1"},
    {"use", "Use", "E"},
    {"turn_around", "Turn round (Doom)", "X"},
    {"machinegun", "Machinegun", "1"},
    {"shotgun", "Shotgun", "2"},
    {"lightning", "Lightning", "3"},
    {"rail", "Rail", "4"},
    {"rocket", "Rocket", "5"},
    {"grenade", "Grenade", "6"},
    {"laser", "Laser", "7"},
    {"next_weapon", "Next weapon", "WheelDown"},
    {"previous_weapon", "Previous weapon", "WheelUp"},
    {"mark", "Mark a place", "Q"},
    {"give", "Give ammunition", "G"},
    {"chat", "Chat", "T"},
    {"team_chat", "Team chat", "Y"},
    {"scores", "Scores", "Tab"},
    {"console", "Console", "`"},
    {"net_panel", "Network panel", "F1"},
});

/// What a player sets, and finds as it was next time.
struct Preferences {
  std::string name = "Player";
  std::string master = {};
  float sensitivity = 2.5F;
  bool invert_mouse = false;
  float field_of_view = 105;
  bool smooth_stairs = true;
  float volume = 0.7F;
  bool fullscreen = false;
  bool vsync = true;
  int max_fps = 0;
  bool antialias = true;
  bool net_graph = false;
  bool killcam = true;
  std::array<std::string, actions.size()> keys = default_keys();

  [[nodiscard]] static std::array<std::string, actions.size()> default_keys();
  [[nodiscard]] std::string& key(Action action) { return keys[static_cast<std::size_t>(action)]; }
  [[nodiscard]] const std::string& key(Action action) const { return keys[static_cast<std::size_t>(action)]; }

  /// Those that mean the same in a browser.
  void add_play_settings_to(tb::Settings& settings);

  // The rest is for the window alone, in preferences_file.cpp.

  void add_to(tb::Settings& settings);

  /// No file gives the defaults.
  [[nodiscard]] static tb::Result<Preferences> load(const std::string& path);
  /// Whole or not at all.
  [[nodiscard]] tb::Result<> save(const std::string& path) const;

  friend bool operator==(const Preferences&, const Preferences&) = default;
};

}  // namespace window
