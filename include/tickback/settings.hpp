#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>
#include <tickback/result.hpp>
#include <type_traits>
#include <utility>
#include <vector>

namespace tb {

/// A table of typed settings that are read and set as text. Each is bound to a variable of the caller's,
/// which must outlive the table and stay where it is. Names are unique, and of a-z, 0-9, '_' and '.'.
class Settings {
 public:
  /// One line of help output, safe to print.
  struct Description {
    std::string name;
    std::string value;
    std::string range;  ///< What is allowed, such as "an integer from 20 to 256".
    std::string help;
  };

  /// Takes true, on, yes or 1, and false, off, no or 0.
  void add(std::string_view name, bool& variable, std::string_view help);
  void add(std::string_view name, int& variable, int min, int max, std::string_view help);
  void add(std::string_view name, float& variable, float min, float max, std::string_view help);
  void add(std::string_view name, std::string& variable, std::size_t max_bytes, std::string_view help);
  /// As in `add("rewind", rewind, {{"exact", Rewind::exact}, {"off", Rewind::off}}, "...")`.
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

  /// A failure changes nothing. Its message says what is allowed, or suggests the nearest known name.
  [[nodiscard]] Result<> set(std::string_view name, std::string_view text);
  /// Reads "NAME=VALUE". The value is all that follows the first '='.
  [[nodiscard]] Result<> assign(std::string_view assignment);
  /// The value as `set` takes it. Text comes back as it is, control characters included.
  [[nodiscard]] Result<std::string> get(std::string_view name) const;
  /// In the order added.
  [[nodiscard]] std::vector<Description> list() const;

 private:
  struct Choice {
    std::string word;
    int value;
  };

  struct Entry {
    std::string name, range, help;
    std::function<std::string()> read;
    std::function<bool(std::string_view)> write;  ///< False if the text is not allowed.
  };

  void add_choice(std::string_view name, const std::vector<Choice>& choices, std::function<int()> read,
                  std::function<void(int)> write, std::string_view help);
  void add_entry(std::string_view name, std::string range, std::string_view help,
                 std::function<std::string()> read, std::function<bool(std::string_view)> write);
  [[nodiscard]] const Entry* find(std::string_view name) const;
  [[nodiscard]] Error unknown(std::string_view name) const;

  std::vector<Entry> entries_;
};

}  // namespace tb
