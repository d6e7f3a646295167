#pragma once

namespace cli {

/// From now on SIGINT and SIGTERM only ask the run to end. A second one ends the process.
void catch_interrupts();
[[nodiscard]] bool interrupted();
/// Whether the last of them was SIGTERM, which is how an orchestrator asks.
[[nodiscard]] bool terminated();

}  // namespace cli
