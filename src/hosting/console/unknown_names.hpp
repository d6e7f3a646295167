#pragma once

#include <set>
#include <span>
#include <string>
#include <tickback/console.hpp>
#include <vector>

namespace tb::console {

/// Judges the names in a config that the console does not know, and gathers the harmless ones for one
/// warning.
class UnknownNames {
 public:
  struct Known {
    std::string name;
    bool is_command = false;
    bool is_protective = false;
  };

  /// `path` is the outermost file's.
  UnknownNames(std::vector<Known> known, std::string path)
      : known_(std::move(known)), path_(std::move(path)) {}

  /// `words` begin with the name. Fails for a misspelling of a known name, and for what was meant to keep
  /// strangers out. No error repeats a value.
  [[nodiscard]] Result<> check(std::span<const std::string> words, bool is_after_set);
  /// Adds the name to the warning. What could be a pasted secret is listed by its `place` instead.
  void add(std::span<const std::string> words, bool is_after_set, const std::string& place);
  void add_public_secret(const std::string& name) { public_secrets_.append(" ").append(name); }

  /// After the last line. Fails if every seat was reserved for those who know a private password.
  [[nodiscard]] Result<> check_reserved_seats(const Settings& settings) const;
  [[nodiscard]] bool is_empty() const { return listed_.empty(); }
  /// Whether there are lines, and none even has the look of a command.
  [[nodiscard]] bool are_all_unreadable() const { return !is_empty() && !has_name_; }
  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] LogRecord warning() const;

 private:
  [[nodiscard]] const Known* find(std::string_view name) const;
  [[nodiscard]] const Known* misspelt(std::span<const std::string> words, bool is_after_set) const;
  [[nodiscard]] bool protects(std::span<const std::string> words) const;
  [[nodiscard]] bool hides_protection(std::span<const std::string> words, bool is_after_set);

  std::vector<Known> known_;
  std::string path_;
  std::vector<std::string> listed_;
  std::size_t unlisted_ = 0;
  std::string public_secrets_;
  std::set<std::string> protective_scripts_;  ///< Aliases and variables whose text sets a protective setting.
  int reserved_seats_ = 0;
  bool has_name_ = false;
};

}  // namespace tb::console
