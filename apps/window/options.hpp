#pragma once

#include <variant>

#include "cli/password_flags.hpp"
#include "window/display.hpp"
#include "window/session.hpp"

namespace window {

/// The command line.
struct Options {
  std::string server, server_key;
  std::string master, demo;
  std::string name, key, ticket;
  cli::PasswordFlags password;  ///< For `server` alone.
  std::string state_dir, frame_log;
  Impairment impairment;
  Size size;
  std::vector<std::string> server_flags;  ///< For a local game.
};

/// Or, after help or a complaint, the exit status.
[[nodiscard]] std::variant<Options, int> parse_options(int argc, char** argv);

}  // namespace window
