#include "cli/flags.hpp"

#include <fmt/format.h>

#include <cctype>

namespace cli {

CLI::Validator in_range(double least, double most) {
  const auto check = [least, most](std::string& text) -> std::string {
    const std::size_t first = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
    while (text.size() > first + 1 && text[first] == '0' &&
           std::isdigit(static_cast<unsigned char>(text[first + 1])) != 0)
      text.erase(first, 1);
    double value = 0;
    if (CLI::detail::lexical_cast(text, value) && value >= least && value <= most) return {};
    return fmt::format("'{}' is not a number from {:.10g} to {:.10g}", text, least, most);
  };
  return {check, ""};
}

void add_json_flag(CLI::App& command, Outcome& outcome) {
  command.add_flag("--json", outcome.json, "Prints the summary as one JSON object");
}

void add_password_flags(CLI::App& command, PasswordFlags& password, const std::string& variable) {
  command.add_option("--password-file", password.file, "Its first line is the password")->type_name("FILE");
  command.add_option("--password", password.text, "Other users of this machine can see it here")
      ->type_name("TEXT");
  command.footer("Without either password flag, the password is " + variable + ".");
}

}  // namespace cli
