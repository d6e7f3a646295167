#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tb::world {

/// Untrusted text, made short and printable and put in quotes for a message.
[[nodiscard]] std::string quoted(std::string_view text);
[[nodiscard]] std::string located(std::string_view file_name, int line, std::string_view cause);

/// Collects what a level's reader left out or found odd. A cause is told once, however often it arises.
class Warnings {
 public:
  /// `place` says where the cause first arose, as in "a.map:12" or "LINEDEFS".
  void add(std::string_view place, std::string_view cause);
  /// Adds `name` to the list that follows `cause`.
  void list(std::string_view place, std::string_view cause, std::string_view name);
  /// Numbers are listed in rising order.
  void list(std::string_view place, std::string_view cause, int number);

  /// Each reads `place: cause`, in the order in which they arose.
  [[nodiscard]] std::vector<std::string> texts() const;

 private:
  struct Warning {
    std::string text;
    std::size_t count = 0;
    std::set<std::string, std::less<>> names = {};
    std::set<int> numbers = {};
  };

  /// Null if there are too many already.
  Warning* find(std::string_view place, std::string_view cause);

  std::vector<Warning> warnings_;
  std::map<std::string, std::size_t, std::less<>> by_cause_;
};

/// The warnings of a text file, which are placed by line.
class FileWarnings : public Warnings {
 public:
  /// `file_name` must outlive this.
  explicit FileWarnings(std::string_view file_name) : file_name_(file_name) {}

  void add(int line, std::string_view cause) { Warnings::add(place(line), cause); }
  void list(int line, std::string_view cause, std::string_view name) {
    Warnings::list(place(line), cause, quoted(name));
  }
  [[nodiscard]] std::string_view file_name() const { return file_name_; }

 private:
  [[nodiscard]] std::string place(int line) const {
    return std::string(file_name_) + ":" + std::to_string(line);
  }

  std::string_view file_name_;
};

}  // namespace tb::world
