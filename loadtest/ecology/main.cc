// Runs a world with no players for days, on several seeds, and judges whether it stays alive.
#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <iostream>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "loadtest/ecology/talk_tally.h"
#include "services/cluster/simulation.h"
#include "services/content/loader.h"

namespace umwelt {
namespace {

// The most that the last third of a run may have, as a multiple of the most in the middle third.
constexpr double kMostGrowth = 1.5;
constexpr double kMostMemoryGrowth = 1.1;
// For the sample world, in a run of a day or more.
constexpr size_t kFewestMessages = 300;
constexpr double kMostShareOfFour = 0.3;

double MostInThird(const std::vector<double>& samples, ptrdiff_t third) {
  const ptrdiff_t size = std::ssize(samples);
  return *std::max_element(samples.begin() + (size * third / 3),
                           samples.begin() + (size * (third + 1) / 3));
}

bool LevelsOff(const std::vector<double>& samples, double most_growth) {
  return MostInThird(samples, 2) <= most_growth * MostInThird(samples, 1);
}

// One kind, from one census to the next. What is born and dies between two is not counted.
struct KindHistory {
  void Count(const std::set<EntityId>& now) {
    const auto missing = [](const std::set<EntityId>& some, const std::set<EntityId>& from) {
      return std::ranges::count_if(some, [&](EntityId id) { return !from.contains(id); });
    };
    if (!sizes.empty()) births += missing(now, alive);
    deaths += missing(alive, now);
    alive = now;
    sizes.push_back(static_cast<double>(now.size()));
  }

  std::string Problem() const {
    if (respawns) return "IT RESPAWNS";
    if (std::ranges::min(sizes) == 0) return "IT DIED OUT";
    if (births == 0 || deaths == 0) return "IT DOES NOT BOTH BREED AND DIE";
    return LevelsOff(sizes, kMostGrowth) ? "" : "IT IS STILL GROWING";
  }

  bool respawns = false;
  std::set<EntityId> alive;
  std::vector<double> sizes;
  int64_t births = 0, deaths = 0;
};

// A kind that can die but neither eats nor breeds, such as a fighter, is not in the food web.
bool InFoodWeb(const v1::Kind& kind) {
  const auto vital = [](const v1::LoopPlan& loop) {
    return loop.name() == "needs" || loop.name() == "seed" || loop.name() == "breed";
  };
  return kind.has_life() && (std::ranges::any_of(kind.brain().left(), vital) ||
                             std::ranges::any_of(kind.brain().right(), vital));
}

std::map<std::string, KindHistory> HistoriesFor(const v1::World& world) {
  std::map<std::string, KindHistory> histories;
  for (const v1::Place& place : world.places()) {
    for (const v1::Placement& placement : place.population()) {
      if (InFoodWeb(*std::ranges::find(world.kinds(), placement.kind(), &v1::Kind::key)))
        histories[placement.kind()].respawns |= placement.respawn_ms() > 0;
    }
  }
  return histories;
}

bool StaysAlive(const v1::World& world, int hours, uint64_t seed, bool judge_talk) {
  std::map<std::string, KindHistory> histories = HistoriesFor(world);
  std::vector<double> heap_mb;
  // So that the measuring adds nothing to the heap as the run goes on.
  const size_t censuses = (size_t{60} * hours) + 2;
  heap_mb.reserve(censuses);
  for (auto& [kind, history] : histories) history.sizes.reserve(censuses);
  TalkTally talk;
  const auto census = [&](Millis, Headcount heads) {
    for (auto& [kind, history] : histories) history.Count(heads[kind]);
    heap_mb.push_back(static_cast<double>(mallinfo2().uordblks) / 1e6);
  };
  const std::clock_t began = std::clock();
  const auto report = Simulate(world, {.span = std::chrono::hours(hours),
                                       .seed = seed,
                                       .census = census,
                                       .heard = [&](const auto& trace) { talk.Add(trace); }});
  const double cpu_s = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  if (!report.ok()) {
    std::cerr << report.status().message() << '\n';
    return false;
  }

  bool healthy = !histories.empty();
  std::cout << fmt::format(
      "Seed {}: {:.0f} s of CPU, {:.1f} us a brain cycle\n  {:12}{:>8}{:>8}{:>8}{:>8}{:>8}{:>8}\n",
      seed, cpu_s, 1e6 * cpu_s / report->brain_cycles(), "", "first", "least", "most", "last",
      "births", "deaths");
  for (const auto& [kind, history] : histories) {
    const auto [least, most] = std::ranges::minmax(history.sizes);
    std::cout << fmt::format("  {:12}{:8.0f}{:8.0f}{:8.0f}{:8.0f}{:8}{:8}  {}\n", kind,
                             history.sizes.front(), least, most, history.sizes.back(),
                             history.births, history.deaths, history.Problem());
    healthy &= history.Problem().empty();
  }
  const bool level = LevelsOff(heap_mb, kMostMemoryGrowth);
  std::cout << fmt::format("  Most heap in each third: {:.2f}, {:.2f} and {:.2f} MB  {}\n",
                           MostInThird(heap_mb, 0), MostInThird(heap_mb, 1),
                           MostInThird(heap_mb, 2), level ? "" : "IT IS STILL GROWING")
            << std::flush;
  const TalkTally::Summary said = talk.Finish();
  const bool varied = !judge_talk || (said.distinct >= kFewestMessages &&
                                      said.most_share_of_four <= kMostShareOfFour);
  std::cout << fmt::format(
                   "  {} utterances, {} distinct, and the commonest four at most {:.0f}% of a "
                   "day's  {}\n",
                   said.utterances, said.distinct, 100 * said.most_share_of_four,
                   varied ? "" : "IT IS DULL")
            << std::flush;
  return healthy && level && varied;
}

int Main(int argc, char** argv) {
  CLI::App app("Does the map stay alive when nobody watches?", "ecology");
  std::string folder = UMWELT_SAMPLE;
  int hours = 7 * 24;
  std::vector<uint64_t> seeds = {1, 2, 3};
  app.add_option("WORLD", folder, "By default, the sample world");
  app.add_option("--hours", hours, "Of the world's time")
      ->check(CLI::Range(1, 10'000))
      ->capture_default_str();
  app.add_option("--seeds", seeds, "A run for each")->delimiter(',')->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  const LoadedWorld loaded = LoadWorld(folder);
  for (const v1::Problem& problem : loaded.problems) std::cerr << Describe(problem) << '\n';
  if (!loaded.problems.empty()) return 1;
  bool alive = true;
  const bool judge_talk = folder == UMWELT_SAMPLE && hours >= 24;
  for (const uint64_t seed : seeds) alive &= StaysAlive(loaded.world, hours, seed, judge_talk);
  std::cout << (alive ? "The map stays alive.\n" : "THE MAP DOES NOT STAY ALIVE.\n");
  return alive ? 0 : 1;
}

}  // namespace
}  // namespace umwelt

int main(int argc, char** argv) try {
  return umwelt::Main(argc, argv);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
