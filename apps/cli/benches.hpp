#pragma once

#include "cli/command.hpp"

namespace cli {

void add_bench_codec(const Command& bench);

}  // namespace cli
