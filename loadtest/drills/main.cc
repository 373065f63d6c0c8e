// Does harm to a real cluster while bots play, and checks that nothing is lost.
#include <algorithm>
#include <array>
#include <iostream>
#include <random>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "loadtest/drills/compose_project.h"
#include "loadtest/drills/faults.h"
#include "loadtest/drills/kick.h"

namespace umwelt::drill {
namespace {

// As ctest and automake know it.
constexpr int kSkipped = 77;

struct Scenario {
  std::string_view name;
  void (*run)(Drill&, Rig&);
  bool by_default = true;
  bool with_standby = false;
};

constexpr std::array<Scenario, 14> kScenarios = {{
    {"scale", [](Drill& drill, Rig&) { Scaling(drill); }},
    {"kill", Killing},
    {"crossings", KillingInEveryCrossing},
    {"one-crossing", KillingInOneCrossing, false},
    {"freeze", Freezing},
    {"cut-peers", CuttingOffFromPeers},
    {"cut-database", CuttingOffFromDatabase},
    {"restart-database", RestartingDatabase},
    {"database-away", DatabaseAway},
    {.name = "database-back", .run = DatabaseGoingBack, .with_standby = true},
    {.name = "silent-host", .run = SilentFirstHost, .with_standby = true},
    {"reload", Reloading},
    {"reload-failures", FailingInEveryReload},
    {"one-reload-failure", KillingInOneReload, false},
}};

int Usage(std::ostream& out, int status) {
  out << "Usage: drill [--seed=N] [DRILL...]\n"
         "Runs drills on processes of its own, by default all. The seed picks the bots' moves.\n"
         "Drills:";
  for (const Scenario& scenario : kScenarios) out << ' ' << scenario.name;
  out << '\n';
  return status;
}

// Whether all held. If not, it says what did not, with the logs.
bool Attempt(Deployment& deployment, unsigned seed, const std::function<void(Drill&)>& run) {
  try {
    Drill drill(deployment, seed);
    run(drill);
    return true;
  } catch (const std::exception& failure) {
    std::cout << fmt::format("{}\n(with --seed={})\n", failure.what(), seed) << std::flush;
    std::cerr << deployment.Logs();
    return false;
  }
}

int Main(const Words& arguments) {
  unsigned seed = std::random_device()();
  if (!arguments.empty() && arguments.front() == "--compose") {
    ComposeProject project({arguments.begin() + 1, arguments.end()});
    Drill::PrintHeading();
    const auto run = [](Drill& drill) {
      Scaling(drill);
      Kicking(drill);
    };
    return Attempt(project, seed, run) ? 0 : 1;
  }

  std::vector<Scenario> chosen;
  for (const std::string& argument : arguments) {
    if (argument == "--help" || argument == "-h") return Usage(std::cout, 0);
    if (argument.starts_with("--seed=") && absl::SimpleAtoi(argument.substr(7), &seed)) continue;
    const auto* scenario = std::ranges::find(kScenarios, argument, &Scenario::name);
    if (scenario == kScenarios.end()) {
      return Usage(std::cerr << "drill: what is " << argument << "?\n", 2);
    }
    chosen.push_back(*scenario);
  }
  if (chosen.empty()) {
    std::ranges::copy_if(kScenarios, std::back_inserter(chosen), &Scenario::by_default);
  }
  if (!PrivatePostgres::Installed()) {
    std::cerr << "drill: skipped, as PostgreSQL's server is not installed\n";
    return kSkipped;
  }

  Drill::PrintHeading();
  bool held = true;
  for (const Scenario& scenario : chosen) {
    Rig rig(scenario.with_standby);
    held &= Attempt(rig, seed, [&](Drill& drill) { scenario.run(drill, rig); });
  }
  return held ? 0 : 1;
}

}  // namespace
}  // namespace umwelt::drill

int main(int argc, char** argv) {
  try {
    return umwelt::drill::Main({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    std::cerr << "drill: " << failure.what() << '\n';
    return 1;
  }
}
