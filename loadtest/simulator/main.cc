// Runs whole clusters in one thread each, under faults that are drawn from a seed.
#include <algorithm>
#include <exception>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include <absl/status/statusor.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "loadtest/harness/files.h"
#include "loadtest/simulator/report.h"
#include "loadtest/simulator/seed_pool.h"
#include "services/content/loader.h"

namespace umwelt::sim {
namespace {

constexpr const char* kUsage =
    R"(Usage: ./dev simulate-cluster [--seeds N [--from S] | --seed S] [--json]

Runs clusters in simulated time, under faults that each seed picks, and checks that nothing is lost.

  --seeds N  Run N seeds, one on each core at a time. The default is 100.
  --from S   Begin those at S. The default is 1.
  --seed S   Run that one, and print its whole timeline.
  --json     Print only the report, as JSON.
)";

// A seed with the economy takes five times as long.
constexpr uint64_t kSeedsPerEconomy = 5;
constexpr uint64_t kLastDigitOfBorderSeeds = 3;

struct Flags {
  std::optional<uint64_t> seeds;
  std::optional<uint64_t> from;
  std::optional<uint64_t> seed;
  bool json = false;
  bool help = false;
};

absl::StatusOr<Flags> ParseFlags(const std::vector<std::string>& words) {
  Flags flags;
  const std::map<std::string, std::optional<uint64_t>*> numbers = {
      {"--seeds", &flags.seeds}, {"--from", &flags.from}, {"--seed", &flags.seed}};
  for (auto word = words.begin(); word != words.end(); ++word) {
    const size_t equals = word->find('=');
    const auto number = numbers.find(word->substr(0, equals));
    if (number != numbers.end()) {
      const bool apart = equals == std::string::npos && word + 1 != words.end();
      if (!absl::SimpleAtoi(apart ? *++word : word->substr(equals + 1), &number->second->emplace()))
        return absl::InvalidArgumentError(number->first + " takes a whole number");
    } else if (*word == "--json") {
      flags.json = true;
    } else if (*word == "--help" || *word == "-h") {
      flags.help = true;
    } else {
      return absl::InvalidArgumentError("there is no flag " + *word);
    }
  }
  if (flags.seed && (flags.seeds || flags.from))
    return absl::InvalidArgumentError("--seed runs one seed, so it takes no --seeds or --from");
  if (flags.seeds == 0U) return absl::InvalidArgumentError("--seeds takes a number above 0");
  return flags;
}

v1::World LoadLayers(std::initializer_list<const char*> layers) {
  const TempDir folder;
  for (const char* layer : layers) folder.Overlay(layer);
  LoadedWorld loaded = LoadWorld(folder.path());
  if (!loaded.problems.empty()) throw std::runtime_error(Describe(loaded.problems.front()));
  return std::move(loaded.world);
}

int Simulate(const Flags& flags) {
  const v1::World ring = LoadLayers({"loadtest/simulator/world"});
  const v1::World economy = LoadLayers({"loadtest/simulator/world", "loadtest/simulator/economy"});
  const v1::World border = LoadLayers({"loadtest/simulator/world", "loadtest/simulator/border"});
  const auto world_of = [&](uint64_t seed) -> const v1::World& {
    if (seed % 10 == kLastDigitOfBorderSeeds) return border;
    return seed % kSeedsPerEconomy == 0 ? economy : ring;
  };
  Report report;
  if (flags.seed && !flags.json) {
    // In this process, and line by line, so that a crash leaves all that came before it.
    report.Add(RunSeed(*flags.seed, world_of(*flags.seed), [](const auto& line) {
      std::cout << line << '\n' << std::flush;
    }));
  } else {
    RunSeeds(
        flags.seed.value_or(flags.from.value_or(1)), flags.seed ? 1 : flags.seeds.value_or(100),
        std::max(1U, std::thread::hardware_concurrency()),
        [&](uint64_t seed) { return RunSeed(seed, world_of(seed), nullptr); },
        [&](SeedOutcome outcome) {
          if (!outcome.problems.empty() && !flags.json)
            std::cerr << fmt::format("seed {}: {}\n", outcome.seed, outcome.problems.front());
          report.Add(std::move(outcome));
        });
  }
  std::cout << (flags.json ? report.Json() : report.Text(/*with_timelines=*/!flags.seed));
  return report.passed() ? 0 : 1;
}

}  // namespace
}  // namespace umwelt::sim

int main(int argc, char** argv) {
  using umwelt::sim::kUsage;
  try {
    const auto flags = umwelt::sim::ParseFlags({argv + 1, argv + argc});
    if (!flags.ok()) {
      std::cerr << "simulate-cluster: " << flags.status().message() << "\n\n" << kUsage;
      return 2;
    }
    if (!flags->help) return umwelt::sim::Simulate(*flags);
    std::cout << kUsage;
    return 0;
  } catch (const std::exception& failure) {
    std::cerr << "simulate-cluster: " << failure.what() << '\n';
    return 1;
  }
}
