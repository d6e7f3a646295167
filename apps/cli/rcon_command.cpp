#include "cli/commands.hpp"

namespace cli {

void add_rcon(const Command& /*program*/) {}

}  // namespace cli
