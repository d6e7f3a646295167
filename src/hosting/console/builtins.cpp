#include <algorithm>
#include <array>
#include <optional>

#include "base/ascii.hpp"
#include "base/decimal.hpp"
#include "hosting/console/console_impl.hpp"
#include "hosting/console/text.hpp"

namespace tb {
namespace {

std::string_view delay_of(const Settings::Description& setting) {
  switch (setting.effect) {
    case Settings::Effect::next_map: return " (takes effect at the next map)";
    case Settings::Effect::restart: return " (takes effect at restart)";
    case Settings::Effect::at_once: break;
  }
  return "";
}

std::string value_line(const Settings::Description& setting) {
  return setting.name + " = " + (setting.secret ? setting.value : '"' + setting.value + '"');
}

/// Those of a word processor, or of a shell.
bool is_in_other_quotes(std::string_view value) {
  // High and low, double and single, and guillemets either way round.
  constexpr std::array<std::string_view, 6> openers = {"\xE2\x80\x9C", "\xE2\x80\x9E", "\xE2\x80\x98",
                                                       "\xE2\x80\x9A", "\xC2\xAB",     "\xC2\xBB"};
  return std::ranges::any_of(openers, [&](std::string_view opener) { return value.starts_with(opener); }) ||
         (value.starts_with('\'') && value.ends_with('\''));
}

/// Other engines keep every number as a float, and take any above zero to mean on.
std::string as_in_quake(const Settings::Description& setting, const std::string& value) {
  const std::optional<double> number = parse_decimal<double>(value);
  if (!number || *number < 0) return value;
  if (setting.range == "true or false") return *number > 0 ? "true" : "false";
  const std::size_t point = value.find('.');
  const bool is_whole =
      point != std::string::npos && value.find_first_not_of('0', point + 1) == std::string::npos;
  return is_whole && setting.range.starts_with("an integer") ? value.substr(0, point) : value;
}

std::string help_line(const Console::Command& command) {
  std::string line = command.name + " " + command.arguments;
  line.resize(std::max<std::size_t>(line.size() + 2, 38), ' ');
  return line + command.help + "\n";
}

}  // namespace

void Console::Impl::add_builtins() {
  add({"help", "[NAME]", "Lists the commands, or explains a command or a setting",
       [this](Arguments arguments) { return help(arguments); }});
  add({"set", "NAME VALUE...", "Changes a setting",
       [this](Arguments arguments) { return set(arguments[0], arguments[1]); }});
  add({"get", "NAME", "Shows a setting",
       [this](Arguments arguments) { return settings.describe(arguments[0]).map(value_line); }});
  add({"list", "[PART]", "Shows the settings, or those with PART in their names",
       [this](Arguments arguments) { return list(arguments.empty() ? "" : arguments[0]); }});
  add({"echo", "TEXT...", "Repeats its text", [](Arguments arguments) { return Output(arguments[0]); }});
  add({"exec", "FILE", "Runs the commands in a file", [this](Arguments arguments) {
         return execution->open(locate(arguments[0]), console::Execution::Pipes::refused).map([] {
           return std::string();
         });
       }});
}

Console::Output Console::Impl::help(Arguments arguments) const {
  if (arguments.empty()) {
    std::string lines;
    for (const auto& [name, command] : commands_) lines += help_line(command);
    return lines;
  }
  if (const auto command = commands_.find(arguments[0]); command != commands_.end())
    return help_line(command->second);
  const Result<Settings::Description> setting = settings.describe(arguments[0]);
  if (!setting) return fail(unknown_command(arguments[0]));
  return value_line(*setting) + "\n" + setting->help + ": " + setting->range +
         std::string(delay_of(*setting));
}

bool Console::Impl::is_protective(const Settings::Description& setting) {
  return !setting.created && (setting.secret || settings.traits(setting.name).protective);
}

Result<bool> Console::Impl::replaces_secret(const std::string& setting, const std::string& name,
                                            const std::string& value) const {
  auto& secrets = execution->config().secrets;
  const std::string spelling = console::without_underscores(lower_case(name));
  const auto earlier = secrets.find(setting);
  if (earlier != secrets.end() && earlier->second.name != spelling &&
      !console::is_blank_password(earlier->second.value)) {
    // To another engine they are two variables, and an empty one must not undo the other.
    if (console::is_blank_password(value) || value == earlier->second.value) return false;
    return fail(setting + " already has another value, given under another name; keep one of the two lines");
  }
  secrets[setting] = {spelling, value};
  return true;
}

Console::Output Console::Impl::set(const std::string& name, const std::string& value) {
  const console::Execution::Place* place = execution->place();
  if (place != nullptr && !settings.contains(name)) return pass_over(std::array{name, value}, true);
  const Result<Settings::Description> before = settings.describe(name);
  if (!before) return fail(before.error());
  if (is_in_other_quotes(value))
    log_({"the quotes are part of the value; only straight double ones are taken off",
          {{"name", name}},
          LogLevel::warning});
  if (place != nullptr && before->secret) {
    const Result<bool> replaces = replaces_secret(before->name, name, value);
    if (!replaces) return fail(replaces.error());
    if (!*replaces) return {};
  }
  const bool is_other_name = before->name != lower_case(name);
  const Result<> changed = settings.set(name, is_other_name ? as_in_quake(*before, value) : value);
  // Another game's `fraglimit` may hold a value that `frag_limit` does not take.
  if (!changed && place != nullptr && is_other_name && !is_protective(*before)) {
    log_({"ignored a setting",
          {{"error", changed.error().message}, {"at", place->text()}},
          LogLevel::warning});
    return {};
  }
  return changed.map([&] {
    const Settings::Description setting = settings.describe(name).value();
    if (place != nullptr && place->is_public && setting.secret && !value.empty())
      log_({"every user can read the file that holds this secret",
            {{"name", setting.name}, {"at", place->text()}},
            LogLevel::warning});
    return value_line(setting).append(delay_of(setting));
  });
}

Console::Output Console::Impl::list(std::string_view part) const {
  std::string lines;
  for (const Settings::Description& setting : settings.list()) {
    if (setting.name.find(part) != std::string::npos) lines += value_line(setting) + "\n";
  }
  if (lines.empty()) return fail("no setting has that in its name");
  return lines;
}

}  // namespace tb
