// What the subcommands share.
#pragma once

#include <cstdint>
#include <functional>

#include <CLI/CLI.hpp>
#include <absl/status/status.h>

#include "services/cli/command_line.h"

namespace umwelt::cli {

enum class ExitCode { kSuccess = 0, kFailure = 1, kUsage = 2 };

// If `command` is chosen, calls `run`, whose result is the exit status.
void OnRun(CLI::App& command, std::function<ExitCode()> run);

void AddSeedOption(CLI::App& command, uint64_t& seed);

// Prints the cause on standard error.
ExitCode Fail(const absl::Status& status);

}  // namespace umwelt::cli
