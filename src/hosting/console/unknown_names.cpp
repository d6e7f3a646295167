#include "hosting/console/unknown_names.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "base/decimal.hpp"
#include "hosting/console/quake_line.hpp"
#include "hosting/console/text.hpp"

namespace tb::console {
namespace {

constexpr std::size_t most_listed = 256;
constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyz0123456789_.-";

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

/// Such as `g_` or `sv_`. Another prefix makes another variable, as `pm_friction` is.
std::string_view engine_prefix(std::string_view name) {
  const std::size_t underscore = name.find('_');
  return name.substr(0, underscore <= 2 ? underscore + 1 : 0);
}

std::string without_doubled_letters(std::string name) {
  name.erase(std::unique(name.begin(), name.end()), name.end());
  return name;
}

/// One slip only, since engines have thousands of names: `minplayers` is two from `maxplayers`.
bool is_typo(std::string_view typed, std::string_view known) {
  const std::string_view prefix = engine_prefix(typed);
  if (prefix != engine_prefix(known) || typed.find_first_of("0123456789") != std::string_view::npos)
    return false;
  const std::string ours = without_underscores(known.substr(prefix.size()));
  const std::string theirs = without_underscores(typed.substr(prefix.size()));
  // These are other engines' own.
  if (is_one_of(theirs, {"flaglimit", "timeout", "stats", "filter", "players"})) return false;
  if (known == std::string(typed) + "_s" || known == std::string(typed) + "_ms") return true;
  if (theirs.size() > ours.size() + 1 || edit_distance(theirs, ours) != 1) return false;
  // Short words are often a letter apart, so only a swapped or doubled letter counts in them.
  return ours.size() >= 6 || std::ranges::is_permutation(theirs, ours) ||
         without_doubled_letters(theirs) == without_doubled_letters(ours);
}

/// Not one for referees, spectators, reserved seats and the like, without which a server is no more open.
bool names_a_servers_password(std::string_view name) {
  std::string rest = without_underscores(name);
  const std::string_view word = rest.find("password") != std::string::npos ? "password" : "passwd";
  if (rest.find(word) == std::string::npos) return false;
  rest.erase(rest.find(word), word.size());
  std::erase_if(rest, [](char c) { return c < 'a' || c > 'z'; });
  for (const std::string_view part : {"server", "game", "join", "connect", "client", "player", "user",
                                      "match", "lobby", "host", "rcon", "net", "sv", "vs", "mp"}) {
    if (const std::size_t at = rest.find(part); at != std::string::npos) rest.erase(at, part.size());
  }
  return rest.size() <= 1;
}

/// What is left of `+set`, `password=x` or a name before a no-break space.
std::string_view name_within(std::string_view word) {
  // Quake 3's `sets` takes phrases, such as "Map pack".
  if (word.find(' ') != std::string_view::npos) return {};
  const auto is_stray = [](char c) { return c == '+' || c == '/' || c == '\\' || (c & 0x80) != 0; };
  while (!word.empty() && is_stray(word.front())) word.remove_prefix(1);
  return word.substr(0, word.find_first_not_of(name_letters));
}

bool can_be_listed(std::string_view name, bool is_alone) {
  if (is_alone) {
    return is_one_of(name, {"wait", "writeid", "writeip", "heartbeat", "unbindall", "nextmap", "restart",
                            "map_restart", "clearmaplist"});
  }
  return !name.empty() && name.size() <= 48 &&
         name.find_first_not_of(name_letters) == std::string_view::npos &&
         name.find_first_not_of("0123456789_.-") != std::string_view::npos;
}

}  // namespace

const UnknownNames::Known* UnknownNames::find(std::string_view name) const {
  const auto found = std::ranges::find(known_, without_underscores(lower_case(name)),
                                       [](const Known& known) { return without_underscores(known.name); });
  return found != known_.end() ? &*found : nullptr;
}

const UnknownNames::Known* UnknownNames::misspelt(std::span<const std::string> words,
                                                  bool is_after_set) const {
  const std::string name = lower_case(words[0]);
  const std::string_view within = name_within(name);
  if (within != name && !within.empty()) {
    const Known* known = find(is_set_form(within) ? "set" : within);
    if (known != nullptr && !(known->is_command && is_after_set)) return known;
  }
  // Whatever file it would run may hold the password.
  if (!is_after_set && name.starts_with("exe")) return find("exec");
  const std::string stem = name.substr(0, name.find_last_not_of("0123456789") + 1);
  const bool may_protect =
      words.size() > 1 && !is_blank_password(words[1]) && name.find("password") == std::string::npos;
  for (const Known& known : known_) {
    if (known.is_command && is_after_set) continue;
    if (is_typo(name, known.name)) return &known;
    if (known.is_protective && may_protect && stem != known.name && is_misspelling(name, known.name))
      return &known;
  }
  return nullptr;
}

bool UnknownNames::protects(std::span<const std::string> words) const {
  const Known* known = words.size() > 1 ? find(words[0]) : nullptr;
  return known != nullptr && known->is_protective && !is_blank_password(words[1]);
}

bool UnknownNames::hides_protection(std::span<const std::string> words, bool is_after_set) {
  const std::string name = lower_case(words[0]);
  if (!is_after_set && name != "alias") {
    const std::string script = name == "vstr" && words.size() > 1 ? lower_case(words[1]) : name;
    return protective_scripts_.contains(script) || protects(words.subspan(1));
  }
  const std::span definition = words.subspan(is_after_set ? 0 : 1);
  if (definition.size() < 2) return false;
  for (const Words& command : read_quake_line(definition[1]).commands) {
    if (protects(without_set(command))) protective_scripts_.insert(lower_case(definition[0]));
  }
  return false;
}

Result<> UnknownNames::check(std::span<const std::string> words, bool is_after_set) {
  const std::string name = lower_case(words[0]);
  const std::string value = words.size() > 1 ? words[1] : "";
  const std::string unknown = is_after_set ? "unknown setting " : "unknown command ";
  if (const Known* meant = misspelt(words, is_after_set)) {
    const bool has_equals = name.find('=') != std::string::npos;
    return fail(unknown + quote_name(words[0]) + "; did you mean " + meant->name +
                (has_equals ? ", with no '='?" : "?"));
  }
  const std::string_view within = name_within(name);
  if (names_a_servers_password(within) && (within != name || !is_blank_password(value))) {
    return fail(unknown + quote_input(within) + "; nobody would be asked for this password, so " +
                (find("password") != nullptr ? "call it password, or " : "") + "remove the line");
  }
  if (name.ends_with("filterban") && value == "0") {
    return fail(unknown + quote_name(words[0]) +
                "; anyone could join, so admit your addresses with accept and reject instead");
  }
  if (hides_protection(words, is_after_set))
    return fail("this line would not run, and it sets a password or the like; set that on a line of its own");
  if (name == "sv_privateclients") reserved_seats_ = parse_decimal<int>(value).value_or(0);
  return {};
}

void UnknownNames::add(std::span<const std::string> words, bool is_after_set, const std::string& place) {
  const std::string name = lower_case(words[0]);
  const bool is_name = can_be_listed(name, words.size() == 1 && !is_after_set);
  has_name_ = has_name_ || is_name || is_after_set;
  const std::string& entry = is_name ? name : place;
  if (std::ranges::find(listed_, entry) != listed_.end()) return;
  if (listed_.size() < most_listed) return listed_.push_back(entry);
  ++unlisted_;
}

Result<> UnknownNames::check_reserved_seats(const Settings& settings) const {
  const std::optional<int> seats = parse_decimal<int>(settings.get("max_players").value_or(""));
  if (!seats || reserved_seats_ < *seats) return {};
  if (const auto password = settings.describe("password"); password && password->value == "(hidden)")
    return {};
  return fail(path_ +
              ": sv_privateclients reserves every seat, but here anyone could join; set password instead");
}

LogRecord UnknownNames::warning() const {
  std::string names;
  for (const std::string& name : listed_) names.append(names.empty() ? "" : " ").append(name);
  LogRecord record{"these unknown settings and commands have no effect",
                   {{"file", path_}, {"names", names}},
                   LogLevel::warning};
  if (unlisted_ > 0) record.fields.emplace_back("more", std::to_string(unlisted_));
  if (!public_secrets_.empty())
    record.fields.emplace_back("readable_by_every_user", public_secrets_.substr(1));
  return record;
}

}  // namespace tb::console
