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

// Returns whether every check held.
using RunDrill = bool(unsigned seed, DrillReport& report);

struct NamedDrill {
  std::string_view name;
  RunDrill* run;
  bool by_default = true;
};

constexpr bool kWithStandby = true;

template <void (*kFaults)(Drill&, LocalCluster&), bool kStandby = false>
bool OnRing(unsigned seed, DrillReport& report) {
  LocalCluster cluster(kStandby);
  return Holds(cluster, seed, [&] {
    Drill drill(cluster, seed, report);
    kFaults(drill, cluster);
  });
}

void ScalingLocally(Drill& drill, LocalCluster& /*cluster*/) { Scaling(drill); }
void KickingLocally(Drill& drill, LocalCluster& /*cluster*/) { Kicking(drill); }

constexpr auto kDrills = std::to_array<NamedDrill>({
    {"scale", OnRing<ScalingLocally>},
    {"kill", OnRing<Killing>},
    {"crossings", OnRing<KillingInEveryCrossing>},
    {"one-crossing", OnRing<KillingInOneCrossing>, false},
    {"freeze", OnRing<Freezing>},
    {"stall", OnRing<Stalling>},
    {"overload", OnRing<Overloading>},
    {"cut-peers", OnRing<CuttingOffFromPeers>},
    {"cut-database", OnRing<CuttingOffFromDatabase>},
    {"restart-database", OnRing<RestartingDatabase>},
    {"database-away", OnRing<DatabaseAway>},
    {"kill-primary", OnRing<KillingPrimary, kWithStandby>},
    {"lose-primary", OnRing<LosingPrimarysHost, kWithStandby>},
    {"standby-away", OnRing<StandbyAway, kWithStandby>},
    {"database-back", OnRing<DatabaseGoingBack, kWithStandby>},
    {"silent-host", OnRing<SilentFirstHost, kWithStandby>},
    {"reload", OnRing<Reloading>},
    {"reload-failures", OnRing<FailingInEveryReload>},
    {"economy", DrillEconomy},
    {"one-reload-failure", OnRing<KillingInOneReload>, false},
    {"kick", OnRing<KickingLocally>, false},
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

int Main(const Words& arguments) {
  unsigned seed = std::random_device()();
  if (!arguments.empty() && arguments.front() == "--compose") {
    ComposeProject project({arguments.begin() + 1, arguments.end()});
    DrillReport report;
    const auto run = [&] {
      Drill drill(project, seed, report);
      Scaling(drill);
      Kicking(drill);
    };
    return Holds(project, seed, run) ? 0 : 1;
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
    for (int run = 0; run < runs; ++run) held &= named.run(seed + run, report);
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
