// Injects faults into a real cluster while bots play, and checks that nothing is lost.
#include <algorithm>
#include <array>
#include <iostream>
#include <random>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "loadtest/drills/compose_project.h"
#include "loadtest/drills/economy.h"
#include "loadtest/drills/faults.h"

namespace umwelt::load {
namespace {

// The exit status that ctest and automake take for a skipped test.
constexpr int kSkipped = 77;

struct NamedDrill {
  std::string_view name;
  // Null for the one that does not use the trade ring.
  void (*run)(Drill&, LocalCluster&);
  bool by_default = true;
  bool with_standby = false;
};

constexpr auto kDrills = std::to_array<NamedDrill>({
    {"scale", [](Drill& drill, LocalCluster&) { Scaling(drill); }},
    {"kill", Killing},
    {"crossings", KillingInEveryCrossing},
    {"one-crossing", KillingInOneCrossing, false},
    {"freeze", Freezing},
    {"stall", Stalling},
    {"overload", Overloading},
    {"cut-peers", CuttingOffFromPeers},
    {"cut-database", CuttingOffFromDatabase},
    {"restart-database", RestartingDatabase},
    {"database-away", DatabaseAway},
    {.name = "kill-primary", .run = KillingPrimary, .with_standby = true},
    {.name = "lose-primary", .run = LosingPrimarysHost, .with_standby = true},
    {.name = "standby-away", .run = StandbyAway, .with_standby = true},
    {.name = "database-back", .run = DatabaseGoingBack, .with_standby = true},
    {.name = "silent-host", .run = SilentFirstHost, .with_standby = true},
    {"reload", Reloading},
    {"reload-failures", FailingInEveryReload},
    {"economy", nullptr},
    {"one-reload-failure", KillingInOneReload, false},
    {"kick", [](Drill& drill, LocalCluster&) { Kicking(drill); }, false},
});

int Usage(std::ostream& out, int status) {
  out << "Usage: drill [--seed=N] [--runs=N] [--untimed] [DRILL...]\n"
         "Runs drills on processes of its own, by default all. The seed picks the bots' moves,\n"
         "and when a standby is promoted. With several runs, it ends with each time's range.\n"
         "With --untimed, a missed goal is only reported.\n"
         "Drills:";
  for (const NamedDrill& named : kDrills) out << ' ' << named.name;
  out << '\n';
  return status;
}

// Returns whether every check held. If not, it prints the failure and the logs.
bool RunDrill(Deployment& deployment, unsigned seed, DrillReport& report,
              const std::function<void(Drill&)>& run) {
  try {
    Drill drill(deployment, seed, report);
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
    DrillReport report;
    const auto run = [](Drill& drill) {
      Scaling(drill);
      Kicking(drill);
    };
    return RunDrill(project, seed, report, run) ? 0 : 1;
  }

  int runs = 1;
  bool timed = true;
  std::vector<NamedDrill> chosen;
  for (const std::string& argument : arguments) {
    if (argument == "--help" || argument == "-h") return Usage(std::cout, 0);
    if (argument.starts_with("--seed=") && absl::SimpleAtoi(argument.substr(7), &seed)) continue;
    if (argument.starts_with("--runs=") && absl::SimpleAtoi(argument.substr(7), &runs) && runs > 0)
      continue;
    if (argument == "--untimed") {
      timed = false;
      continue;
    }
    const auto* named = std::ranges::find(kDrills, argument, &NamedDrill::name);
    if (named == kDrills.end()) {
      return Usage(std::cerr << "drill: what is " << argument << "?\n", 2);
    }
    chosen.push_back(*named);
  }
  if (chosen.empty()) {
    std::ranges::copy_if(kDrills, std::back_inserter(chosen), &NamedDrill::by_default);
  }
  if (!PrivatePostgres::Installed()) {
    std::cerr << "drill: skipped, as PostgreSQL's server is not installed\n";
    return kSkipped;
  }

  DrillReport report;
  bool held = true;
  for (const NamedDrill& named : chosen) {
    for (int run = 0; run < runs; ++run) {
      if (named.run == nullptr) {
        held &= DrillEconomy(seed + run, report);
        continue;
      }
      LocalCluster cluster(named.with_standby);
      held &=
          RunDrill(cluster, seed + run, report, [&](Drill& drill) { named.run(drill, cluster); });
    }
  }
  if (runs > 1) report.PrintRanges();
  return held && (!timed || report.MetBindingGoals()) ? 0 : 1;
}

}  // namespace
}  // namespace umwelt::load

int main(int argc, char** argv) {
  try {
    return umwelt::load::Main({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    std::cerr << "drill: " << failure.what() << '\n';
    return 1;
  }
}
