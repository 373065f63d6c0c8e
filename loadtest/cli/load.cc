#include "loadtest/cli/load.h"

#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "loadtest/reports/html_report.h"
#include "loadtest/reports/text_report.h"
#include "loadtest/scenarios/crowd/crowd.h"
#include "loadtest/scenarios/field/field.h"
#include "loadtest/scenarios/full_map/full_map.h"
#include "services/cli/subcommands.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct LoadFlags {
  std::vector<std::string> servers = {"127.0.0.1:7700"};
  Endpoint admin = {.address = "127.0.0.1:7701"};
  std::string admin_token;
  int interval_ms = 0;
  bool json = false;
  std::string html;
};

using LoadScenario =
    std::function<absl::StatusOr<v1::LoadReport>(const load::LoadTarget&, load::RunObserver&)>;

ExitCode RunLoad(const LoadFlags& flags, const LoadScenario& scenario) {
  load::LoadTarget target = {.admin = flags.admin, .admin_token = flags.admin_token};
  for (const std::string& server : flags.servers) {
    target.servers.emplace_back(flags.admin).address = server;
  }
  if (absl::Status status = load::CheckWritable(flags.html); !status.ok()) return Fail(status);
  load::ProgressPrinter progress;
  const absl::StatusOr<v1::LoadReport> report = scenario(target, progress);
  if (!report.ok()) return Fail(report.status());
  if (flags.json) {
    PrintJson(*report);
  } else {
    std::cout << load::TextReport(*report);
  }
  if (!flags.html.empty()) {
    if (absl::Status status = load::WriteReport(flags.html, load::HtmlReport(*report));
        !status.ok()) {
      return Fail(status);
    }
  }
  if (report->problems().empty()) return ExitCode::kSuccess;
  return Fail(
      absl::DataLossError(fmt::format("{} lost, and {} errors", report->lost(), report->errors())));
}

// `schedule` must last as long as `scenario`.
CLI::App& AddScenario(CLI::App& parent, const char* name, const char* help,
                      load::Schedule& schedule, LoadScenario scenario) {
  const auto flags = std::make_shared<LoadFlags>();
  flags->interval_ms = static_cast<int>(schedule.interval / Millis(1));
  CLI::App& command = *parent.add_subcommand(name, help);
  command.footer("It makes accounts whose names begin with \"load-\", which stay in the store.");
  command.add_option("--server", flags->servers, "A node's game address, or several with commas")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->default_str(flags->servers.front());
  command.add_option("--admin-server", flags->admin.address, "A node's admin address");
  command.add_option("--admin-token", flags->admin_token,
                     "The node's admin token, unless it is on this machine and made its own");
  command.add_flag("--tls", flags->admin.tls, "Connect with TLS");
  command.add_option("--tls-ca", flags->admin.tls_ca,
                     "Connect with TLS, trusting the authorities in this PEM file");
  command.add_option("--seconds", schedule.seconds, "How long to measure")
      ->check(CLI::Range(1, 86'400));
  command.add_option("--warm-up", schedule.warm_up_seconds, "Seconds of load before measuring")
      ->check(CLI::Range(0, 3600));
  command.add_option("--interval-ms", flags->interval_ms, "From one command of a bot to its next")
      ->check(CLI::Range(10, 3'600'000));
  AddSeedOption(command, schedule.seed);
  command.add_flag("--json", flags->json, "Print the report as JSON");
  command.add_option("--html", flags->html, "Write the report to this file too, with plots");
  OnRun(command, [flags, &schedule, scenario = std::move(scenario)] {
    schedule.interval = Millis(flags->interval_ms);
    return RunLoad(*flags, scenario);
  });
  return command;
}

void AddCrowd(CLI::App& parent) {
  const auto options = std::make_shared<load::CrowdOptions>();
  CLI::App& command = AddScenario(parent, "crowd", "Fill rooms with talkers", options->schedule,
                                  [options](const auto& target, auto& observer) {
                                    return load::RunCrowd(target, *options, observer);
                                  });
  command.add_option("--players", options->players, "How many bots")
      ->check(CLI::Range(1, load::kMaxBots));
  command.add_option("--room-size", options->room_size, "How many share a Place")
      ->check(CLI::Range(1, load::CrowdOptions::kMaxRoomSize));
  command.add_flag("--varied", options->varied, "Have them stand apart, close senses and focus");
}

void AddField(CLI::App& parent) {
  const auto options = std::make_shared<load::FieldOptions>();
  CLI::App& command = AddScenario(parent, "field", "Steer about one large Place", options->schedule,
                                  [options](const auto& target, auto& observer) {
                                    return load::RunField(target, *options, observer);
                                  });
  command.add_option("--players", options->players, "How many bots")
      ->check(CLI::Range(1, load::kMaxBots));
  command.add_option("--place", options->place, "The key of the Place, if not the largest");
}

void AddFullMap(CLI::App& parent) {
  const auto options = std::make_shared<load::FullMapOptions>();
  CLI::App& command = AddScenario(parent, "full-map", "Keep a player in every Place",
                                  options->schedule, [options](const auto& target, auto& observer) {
                                    return load::RunFullMap(target, *options, observer);
                                  });
  command.add_option("--players", options->players, "How many bots, if not one for each Place")
      ->check(CLI::Range(1, load::kMaxBots));
  command
      .add_option_function<std::string>(
          "--mix", [options](const auto& text) { options->mix = *load::VerbMix::Parse(text); },
          "The weight of each verb. One that is left out is not used")
      ->default_str(options->mix.ToString())
      ->check([](const std::string& text) {
        return std::string(load::VerbMix::Parse(text).status().message());
      });
  command
      .add_option("--stay-seconds", options->stay_seconds,
                  "Have each player leave after so long, and another take its place")
      ->check(CLI::Range(1, 86'400));
}

}  // namespace

void AddLoad(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("load", "Send bots against a node or a cluster");
  command.require_subcommand(1);
  AddFullMap(command);
  AddCrowd(command);
  AddField(command);
}

}  // namespace umwelt::cli
