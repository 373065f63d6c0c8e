#include "services/content/library.h"

#include <iostream>
#include <memory>
#include <string>

#include "services/cli/subcommands.h"

namespace umwelt::cli {
namespace {

ExitCode PrintLibrary(const std::string& wanted) {
  const auto& modules = content::LibraryModules();
  if (wanted.empty()) {
    for (const auto& [name, source] : modules) std::cout << name << '\n';
  } else {
    std::cout << modules.at(wanted);
  }
  return ExitCode::kSuccess;
}

}  // namespace

void AddLibrary(CLI::App& app) {
  const auto module = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("library", "List the Lua library's modules, or print one");
  command.add_option("MODULE", *module, "The module to print")
      ->check(CLI::IsMember(content::LibraryModules()));
  OnRun(command, [module] { return PrintLibrary(*module); });
}

}  // namespace umwelt::cli
