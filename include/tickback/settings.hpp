#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <tickback/export.hpp>
#include <tickback/result.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace tb {

/// A table of typed settings that are read and set as text. Each is bound to a variable of the caller's,
/// which must outlive the table and must not move. Names are unique, and consist of a-z, 0-9, '_' and '.'.
/// Names and choices match in any letter case, and a name from `add` matches whatever its underscores.
class TB_API Settings {
 public:
  enum class Effect : std::uint8_t { at_once, next_map, restart };

  struct Traits {
    bool secret = false;              ///< It can be set, but no answer or error shows its value.
    Effect effect = Effect::at_once;  ///< When a change takes effect. A console tells the user.
    /// Called when the variable has a new value. If it fails, so does `set`, and the old value is put back.
    std::function<Result<>()> changed = {};
    /// Leaving it unset by mistake would be unsafe, so a config file is refused even for a loose misspelling
    /// of its name, or for a bad value under an alias. Secrets are treated so too.
    bool protective = false;
    /// Other names for it, in lower case, such as those that other engines use. A setting's own name wins
    /// over any alias.
    std::vector<std::string> aliases = {};
  };

  /// One line of help output, safe to print.
  struct Description {
    std::string name;
    std::string value;  ///< For a secret, this says only whether it is set.
    std::string range;  ///< The allowed values, such as "an integer from 20 to 256".
    std::string help;
    bool secret = false;
    Effect effect = Effect::at_once;
    bool created = false;  ///< True if `create` made it, as a config file may.
  };

  /// A boolean setting accepts true, on, yes or 1, and false, off, no or 0.
  void add(std::string_view name, bool& variable, std::string_view help);
  void add(std::string_view name, int& variable, int min, int max, std::string_view help);
  void add(std::string_view name, float& variable, float min, float max, std::string_view help);
  void add(std::string_view name, std::string& variable, std::size_t max_bytes, std::string_view help);
  /// Adds a choice of words, as in `add("rewind", rewind, {{"exact", Rewind::exact}}, "...")`.
  template <class Enum, class = std::enable_if_t<std::is_enum_v<Enum>>>
  void add(std::string_view name, Enum& variable,
           std::initializer_list<std::pair<std::string_view, Enum>> choices, std::string_view help) {
    std::vector<Choice> numbered;
    for (const auto& [word, value] : choices)
      numbered.push_back({std::string(word), static_cast<int>(value)});
    add_choice(
        name, numbered, [&variable] { return static_cast<int>(variable); },
        [&variable](int value) { variable = static_cast<Enum>(value); }, help);
  }

  /// The setting must exist under exactly this name. The reference is valid until another setting is added.
  [[nodiscard]] Traits& traits(std::string_view name);
  /// Adds a text setting whose value the table owns, such as one for a game's scripts to read. It is secret
  /// if its name contains "pass" or is close to a secret's name.
  [[nodiscard]] Result<> create(std::string_view name, std::string_view text);

  /// A failure changes nothing. Its message says what is allowed, or suggests the nearest known name.
  [[nodiscard]] Result<> set(std::string_view name, std::string_view text);
  /// Reads "NAME=VALUE". The value is all that follows the first '='.
  [[nodiscard]] Result<> assign(std::string_view assignment);
  /// Returns the value in the form that `set` takes. Text is not escaped, so it may hold control characters.
  /// Fails for a secret.
  [[nodiscard]] Result<std::string> get(std::string_view name) const;
  /// Describes every setting, in the order added.
  [[nodiscard]] std::vector<Description> list() const;
  [[nodiscard]] Result<Description> describe(std::string_view name) const;
  [[nodiscard]] bool contains(std::string_view name) const;
  /// Returns the name that is spelt most like `name`, or an empty string if the table is empty.
  [[nodiscard]] std::string nearest(std::string_view name) const;

 private:
  struct Choice {
    std::string word;
    int value;
  };

  struct Entry {
    std::string name, range, help;
    std::function<std::string()> read;
    std::function<bool(std::string_view)> write;  ///< False if the text is not allowed.
    Traits traits = {};
    bool created = false;
  };

  void add_choice(std::string_view name, const std::vector<Choice>& choices, std::function<int()> read,
                  std::function<void(int)> write, std::string_view help);
  void add_entry(std::string_view name, std::string range, std::string_view help,
                 std::function<std::string()> read, std::function<bool(std::string_view)> write);
  [[nodiscard]] const Entry* find(std::string_view name) const;
  [[nodiscard]] Error unknown(std::string_view name) const;

  std::vector<Entry> entries_;
  std::size_t created_ = 0;
};

}  // namespace tb
