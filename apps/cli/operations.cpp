#include "cli/commands.hpp"

namespace cli {

void add_operations(const Command& /*program*/) {}

}  // namespace cli
