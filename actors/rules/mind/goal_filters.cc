#include "actors/rules/mind/goal_filters.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "actors/rules/core/find.h"
#include "actors/rules/mind/condition.h"

namespace umwelt {
namespace {

// Anything within this counts as equally near. Beyond it, what is more than twice as far as the
// nearest is too far, and a creature counts as half as far as it is.
constexpr double kAtHandMetres = 3;
constexpr double kCreatureNearness = 2;
// How much worse than the best an option may be, for intimacy or for fondness.
constexpr double kTolerance = 0.25;
// How far chance moves each score either way, as a share of the tolerance.
constexpr double kJitter = 0.4;

class GoalFilters {
 public:
  GoalFilters(GoalSelection& selection, const Cycle& cycle) : cycle_(cycle), mind_(cycle.mind) {
    for (GoalOption& option : selection.options) {
      if (!option.removed_by) remaining_.push_back(&option);
    }
  }

  void Run(GoalFilter filter) {
    if (remaining_.empty()) return;
    filter_ = filter;
    switch (filter) {
      case GoalFilter::kAvailability:
        return RemoveIf([&](const GoalOption& option) { return !HasRoom(option, cycle_); });
      case GoalFilter::kDistance:
        return KeepBest(&GoalFilters::DistanceScore, 1);
      case GoalFilter::kCondition:
        return RemoveIf([&](const GoalOption& option) {
          return !Holds(option.opportunity->condition(), cycle_, option.object.get());
        });
      case GoalFilter::kIntimacy:
        return KeepBest(&GoalFilters::IntimacyMismatch, kTolerance);
      case GoalFilter::kFondness:
        return KeepBest(&GoalFilters::Dislike, kTolerance);
      case GoalFilter::kGoal:
        return RemoveIf([chosen = remaining_[cycle_.random.Below(remaining_.size())]](
                            const GoalOption& option) { return &option != chosen; });
    }
  }

 private:
  void RemoveIf(auto predicate) {
    std::erase_if(remaining_, [&](GoalOption* option) {
      if (predicate(*option)) option->removed_by = filter_;
      return option->removed_by.has_value();
    });
  }

  // A lower score is better, and an option without a score stays. The best always stays.
  void KeepBest(std::optional<double> (GoalFilters::*score)(const GoalOption&) const,
                double tolerance) {
    const uint64_t seed = cycle_.random.Next();
    std::vector<std::optional<double>> scores;
    double best = std::numeric_limits<double>::infinity();
    for (const GoalOption* option : remaining_) {
      std::optional<double>& each = scores.emplace_back((this->*score)(*option));
      if (!each) continue;
      // Only intimacy tells two opportunities of one object apart.
      const uint64_t which =
          filter_ == GoalFilter::kIntimacy ? scores.size() : Raw(option->provider());
      *each += tolerance * kJitter * Random(Mix(seed, which)).Between(-1, 1);
      best = std::min(best, *each);
    }
    RemoveIf([&, next = scores.begin()](const GoalOption&) mutable {
      return *next++ > best + tolerance;
    });
  }

  Stance StanceToward(const GoalOption& option) const {
    return option.object != nullptr ? mind_.relations.Toward(*option.object, mind_.age) : Stance();
  }

  // The Place is all around, so it is neither near nor far.
  std::optional<double> DistanceScore(const GoalOption& option) const {
    if (option.object == nullptr) return std::nullopt;
    const double nearness = option.object->creature() ? kCreatureNearness : 1;
    return std::log2(std::max(cycle_.MetresTo(*option.object) / nearness, kAtHandMetres));
  }

  // The lower a fascination has dropped, the worse the opportunity fits any relationship.
  std::optional<double> IntimacyMismatch(const GoalOption& option) const {
    const uint64_t key =
        Fascinations::KeyOf(option.opportunity->key(), option.object.get(), cycle_.scene());
    return std::abs(option.opportunity->intimacy() - StanceToward(option).intimacy) + 1 -
           mind_.fascinations.Of(key, mind_.age);
  }

  // A close friend is liked more than a distant one, and a close enemy no more than any other.
  std::optional<double> Dislike(const GoalOption& option) const {
    const Stance stance = StanceToward(option);
    const double hearsay = option.object != nullptr ? mind_.beliefs.Suspicion(*option.object) : 0;
    return hearsay - ((1 + stance.intimacy) * (1 + stance.attitude));
  }

  const Cycle& cycle_;
  const MindState& mind_;
  std::vector<GoalOption*> remaining_;
  GoalFilter filter_ = GoalFilter::kAvailability;
};

}  // namespace

std::string_view NameOf(GoalFilter filter) {
  constexpr std::array<std::string_view, 6> kNames = {"availability", "distance", "condition",
                                                      "intimacy",     "fondness", "goal"};
  return kNames[static_cast<size_t>(filter)];
}

std::array<GoalFilter, 6> OrderOfFilters(const v1::MindSettings& settings) {
  using enum GoalFilter;
  std::array order = {kAvailability, kDistance, kCondition, kIntimacy, kFondness, kGoal};
  if (settings.fondness_first()) std::swap(order[3], order[4]);
  return order;
}

const GoalOption* GoalSelection::goal() const {
  return FindIf(options, [](const GoalOption& each) { return !each.removed_by; });
}

bool SeemsAccessible(const Thing& thing, const Scene& scene) {
  if (thing.self || thing.through) return false;
  if (thing.carried || thing.holder == Handle::kNone) return true;
  const ThingPtr holder = scene.Find(thing.holder);
  return holder == nullptr || (!holder->creature() && SeemsAccessible(*holder, scene));
}

std::vector<GoalOption> GatherOptions(const Scene& scene, const GoalPredicate& wants) {
  std::vector<GoalOption> options;
  for (const v1::Opportunity& opportunity : scene.place->offers()) {
    if (wants(opportunity, nullptr)) options.push_back({&opportunity});
  }
  for (const ThingPtr& thing : scene.things) {
    if (thing->kind == nullptr) continue;
    for (const v1::Opportunity& opportunity : thing->kind->offers()) {
      if (wants(opportunity, thing.get()) && SeemsAccessible(*thing, scene))
        options.push_back({&opportunity, thing});
    }
  }
  return options;
}

bool HasRoom(const GoalOption& option, const Cycle& cycle) {
  return cycle.input.opportunities.HasRoom(option.provider(), *option.opportunity,
                                           cycle.scene().self->handle, cycle.mind.kind, cycle.now);
}

bool RunFilters(GoalSelection& selection, const Cycle& cycle) {
  const v1::MindSettings& settings = cycle.world().mind_settings();
  const std::array<GoalFilter, 6> order = OrderOfFilters(settings);
  const size_t allowed =
      settings.filters_per_cycle() > 0 ? settings.filters_per_cycle() : order.size();
  GoalFilters filters(selection, cycle);
  for (size_t run = 0; selection.filters_run < order.size(); ++run) {
    if (run >= allowed && selection.goal() != nullptr) return false;
    filters.Run(order[selection.filters_run++]);
  }
  selection.ended = cycle.mind.age;
  return true;
}

}  // namespace umwelt
