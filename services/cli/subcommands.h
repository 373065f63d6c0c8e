// The subcommands of the one binary, and what they share.
#pragma once

#include <cstdint>
#include <functional>

#include <CLI/CLI.hpp>
#include <absl/status/status.h>

namespace umwelt::cli {

enum class Exit { kGood = 0, kFailure = 1, kUsage = 2 };

// Has `run` decide the exit status if `command` is the one chosen.
void OnRun(CLI::App& command, std::function<Exit()> run);

void AddSeedOption(CLI::App& command, uint64_t& seed);

// Prints the cause on standard error.
Exit Fail(const absl::Status& status);

// Each adds one subcommand. main gives every flag its UMWELT_* variable.
void AddNew(CLI::App& app);
void AddServe(CLI::App& app);
void AddPlay(CLI::App& app);
void AddCheck(CLI::App& app);
void AddImport(CLI::App& app);
void AddGenerate(CLI::App& app);
void AddSimulate(CLI::App& app);
void AddAdmin(CLI::App& app);
void AddAudit(CLI::App& app);
void AddRepair(CLI::App& app);
void AddCopy(CLI::App& app);
void AddLoad(CLI::App& app);

}  // namespace umwelt::cli
