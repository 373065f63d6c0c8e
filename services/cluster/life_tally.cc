#include "services/cluster/life_tally.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/causes_of_death.h"
#include "actors/rules/core/find.h"
#include "actors/rules/core/world.h"
#include "actors/rules/language/english.h"

namespace umwelt {
namespace {

// "3 h 20 min".
std::string SpanInWords(Millis span) {
  const int64_t minutes = std::chrono::floor<std::chrono::minutes>(span).count();
  if (minutes == 0) return fmt::format("{} s", span.count() / 1000);
  return minutes < 60 ? fmt::format("{} min", minutes)
                      : fmt::format("{} h {} min", minutes / 60, minutes % 60);
}

std::string DeathsInWords(int64_t count, std::string_view cause, std::string_view killer) {
  const std::string_view were = count == 1 ? "was" : "were";
  if (cause == kStarvation) return fmt::format("{} starved", count);
  if (cause == kOldAge) return fmt::format("{} died of old age", count);
  if (cause == kGrazed) return fmt::format("{} {} grazed to death", count, were);
  return fmt::format("{} {} killed by {}", count, were, cause == kKilled ? killer : "a script");
}

bool IsReplaced(const v1::World& world, const std::string& kind) {
  return std::ranges::any_of(world.places(), [&](const v1::Place& place) {
    return std::ranges::any_of(place.population(), [&](const v1::Placement& placement) {
      return placement.kind() == kind && placement.respawn_ms() > 0;
    });
  });
}

std::vector<const v1::LoopPlan*> LoopsCalled(const v1::Kind& kind, std::string_view name) {
  std::vector<const v1::LoopPlan*> loops;
  for (const auto* side : {&kind.brain().left(), &kind.brain().right()}) {
    for (const v1::LoopPlan& loop : *side) {
      if (loop.name() == name) loops.push_back(&loop);
    }
  }
  return loops;
}

// The living kinds that its `forage` and `hunt` name.
std::vector<const v1::Kind*> LivingFoodOf(const v1::World& world, const v1::Kind& eater) {
  std::vector<const v1::Kind*> food;
  for (const auto& [name, setting] : {std::pair("forage", "eats"), {"hunt", "prey"}}) {
    for (const v1::LoopPlan* loop : LoopsCalled(eater, name)) {
      for (const v1::Property& given : loop->settings()) {
        const v1::Kind* kind = FindBy(world.kinds(), given.text(), &v1::Kind::key);
        if (given.name() == setting && kind != nullptr && kind->has_life() &&
            std::ranges::count(food, kind) == 0) {
          food.push_back(kind);
        }
      }
    }
  }
  return food;
}

}  // namespace

void LifeTally::Add(const v1::ChronicleEntry& entry) {
  const Millis when = TimeOf(entry.time_ms()) - start_;
  if (entry.type() == v1::ChronicleEntry::TYPE_BIRTH) {
    ++kinds_[entry.kind()].births;
    kinds_[entry.kind()].last_birth = when;
  } else if (entry.type() == v1::ChronicleEntry::TYPE_DEATH) {
    ++kinds_[entry.kind()].deaths[{entry.cause_of_death(), entry.other_name()}];
    kinds_[entry.kind()].last_death = when;
  }
}

void LifeTally::Report(const v1::World& world, v1::SimulationReport& report) const {
  for (const auto& [key, tally] : kinds_) {
    for (const auto& [cause, count] : tally.deaths)
      (*report.mutable_deaths_by_cause())[cause.first] += static_cast<double>(count);
    if (report.population().contains(key) || IsReplaced(world, key)) continue;
    v1::Extinction& extinction = *report.add_extinctions();
    extinction.set_kind(key);
    extinction.set_seconds(std::chrono::duration<double>(tally.last_death).count());
    extinction.set_explanation(Explain(world, *FindBy(world.kinds(), key, &v1::Kind::key), report));
  }
}

std::string LifeTally::Explain(const v1::World& world, const v1::Kind& kind,
                               const v1::SimulationReport& report) const {
  const OfKind& tally = kinds_.at(kind.key());
  std::vector<std::pair<std::pair<std::string, std::string>, int64_t>> deaths(tally.deaths.begin(),
                                                                              tally.deaths.end());
  std::ranges::stable_sort(deaths, std::greater(), [](const auto& each) { return each.second; });
  std::vector<std::string> fates;
  fates.reserve(deaths.size());
  for (const auto& [cause, count] : deaths)
    fates.push_back(DeathsInWords(count, cause.first, cause.second));

  std::string text = fmt::format("{} died out after {}: {}.", kind.key(),
                                 SpanInWords(tally.last_death), ListOf(fates));
  if (!deaths.empty() && deaths.front().first.first == kStarvation)
    text += WhyHungry(world, kind, report);
  if (tally.births > 0) {
    return text + fmt::format(" {} {} born, the last after {}.", tally.births,
                              tally.births == 1 ? "was" : "were", SpanInWords(tally.last_birth));
  }
  const bool breeds = !LoopsCalled(kind, "breed").empty() || !LoopsCalled(kind, "seed").empty();
  return text + (breeds ? " None was born." : " It has no `breed` or `seed` loop.");
}

std::string LifeTally::WhyHungry(const v1::World& world, const v1::Kind& kind,
                                 const v1::SimulationReport& report) const {
  if (LoopsCalled(kind, "forage").empty()) return " It has no `forage` loop.";
  std::string text;
  for (const v1::Kind* food : LivingFoodOf(world, kind)) {
    uint32_t left = 0;
    Millis last_death(0);
    for (const v1::Kind& each : world.kinds()) {
      if (!IsA(each, food->key())) continue;
      if (report.population().contains(each.key())) left += report.population().at(each.key());
      if (kinds_.contains(each.key()))
        last_death = std::max(last_death, kinds_.at(each.key()).last_death);
    }
    if (left > 0) {
      text +=
          fmt::format(" {} of its food, {}, outlived it: it found too few, or too little in each.",
                      left, food->key());
    } else if (last_death > Millis(0)) {
      text += fmt::format(" The last of its food, {}, died after {}.", food->key(),
                          SpanInWords(last_death));
    } else {
      text += fmt::format(" The world had none of its food, {}.", food->key());
    }
  }
  return text;
}

}  // namespace umwelt
