// Reads the command line, and runs the subcommand that it names.
#pragma once

#include <initializer_list>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace umwelt::cli {

using AddSubcommand = void (*)(CLI::App& app);

// Returns the exit status. Every flag can also be given as an UMWELT_* variable.
int RunCommandLine(int argc, char** argv, std::initializer_list<AddSubcommand> subcommands);

void AddNew(CLI::App& app);
void AddServe(CLI::App& app);
void AddPlay(CLI::App& app);
void AddCheck(CLI::App& app);
void AddTest(CLI::App& app);
void AddLibrary(CLI::App& app);
void AddImport(CLI::App& app);
void AddGenerate(CLI::App& app);
void AddSimulate(CLI::App& app);
void AddAdmin(CLI::App& app);
void AddAudit(CLI::App& app);
void AddRepair(CLI::App& app);
void AddCopy(CLI::App& app);

}  // namespace umwelt::cli
