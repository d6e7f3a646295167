#pragma once

#include <tickback/result.hpp>

#include "cli/options.hpp"
#include "cli/summary.hpp"

// Each command adds what it knows to `summary`, which is printed even if the command then fails.

namespace cli {

[[nodiscard]] tb::Result<> serve(const ServeOptions& options, Summary& summary);
[[nodiscard]] tb::Result<> bot(const BotOptions& options, Summary& summary);
[[nodiscard]] tb::Result<> lab(const LabOptions& options, Summary& summary);
[[nodiscard]] tb::Result<> bench_server(const BenchOptions& options, Summary& summary);
[[nodiscard]] tb::Result<> map(const MatchOptions& options, Summary& summary);
[[nodiscard]] tb::Result<> move(const MoveOptions& options);
/// A line for each setting that `--set` takes.
[[nodiscard]] std::string settings_help();

}  // namespace cli
