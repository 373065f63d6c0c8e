#include "services/client/terminal/play.h"

#include <cstdlib>
#include <iostream>
#include <memory>
#include <utility>

#include "services/cli/subcommands.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct PlayFlags {
  TerminalOptions options{.endpoint = {.address = "127.0.0.1:7700"}};
  bool json = false;
  bool no_colour = false;
};

void PrintFrame(const v1::PlayResponse& frame) { PrintJson(frame, false); }

ExitCode RunPlay(const PlayFlags& flags) {
  TerminalOptions options = flags.options;
  if (options.login.name.empty() && options.token.empty()) {
    std::cerr
        << "--name is required, unless there is a --token\nRun with --help for more information.\n";
    return ExitCode::kUsage;
  }
  // The password has no flag, because every user of a machine can read a process's arguments.
  if (const char* password = std::getenv("UMWELT_PASSWORD")) options.login.password = password;
  options.colour = !flags.no_colour;
  if (flags.json) options.print_frame = PrintFrame;
  const absl::Status status = PlayInTerminal(std::move(options));
  return status.ok() ? ExitCode::kSuccess : Fail(status);
}

}  // namespace

void AddPlay(CLI::App& app) {
  const auto flags = std::make_shared<PlayFlags>();
  TerminalOptions& options = flags->options;
  CLI::App& command = *app.add_subcommand("play", "Play in this terminal");
  command.footer(
      "The password is asked for, or taken from UMWELT_PASSWORD. Type `help` for the verbs, and\n"
      "`quit` or Ctrl-D to leave. Piped input is run line by line.");
  command.add_option("--server", options.endpoint.address, "The server's address");
  command.add_option("--name", options.login.name, "Your character. A new name is registered");
  command.add_option("--kind", options.login.kind, "What a new character is, if not the default");
  command.add_option("--token", options.token, "A token from an admin, in place of a password");
  command.add_flag("--json", flags->json, "Print each frame as a line of JSON");
  command.add_flag("--tls", options.endpoint.tls, "Connect with TLS");
  command.add_option("--tls-ca", options.endpoint.tls_ca,
                     "Connect with TLS, and trust this PEM file");
  command.add_flag("--no-colour,--no-color", flags->no_colour, "Print no colours");
  OnRun(command, [flags] { return RunPlay(*flags); });
}

}  // namespace umwelt::cli
