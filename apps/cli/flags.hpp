#pragma once

#include <CLI/CLI.hpp>
#include <optional>

#include "cli/commands.hpp"

// The command line. Each `add_` function declares a subcommand, whose callback runs it once the whole line
// has been parsed.

namespace cli {

struct Outcome {
  std::optional<tb::Result<>> result;  ///< Empty if the line named no command.
  Summary summary;
  bool json = false;
};

/// For `transform`. Unlike CLI::Range it refuses NaN, and it keeps CLI11 from reading 010 as octal.
[[nodiscard]] CLI::Validator in_range(double least, double most);
void add_json_flag(CLI::App& command, Outcome& outcome);
/// The footer names `variable`, which gives the password when neither flag does.
void add_password_flags(CLI::App& command, PasswordFlags& password, const std::string& variable);

/// `serve`, `settings`, `bot`, `lab`, `move`, `map` and `bench`.
void add_match_commands(CLI::App& program, Outcome& outcome);
/// `master`, `query`, `filter`, `keygen`, `ticket`, `rcon`, `demo` and `inspect`.
void add_operator_commands(CLI::App& program, Outcome& outcome);

}  // namespace cli
