#include <algorithm>
#include <array>
#include <cassert>
#include <charconv>
#include <cmath>
#include <memory>
#include <tickback/settings.hpp>

#include "base/ascii.hpp"
#include "base/decimal.hpp"
#include "hosting/console/text.hpp"

namespace tb {
namespace {

constexpr std::size_t max_name_size = 64;
constexpr std::size_t max_created = 256;
constexpr std::size_t max_created_size = 1024;

bool is_valid_name(std::string_view name) {
  return !name.empty() && name.size() <= max_name_size &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.") == std::string_view::npos;
}

/// The shortest digits that read back as the same float, in any locale.
std::string show(float value) {
  std::array<char, 64> digits{};
  char* end =
      std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed).ptr;
  return {digits.data(), end};
}

/// With no plus sign, and a point for a decimal comma. The comma of 1,250 could part thousands, so it stays.
std::string plain_number(std::string_view text) {
  std::string digits(text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text);
  const std::size_t comma = digits.find(',');
  if (comma != std::string::npos && (digits.size() != comma + 4 || digits.starts_with('0')))
    digits[comma] = '.';
  return digits;
}

template <class Number>
bool store_number(std::string_view text, Number min, Number max, Number& variable) {
  const std::optional<Number> value = parse_decimal<Number>(plain_number(text));
  if (!value || *value < min || *value > max) return false;
  variable = *value;
  return true;
}

bool store_bool(std::string_view text, bool& variable) {
  const bool on = text == "true" || text == "on" || text == "yes" || text == "1";
  const bool off = text == "false" || text == "off" || text == "no" || text == "0";
  if (on || off) variable = on;
  return on || off;
}

}  // namespace

void Settings::add(std::string_view name, bool& variable, std::string_view help) {
  add_entry(
      name, "true or false", help, [&variable] { return variable ? "true" : "false"; },
      [&variable](std::string_view text) { return store_bool(lower_case(text), variable); });
}

void Settings::add(std::string_view name, int& variable, int min, int max, std::string_view help) {
  assert(min <= max);
  add_entry(
      name, "an integer from " + std::to_string(min) + " to " + std::to_string(max), help,
      [&variable] { return std::to_string(variable); },
      [&variable, min, max](std::string_view text) { return store_number(text, min, max, variable); });
}

void Settings::add(std::string_view name, float& variable, float min, float max, std::string_view help) {
  assert(min <= max);
  add_entry(
      name, "a number from " + show(min) + " to " + show(max), help, [&variable] { return show(variable); },
      [&variable, min, max](std::string_view text) { return store_number(text, min, max, variable); });
}

void Settings::add(std::string_view name, std::string& variable, std::size_t max_bytes,
                   std::string_view help) {
  add_entry(
      name, "text of at most " + std::to_string(max_bytes) + " bytes", help, [&variable] { return variable; },
      [&variable, max_bytes](std::string_view text) {
        if (text.size() > max_bytes) return false;
        variable = text;
        return true;
      });
}

void Settings::add_choice(std::string_view name, const std::vector<Choice>& choices,
                          std::function<int()> read, std::function<void(int)> write, std::string_view help) {
  assert(!choices.empty());
  std::string range;
  for (const Choice& choice : choices) range += (range.empty() ? "one of " : ", ") + choice.word;

  auto read_word = [choices, read = std::move(read)] {
    const auto chosen = std::ranges::find(choices, read(), &Choice::value);
    return chosen != choices.end() ? chosen->word : std::to_string(read());
  };
  auto write_word = [choices, write = std::move(write)](std::string_view text) {
    const auto chosen = std::ranges::find(choices, lower_case(text),
                                          [](const Choice& choice) { return lower_case(choice.word); });
    if (chosen != choices.end()) write(chosen->value);
    return chosen != choices.end();
  };
  add_entry(name, std::move(range), help, std::move(read_word), std::move(write_word));
}

void Settings::add_entry(std::string_view name, std::string range, std::string_view help,
                         std::function<std::string()> read, std::function<bool(std::string_view)> write) {
  assert(is_valid_name(name));
  assert(std::ranges::count(entries_, name, &Entry::name) == 0 && "two settings have one name");
  entries_.push_back(
      {std::string(name), std::move(range), std::string(help), std::move(read), std::move(write)});
}

Settings::Traits& Settings::traits(std::string_view name) {
  const auto found = std::ranges::find(entries_, name, &Entry::name);
  assert(found != entries_.end() && "no such setting");
  return found->traits;
}

Result<> Settings::create(std::string_view name, std::string_view text) {
  const std::string lowered = lower_case(name);
  name = lowered;
  if (!is_valid_name(name))
    return fail(unknown(name).message + ". A new name is up to 64 of a-z, 0-9, '_' and '.'");
  if (std::ranges::count(entries_, name, &Entry::name) > 0)
    return fail(std::string(name) + " exists already");
  if (created_ == max_created) return fail("no more than 256 settings can be created");
  if (text.size() > max_created_size) return fail(std::string(name) + " must be text of at most 1024 bytes");

  const bool secret = name.find("pass") != std::string_view::npos ||
                      std::ranges::any_of(entries_, [name](const Entry& entry) {
                        return entry.traits.secret && console::edit_distance(name, entry.name) <= 3;
                      });
  const auto value = std::make_shared<std::string>(text);
  add(name, *value, max_created_size, "Created by a file");
  entries_.back().read = [value] { return *value; };  // which keeps it alive
  entries_.back().traits.secret = secret;
  entries_.back().created = true;
  ++created_;
  return {};
}

Result<> Settings::set(std::string_view name, std::string_view text) {
  const Entry* entry = find(name);
  if (entry == nullptr) return fail(unknown(name));
  const std::string before = entry->read();
  if (!entry->write(text)) {
    return fail(entry->name + " must be " + entry->range +
                (entry->traits.secret ? "" : ", not " + console::quote_input(text)));
  }
  if (!entry->traits.changed || entry->read() == before) return {};
  Result<> heeded = entry->traits.changed();
  if (!heeded) find(name)->write(before);
  return heeded;
}

Result<> Settings::assign(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos)
    return fail("expected NAME=VALUE, not " + console::quote_name(assignment));
  return set(assignment.substr(0, equals), assignment.substr(equals + 1));
}

Result<std::string> Settings::get(std::string_view name) const {
  const Entry* entry = find(name);
  if (entry == nullptr) return fail(unknown(name));
  if (entry->traits.secret) return fail(entry->name + " is secret");
  return entry->read();
}

std::vector<Settings::Description> Settings::list() const {
  std::vector<Description> lines;
  lines.reserve(entries_.size());
  for (const Entry& entry : entries_) lines.push_back(describe(entry.name).value());
  return lines;
}

Result<Settings::Description> Settings::describe(std::string_view name) const {
  const Entry* entry = find(name);
  if (entry == nullptr) return fail(unknown(name));
  std::string value = console::escape(entry->read());
  if (entry->traits.secret) value = value.empty() ? "(not set)" : "(hidden)";
  return Description{entry->name,          value,         entry->range, entry->help, entry->traits.secret,
                     entry->traits.effect, entry->created};
}

bool Settings::contains(std::string_view name) const { return find(name) != nullptr; }

std::string Settings::nearest(std::string_view name) const {
  const auto found = std::ranges::min_element(entries_, {}, [name](const Entry& entry) {
    return console::edit_distance(name.substr(0, max_name_size), entry.name);
  });
  return found != entries_.end() ? found->name : "";
}

const Settings::Entry* Settings::find(std::string_view name) const {
  const std::string lowered = lower_case(name);
  const auto matches = [bare = console::without_underscores(lowered)](const std::string& known) {
    return console::without_underscores(known) == bare;
  };
  auto found = std::ranges::find(entries_, lowered, &Entry::name);
  if (found == entries_.end())
    found = std::ranges::find_if(entries_,
                                 [&](const Entry& entry) { return !entry.created && matches(entry.name); });
  if (found == entries_.end()) {
    found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return std::ranges::any_of(entry.traits.aliases, matches); });
  }
  return found != entries_.end() ? &*found : nullptr;
}

Error Settings::unknown(std::string_view name) const {
  std::string message = "unknown setting " + console::quote_name(name);
  if (!entries_.empty()) message += "; the nearest is " + nearest(name);
  return {std::move(message)};
}

}  // namespace tb
