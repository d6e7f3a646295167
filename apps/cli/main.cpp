#include <cstdio>

#include "cli/commands.hpp"
#include "cli/standard_streams.hpp"

int main(int argc, char** argv) {
  cli::guard_standard_streams();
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
