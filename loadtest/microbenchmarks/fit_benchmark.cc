// Shows that a fit check costs the same whatever the container holds. It compares two times from
// one run, so its verdict does not depend on the machine.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <deque>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/bulk/fit.h"

namespace umwelt::bulk {
namespace {

constexpr int kFew = 10;
constexpr int kMany = 10'000;
// A check that visited the contents would be hundreds of times slower.
constexpr double kMaxRatio = 1.5;

// Somebody holds a coin and a pouch of things, by a chest of things. No two things are alike.
class FitFixture {
 public:
  explicit FitFixture(int64_t things) {
    for (int64_t i = 0; i < things; ++i) {
      const double metres = 0.005 + 1e-7 * static_cast<double>(i);
      Make(v1::Bulk::ROLE_UNSPECIFIED, metres, &chest);
      Make(v1::Bulk::ROLE_UNSPECIFIED, metres, &pouch);
    }
  }

 private:
  Body& Make(v1::Bulk::Role role, double longest, Body* holder) {
    v1::Bulk given;
    given.set_role(role);
    given.mutable_longest()->set_value(longest);
    kinds_.push_back(holder == nullptr ? EstimatePlace({}, longest) : Estimate(given));
    Body& body = bodies_.emplace_back(kinds_.back());
    body.MoveTo(holder);
    return body;
  }

  std::deque<v1::Bulk> kinds_;
  std::deque<Body> bodies_;

 public:
  Body& place = Make(v1::Bulk::ROLE_PLACE, 100, nullptr);
  Body& person = Make(v1::Bulk::ROLE_CREATURE, 1.75, &place);
  Body& chest = Make(v1::Bulk::ROLE_CONTAINER, 1, &place);
  Body& pouch = Make(v1::Bulk::ROLE_CONTAINER, 0.2, &person);
  Body& coin = Make(v1::Bulk::ROLE_UNSPECIFIED, 0.01, &person);
};

void TimeFit(benchmark::State& state, const Body& thing, const Body& into) {
  // A refusal would cut the check short.
  if (CheckFit(thing, into)) state.SkipWithError("it does not fit");
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(CheckFit(thing, into));
  }
}

void CoinIntoChest(benchmark::State& state) {
  const FitFixture fixture(state.range(0));
  TimeFit(state, fixture.coin, fixture.chest);
}

void FullPouchIntoChest(benchmark::State& state) {
  const FitFixture fixture(state.range(0));
  TimeFit(state, fixture.pouch, fixture.chest);
}

// Keeps each case's best time, which is the one least disturbed by other work.
class RatioReporter final : public benchmark::ConsoleReporter {
 public:
  RatioReporter() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      failed_ |= run.error_occurred;
      if (run.run_type != Run::RT_Iteration || run.error_occurred) continue;
      auto& times = best_[run.run_name.function_name];
      double& best = times.try_emplace(std::stoi(run.run_name.args), kUnlimited).first->second;
      best = std::min(best, run.GetAdjustedCPUTime());
    }
    ConsoleReporter::ReportRuns(runs);
  }

  bool PrintVerdict() const {
    bool flat = !failed_;
    for (const auto& [name, times] : best_) {
      if (times.size() < 2) continue;
      const double ratio = times.at(kMany) / times.at(kFew);
      std::cout << fmt::format(
          "{}: {:.0f} ns with {} things, {:.0f} ns with {}: {:.2f} times (at most {})\n", name,
          times.at(kFew), kFew, times.at(kMany), kMany, ratio, kMaxRatio);
      flat &= ratio <= kMaxRatio;
    }
    return flat;
  }

 private:
  std::map<std::string, std::map<int, double>> best_;
  bool failed_ = false;
};

void FewAndMany(benchmark::internal::Benchmark* each) {
  each->Arg(kFew)->Arg(kMany)->Repetitions(5)->MinTime(0.1);
}

BENCHMARK(CoinIntoChest)->Apply(FewAndMany);
BENCHMARK(FullPouchIntoChest)->Apply(FewAndMany);

}  // namespace
}  // namespace umwelt::bulk

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  umwelt::bulk::RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  return reporter.PrintVerdict() ? 0 : 1;
}
