#include "gameplay/world/warnings.hpp"

namespace tb::world {
namespace {

constexpr std::size_t max_warnings = 100, max_listed_names = 200;

}  // namespace

std::string quoted(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown = "'";
  for (const char c : text.substr(0, longest)) shown += c >= ' ' && c <= '~' ? c : '?';
  return shown.append(text.size() > longest ? "...'" : "'");
}

std::string located(std::string_view file_name, int line, std::string_view cause) {
  return std::string(file_name).append(":").append(std::to_string(line)).append(": ").append(cause);
}

Warnings::Warning* Warnings::find(std::string_view place, std::string_view cause) {
  if (const auto known = by_cause_.find(cause); known != by_cause_.end()) return &warnings_[known->second];
  if (warnings_.size() == max_warnings)
    warnings_.push_back({std::string(place) + ": further warnings are not shown"});
  if (warnings_.size() > max_warnings) return nullptr;
  by_cause_.emplace(cause, warnings_.size());
  return &warnings_.emplace_back(Warning{std::string(place).append(": ").append(cause)});
}

void Warnings::add(std::string_view place, std::string_view cause) {
  if (Warning* warning = find(place, cause)) ++warning->count;
}

void Warnings::list(std::string_view place, std::string_view cause, std::string_view name) {
  Warning* warning = find(place, cause);
  if (warning == nullptr || warning->names.size() > max_listed_names || !warning->names.emplace(name).second)
    return;
  if (warning->names.size() > max_listed_names) {
    warning->text += " and more";
  } else {
    warning->text.append(warning->names.size() == 1 ? ": " : ", ").append(name);
  }
}

void Warnings::list(std::string_view place, std::string_view cause, int number) {
  Warning* warning = find(place, cause);
  if (warning != nullptr && warning->numbers.size() <= max_listed_names) warning->numbers.insert(number);
}

std::vector<std::string> Warnings::texts() const {
  std::vector<std::string> all;
  for (const Warning& warning : warnings_) {
    std::string& text = all.emplace_back(warning.text);
    for (const int number : warning.numbers)
      text.append(number == *warning.numbers.begin() ? ": " : ", ").append(std::to_string(number));
    if (warning.numbers.size() > max_listed_names) text += " and maybe more";
    if (warning.count > 1) text += " (" + std::to_string(warning.count) + " times)";
  }
  return all;
}

}  // namespace tb::world
