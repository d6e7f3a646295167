#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <tickback/files.hpp>

#include "arena/shared/messages.hpp"
#include "files/text.hpp"
#include "window/buttons.hpp"
#include "window/preferences.hpp"

// The file is a heading, and then a line of NAME=VALUE for each setting.

namespace window {
namespace {

constexpr std::string_view settings_heading = "tickback arena settings 1";
constexpr std::size_t max_settings_size = 65536;

}  // namespace

void Preferences::add_to(tb::Settings& settings) {
  settings.add("name", name, 32, "What others call you, from the next time that you join");
  settings.add("master", master, 255, "HOST:PORT of the master whose servers the menu lists");
  add_play_settings_to(settings);
  settings.add("fullscreen", fullscreen, "Fills the display");
  settings.add("vsync", vsync, "Waits for the display");
  settings.add("max_fps", max_fps, 0, 1000, "The most frames a second, from 20; 0 is the display's rate");
  settings.add("antialias", antialias, "Smooth edges and sharp distant surfaces");
  settings.traits("antialias").effect = tb::Settings::Effect::restart;
  for (std::size_t i = 0; i < actions.size(); ++i) {
    const std::string setting = std::string("key.") + actions[i].name;
    settings.add(setting, keys[i], 32, actions[i].title);
    settings.traits(setting).changed = [setting, &key = keys[i]]() -> tb::Result<> {
      if (key.empty() || button_named(key)) return {};
      return tb::fail(setting + " must be a key such as W, Space, Left Shift, Mouse2 or WheelUp");
    };
  }
}

tb::Result<Preferences> Preferences::load(const std::string& path) {
  Preferences loaded;
  if (access(path.c_str(), F_OK) != 0 && errno == ENOENT) return loaded;
  const tb::Result<std::string> text = tb::files::read_text(path, max_settings_size);
  if (!text) return tb::fail(text.error());
  tb::Settings settings;
  loaded.add_to(settings);
  bool has_heading = false;
  std::string_view rest = *text;
  for (int number = 1; !rest.empty(); ++number) {
    const std::size_t end = std::min(rest.find('\n'), rest.size());
    const std::string_view line = tb::files::trimmed(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
    if (line.empty() || line.starts_with('#')) continue;
    if (!std::exchange(has_heading, true)) {
      if (line == settings_heading) continue;
      return tb::files::fail_at(
          path, number, "this version reads files that start with '" + std::string(settings_heading) + "'");
    }
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos) return tb::files::fail_at(path, number, "expected NAME=VALUE");
    const tb::Result<> set =
        settings.set(tb::files::trimmed(line.substr(0, equals)), tb::files::trimmed(line.substr(equals + 1)));
    if (!set) return tb::files::fail_at(path, number, set.error().message);
  }
  return loaded;
}

tb::Result<> Preferences::save(const std::string& path) const {
  Preferences copy = *this;
  tb::Settings settings;
  copy.add_to(settings);
  std::string text = std::string(settings_heading) + "\n";
  for (const tb::Settings::Description& setting : settings.list())
    text += setting.name + "=" + arena::plain_text(settings.get(setting.name).value()) + "\n";

  std::string draft = path + ".XXXXXX";
  const int file = mkstemp(draft.data());
  errno = file < 0 ? errno : ENOSPC;  // A short write sets none.
  const bool saved = file >= 0 && write(file, text.data(), text.size()) == std::ssize(text) &&
                     fsync(file) == 0 && std::rename(draft.c_str(), path.c_str()) == 0;
  const std::string cause = std::generic_category().message(errno);
  if (file >= 0) close(file);
  if (saved) return {};
  if (file >= 0) unlink(draft.c_str());
  return tb::fail(path + ": cannot save the settings: " + cause, tb::Error::Kind::system);
}

}  // namespace window
