#pragma once

#include "cli/command.hpp"
#include "cli/options.hpp"

namespace cli {

/// With `settings`.
void add_serve(const Command& program);
void add_bot(const Command& program);
void add_lab(const Command& program);
void add_move(const Command& program);
void add_map(const Command& program);
void add_bench(const Command& program);
/// `master`, `query`, `keygen` and `ticket`.
void add_operations(const Command& program);
void add_rcon(const Command& program);
void add_demo(const Command& program);

}  // namespace cli
