#pragma once

#include <tickback/host.hpp>

#include "cli/commands.hpp"

namespace cli {

/// What the --web flags ask for. It is empty without --web-port.
[[nodiscard]] tb::Result<std::optional<tb::WebConfig>> web_config(const ServeOptions& options);

}  // namespace cli
