#include "services/cli/command_line.h"

#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "services/cli/subcommands.h"

namespace umwelt::cli {
namespace {

// --flush-ms can also be given as UMWELT_FLUSH_MS, unless it names a variable of its own.
void AddEnvironmentVariable(CLI::Option& option) {
  if (option.get_lnames().empty() || !option.get_envname().empty()) return;
  const std::string& name = option.get_lnames().front();
  if (name == "help" || name == "version") return;
  option.envname("UMWELT_" + absl::StrReplaceAll(absl::AsciiStrToUpper(name), {{"-", "_"}}));
}

// CLI11 would read 010 as eight.
void ReadAsDecimal(CLI::Option& option) {
  const std::string type = option.get_type_name();
  if (!type.starts_with("INT") && !type.starts_with("UINT")) return;
  option.transform([](std::string text) {
    while (text.size() > 1 && text.front() == '0') text.erase(0, 1);
    return text;
  });
}

void AdjustOptions(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    AddEnvironmentVariable(*option);
    ReadAsDecimal(*option);
  }
  for (CLI::App* inner : command.get_subcommands({})) AdjustOptions(*inner);
}

// For a missing or misspelt subcommand, CLI11 says only that one is required.
std::string ExplainUsage(const CLI::App* app, const CLI::Error& error) {
  const CLI::App* command = app;
  while (!command->get_subcommands().empty()) command = command->get_subcommands().front();
  std::vector<std::string> choices;
  for (const CLI::App* inner : command->get_subcommands({})) {
    // A group of options is a subcommand with no name.
    if (!inner->get_name().empty()) choices.push_back(inner->get_name());
  }
  if (choices.empty() || dynamic_cast<const CLI::RequiredError*>(&error) == nullptr) {
    return CLI::FailureMessage::simple(app, error);
  }
  const std::vector<std::string> unknown = app->remaining(true);
  return fmt::format("{}{} needs one of: {}\nRun with --help for more information.\n",
                     unknown.empty() ? "" : fmt::format("\"{}\" is unknown; ", unknown.front()),
                     command->get_name(), fmt::join(choices, ", "));
}

// CLI11 quotes the arguments that it did not expect, and a database's URL may be among them.
std::string WithoutPasswords(std::string message, const std::vector<std::string>& arguments) {
  for (const std::string& argument : arguments) {
    const size_t start = message.find(argument);
    if (start == std::string::npos || argument.find("://") == std::string::npos) continue;
    message.replace(start, argument.size(), argument.substr(0, argument.find("://")) + "://...");
  }
  return message;
}

}  // namespace

int RunCommandLine(int argc, char** argv, std::initializer_list<AddSubcommand> subcommands) {
  CLI::App app("An MMO backend in which nobody reads the world: everybody perceives it.", "umwelt");
  app.set_version_flag("--version", "umwelt " UMWELT_VERSION);
  app.require_subcommand(1);
  app.option_defaults()->always_capture_default();
  for (const AddSubcommand add : subcommands) add(app);
  AdjustOptions(app);
  app.failure_message([](const CLI::App* failed, const CLI::Error& error) {
    return WithoutPasswords(ExplainUsage(failed, error), failed->remaining(true));
  });

  try {
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError& exit) {
    return exit.get_exit_code();
  } catch (const CLI::ParseError& error) {
    return static_cast<int>(app.exit(error) == 0 ? ExitCode::kSuccess : ExitCode::kUsage);
  }
  return static_cast<int>(ExitCode::kSuccess);
}

void OnRun(CLI::App& command, std::function<ExitCode()> run) {
  command.callback([run = std::move(run)] { throw CLI::RuntimeError(static_cast<int>(run())); });
}

void AddSeedOption(CLI::App& command, uint64_t& seed) {
  // CLI11 would wrap a negative number around, and round a huge one down.
  command.add_option("--seed", seed, "Seeds all chance")->check([](const std::string& text) {
    uint64_t number = 0;
    if (absl::SimpleAtoi(text, &number)) return std::string();
    return fmt::format("{} is not a whole number from 0 to {}", text, UINT64_MAX);
  });
}

ExitCode Fail(const absl::Status& status) {
  std::cerr << "umwelt: " << status.message() << '\n';
  return ExitCode::kFailure;
}

}  // namespace umwelt::cli
