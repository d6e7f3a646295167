#include <csignal>
#include <cstdio>

#include "cli/commands.hpp"

int main(int argc, char** argv) {
  // A closed pipe then shows as a failed write, which has a message.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return cli::run_program(argc, argv, [](const cli::Command& program) {
      cli::add_serve(program);
      cli::add_bot(program);
      cli::add_lab(program);
      cli::add_move(program);
      cli::add_map(program);
      cli::add_bench(program);
      cli::add_operations(program);
      cli::add_rcon(program);
      cli::add_demo(program);
    });
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tickback: %s\n", error.what());
    return 1;
  }
}
