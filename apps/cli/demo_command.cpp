#include "cli/commands.hpp"

namespace cli {

void add_demo(const Command& /*program*/) {}

}  // namespace cli
