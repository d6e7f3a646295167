#include <algorithm>

#include "base/ascii.hpp"
#include "hosting/console/console_impl.hpp"
#include "hosting/console/text.hpp"
#include "hosting/console/words.hpp"

// How a line of a file becomes commands. It may be written for Quake or Source, but one that is good as a
// single command of format 1 keeps that meaning.

namespace tb {
namespace {

using console::Words;

bool holds_semicolon(const std::string& word) { return word.find(';') != std::string::npos; }

bool is_all_utf8(const Words& words) { return std::ranges::all_of(words, console::is_utf8); }

/// Such as q3dm17, and unlike the name of a file.
bool changes_to_a_stock_map(const Words& words) {
  return words.size() > 1 && lower_case(words[0]) == "map" &&
         words[1].find_first_of("./:") == std::string::npos;
}

}  // namespace

bool Console::Impl::is_known(const Words& words) const {
  const std::span named = console::without_set(words);
  const bool is_after_set = named.size() < words.size();
  return (!is_after_set && find_command(words[0]) != nullptr) || settings.contains(named[0]) ||
         (is_after_set && find_command(words[0])->name != "set");
}

std::optional<Settings::Description> Console::Impl::setting_in(const Words& words) const {
  const Command* command = find_command(words[0]);
  const std::string& name = console::without_set(words)[0];
  if ((command != nullptr && command->name != "set") || !settings.contains(name)) return std::nullopt;
  return settings.describe(name).value();
}

bool Console::Impl::is_in_our_terms(const Words& words) const {
  const Command* command = find_command(words[0]);
  if (command != nullptr && command->name != lower_case(words[0])) return false;
  const std::optional<Settings::Description> setting = setting_in(words);
  if (!setting) return is_known(words);
  return !setting->created && console::without_underscores(setting->name) ==
                                  console::without_underscores(lower_case(console::without_set(words)[0]));
}

bool Console::Impl::is_in_foreign_file() {
  console::Execution::Syntax& syntax = execution->syntax();
  if (syntax.has_header) return false;
  for (std::string_view rest = execution->text(); !syntax.is_foreign;) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    const std::vector<Words> commands = console::read_quake_line(line.substr(0, max_line_size)).commands;
    if (!commands.empty() && !is_in_our_terms(commands[0])) {
      syntax.is_foreign = true;
    } else if (rest.empty()) {
      syntax.is_foreign = false;
    }
  }
  return *syntax.is_foreign;
}

bool Console::Impl::is_good_in_format_1(const Words& words) const {
  if (words.empty()) return true;
  const Command* command = find_command(words[0]);
  if (command != nullptr && command->name != "set") {
    const bool takes_text = command->arguments.find("...") != std::string::npos;
    const bool runs_on = std::ranges::any_of(words, [](const std::string& word) {
      return word.ends_with(';') || word.find(".cfg//") != std::string::npos;
    });
    Words arguments(words.begin() + 1, words.end());
    return is_in_our_terms(words) && fit_arguments(*command, arguments) && (takes_text || !runs_on);
  }
  const std::span named = console::without_set(words);
  if (named.size() < 2 || (named.size() > 2 && std::ranges::any_of(named, holds_semicolon))) return false;
  const std::optional<Settings::Description> setting = setting_in(words);
  if (!setting || setting->created)
    return (lower_case(words[0]) == "set" || (setting && command == nullptr)) &&
           named[0].find_first_of("\";/") == std::string::npos;
  return is_in_our_terms(words) && setting->range.starts_with("text");
}

/// Unlike the rest of a sentence, as in "spam; kick on sight".
bool Console::Impl::is_surely_a_command(const Words& words, const Words& first) const {
  if (console::is_set_form(words[0])) return words.size() > 2;
  return is_known(words) && (words.size() == 2 || lower_case(words[0]) == lower_case(first[0]));
}

bool Console::Impl::takes_quakes_reading(const Words& plain, const console::QuakeLine& quake) {
  if (!is_good_in_format_1(plain)) return true;
  if (plain.empty() || quake.commands.empty() || quake.commands == std::vector<Words>{plain}) return false;
  const std::span later = std::span(quake.commands).subspan(1);
  const bool is_sure =
      quake.has_flag || (quake.has_block_comment && is_good_in_format_1(quake.commands[0])) ||
      std::ranges::any_of(later, [&](const Words& words) { return is_surely_a_command(words, plain); });
  const bool takes_it = is_sure && !execution->syntax().has_header;

  const bool is_doubtful =
      takes_it ? !quake.first_ends_in_quote
               : is_sure || (later.empty() && !quake.first_ends_in_quote) ||
                     std::ranges::any_of(later, [this](const Words& words) { return is_known(words); });
  if (is_doubtful && is_in_our_terms(plain)) {
    log_({takes_it ? "this line is read as in Quake; to keep all of it as text, put that in quotes"
                   : "all of this line is one command, unlike in Quake; to say so, put its text in quotes",
          {{"at", execution->place()->text()}},
          LogLevel::warning});
  }
  return takes_it;
}

Result<std::vector<Words>> Console::Impl::commands_in(std::string_view line) {
  console::BlockComment& comment = execution->syntax().comment;
  console::QuakeLine quake = console::read_quake_line(line, comment);
  const Result<Words> plain = console::split_words(line);
  if (plain && !comment.is_open && !takes_quakes_reading(*plain, quake))
    return plain->empty() ? std::vector<Words>() : std::vector<Words>{*plain};
  comment.is_open = quake.ends_in_comment;
  const bool must_be_exact = quake.flaw && std::ranges::any_of(quake.commands, [this](const Words& words) {
                               const std::optional<Settings::Description> setting = setting_in(words);
                               return is_in_our_terms(words) || (setting && is_protective(*setting));
                             });
  if (must_be_exact) return fail(*quake.flaw);
  return std::move(quake.commands);
}

Result<> Console::Impl::read_as_latin1(Words& words) {
  if (const std::optional<Settings::Description> setting = setting_in(words);
      setting ? !setting->created : is_known(words)) {
    // Nothing says which code page the line is in, and a wrong guess at a secret would lock everyone out.
    if ((setting && setting->secret) || !is_in_foreign_file())
      return fail("this line is not UTF-8; save the file as UTF-8");
    log_({"this line is not UTF-8, so it is read as Latin-1",
          {{"at", execution->place()->text()}},
          LogLevel::warning});
  }
  for (std::string& word : words) {
    if (!console::is_utf8(word)) word = console::from_latin1(word);
  }
  return {};
}

Console::Output Console::Impl::run_file_line(std::string_view line) {
  Result<std::vector<Words>> commands = commands_in(line);
  if (!commands) return fail(commands.error());
  // Comments in another encoding, and bytes written as \xNN, do no harm.
  const bool is_utf8 = console::is_utf8(line);
  for (Words& words : *commands) {
    if (is_utf8 || is_all_utf8(words)) continue;
    if (const Result<> read = read_as_latin1(words); !read) return fail(read.error());
  }
  if (commands->empty()) return {};
  execution->run_next(std::span(*commands).subspan(1));
  return run_file_command(commands->front());
}

Console::Output Console::Impl::run_file_command(const Words& words) {
  const std::span named = console::without_set(words);
  const bool is_after_set = named.size() < words.size();
  if (!is_known(words)) return pass_over(named, is_after_set);
  execution->config().has_run_a_command = true;
  // In Quake these show an empty line, and the variable's value.
  if (words.size() == 1 && lower_case(words[0]) == "echo") return {};
  if (is_after_set && named.size() == 1 && !is_in_our_terms(words)) return {};

  Output output = dispatch(words);
  if (output || !changes_to_a_stock_map(words) || !is_in_foreign_file()) return output;
  log_({"ignored a map",
        {{"error", output.error().message}, {"at", execution->place()->text()}},
        LogLevel::warning});
  return {};
}

Console::Output Console::Impl::pass_over(Arguments words, bool is_after_set) {
  console::UnknownNames& unknown = unknown_names();
  if (const Result<> harmless = unknown.check(words, is_after_set); !harmless) return fail(harmless.error());
  const console::Execution::Place& place = *execution->place();
  unknown.add(words, is_after_set, place.text());
  if (!is_after_set || words.size() == 1) return {};

  std::string value = words[1];
  for (const std::string& word : words.subspan(2)) value.append(" ").append(word);
  // One that cannot be created, for its name or for want of room, is in the warning all the same.
  if (settings.create(words[0], value) && place.is_public && !value.empty() &&
      settings.describe(words[0])->secret)
    unknown.add_public_secret(lower_case(words[0]));
  return {};
}

console::UnknownNames& Console::Impl::unknown_names() {
  console::Execution::Config& config = execution->config();
  if (config.unknown) return *config.unknown;

  std::vector<console::UnknownNames::Known> known;
  for (const Settings::Description& setting : settings.list()) {
    if (setting.created) continue;
    known.push_back({setting.name, false, is_protective(setting)});
    for (const std::string& alias : settings.traits(setting.name).aliases)
      known.push_back({alias, false, is_protective(setting)});
  }
  for (const auto& [name, command] : commands_) known.push_back({name, true});
  execution->await_at_end([this, &config] {
    std::promise<Output> outcome;
    outcome.set_value(report(*config.unknown, config.has_run_a_command));
    return outcome.get_future();
  });
  return config.unknown.emplace(std::move(known),
                                config.path.empty() ? execution->place()->path : config.path);
}

Console::Output Console::Impl::report(const console::UnknownNames& unknown, bool has_run_a_command) const {
  if (!has_run_a_command && unknown.are_all_unreadable())
    return fail(unknown.path() + ": this is not a config, since no line of it is a command");
  if (!unknown.is_empty()) log_(unknown.warning());
  return unknown.check_reserved_seats(settings).map([] { return std::string(); });
}

}  // namespace tb
