#include "actors/rules/mind/goal_filters.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "actors/rules/mind/condition.h"

namespace umwelt {
namespace {

// Anything within this is as near as can be. Beyond it, what is more than twice as far as the
// nearest is too far, and a creature counts as half as far as it is.
constexpr double kAtHandMetres = 3;
constexpr double kCreatureNearness = 2;
// How much worse than the best an option may be, for intimacy or for fondness.
constexpr double kTolerance = 0.25;
// How far chance moves each score either way, as a share of the tolerance.
constexpr double kWhim = 0.4;

class Sieve {
 public:
  Sieve(Sifting& sifting, const Cycle& cycle) : cycle_(cycle), psyche_(cycle.psyche) {
    for (Option& option : sifting.options) {
      if (!option.removed_by) left_.push_back(&option);
    }
  }

  void Run(Filter filter) {
    if (left_.empty()) return;
    filter_ = filter;
    switch (filter) {
      case Filter::kAvailability:
        return RemoveIf([&](const Option& option) { return !HasRoom(option, cycle_); });
      case Filter::kDistance:
        return KeepBest(&Sieve::Remoteness, 1);
      case Filter::kCondition:
        return RemoveIf([&](const Option& option) {
          return !Holds(option.opportunity->condition(), cycle_, option.object.get());
        });
      case Filter::kIntimacy:
        return KeepBest(&Sieve::Misfit, kTolerance);
      case Filter::kFondness:
        return KeepBest(&Sieve::Dislike, kTolerance);
      case Filter::kGoal:
        return RemoveIf([chosen = left_[cycle_.random.Below(left_.size())]](const Option& option) {
          return &option != chosen;
        });
    }
  }

 private:
  void RemoveIf(auto doomed) {
    std::erase_if(left_, [&](Option* option) {
      if (doomed(*option)) option->removed_by = filter_;
      return option->removed_by.has_value();
    });
  }

  // The lower a score the better, and one that is absent is not judged. The best always stays.
  void KeepBest(std::optional<double> (Sieve::*score)(const Option&) const, double tolerance) {
    const uint64_t whim = cycle_.random.Next();
    std::vector<std::optional<double>> scores;
    double best = std::numeric_limits<double>::infinity();
    for (const Option* option : left_) {
      std::optional<double>& each = scores.emplace_back((this->*score)(*option));
      if (!each) continue;
      // Only intimacy tells two opportunities of one object apart.
      const uint64_t which = filter_ == Filter::kIntimacy ? scores.size() : Raw(option->provider());
      *each += tolerance * kWhim * Random(Mix(whim, which)).Between(-1, 1);
      best = std::min(best, *each);
    }
    RemoveIf(
        [&, next = scores.begin()](const Option&) mutable { return *next++ > best + tolerance; });
  }

  Stance StanceToward(const Option& option) const {
    return option.object != nullptr ? psyche_.relations.Toward(*option.object, psyche_.age)
                                    : Stance();
  }

  // The Place is all around, so it is neither near nor far.
  std::optional<double> Remoteness(const Option& option) const {
    if (option.object == nullptr) return std::nullopt;
    const double nearness = option.object->creature() ? kCreatureNearness : 1;
    return std::log2(std::max(cycle_.MetresTo(*option.object) / nearness, kAtHandMetres));
  }

  // The more its fascination has worn, the further its level seems from any relationship.
  std::optional<double> Misfit(const Option& option) const {
    const uint64_t key =
        Fascinations::KeyOf(option.opportunity->key(), option.object.get(), cycle_.scene());
    return std::abs(option.opportunity->intimacy() - StanceToward(option).intimacy) + 1 -
           psyche_.fascinations.Of(key, psyche_.age);
  }

  // A close friend is liked more than a distant one, and a close enemy no more than any other.
  std::optional<double> Dislike(const Option& option) const {
    const Stance stance = StanceToward(option);
    const double hearsay = option.object != nullptr ? psyche_.beliefs.Suspicion(*option.object) : 0;
    return hearsay - ((1 + stance.intimacy) * (1 + stance.attitude));
  }

  const Cycle& cycle_;
  const Psyche& psyche_;
  std::vector<Option*> left_;
  Filter filter_ = Filter::kAvailability;
};

}  // namespace

std::string_view NameOf(Filter filter) {
  constexpr std::array<std::string_view, 6> kNames = {"availability", "distance", "condition",
                                                      "intimacy",     "fondness", "goal"};
  return kNames[static_cast<size_t>(filter)];
}

std::array<Filter, 6> OrderOfFilters(const v1::MindSettings& settings) {
  using enum Filter;
  std::array order = {kAvailability, kDistance, kCondition, kIntimacy, kFondness, kGoal};
  if (settings.fondness_first()) std::swap(order[3], order[4]);
  return order;
}

const Option* Sifting::goal() const {
  const auto left =
      std::ranges::find_if(options, [](const Option& each) { return !each.removed_by; });
  return left == options.end() ? nullptr : &*left;
}

bool SeemsAccessible(const Thing& thing, const Scene& scene) {
  if (thing.self || thing.through) return false;
  if (thing.borne || thing.holder == Handle::kNone) return true;
  const ThingPtr holder = scene.Find(thing.holder);
  return holder == nullptr || (!holder->creature() && SeemsAccessible(*holder, scene));
}

std::vector<Option> GatherOptions(const Scene& scene, const Wants& wants) {
  std::vector<Option> options;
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

bool HasRoom(const Option& option, const Cycle& cycle) {
  return cycle.awareness.offers.HasRoom(option.provider(), *option.opportunity,
                                        cycle.scene().self->handle, cycle.psyche.kind, cycle.now);
}

bool Sift(Sifting& sifting, const Cycle& cycle) {
  const v1::MindSettings& settings = cycle.world().settings().minds();
  const std::array<Filter, 6> order = OrderOfFilters(settings);
  const size_t allowed =
      settings.filters_per_cycle() > 0 ? settings.filters_per_cycle() : order.size();
  Sieve sieve(sifting, cycle);
  for (size_t run = 0; sifting.stage < order.size(); ++run) {
    if (run >= allowed && sifting.goal() != nullptr) return false;
    sieve.Run(order[sifting.stage++]);
  }
  sifting.ended = cycle.psyche.age;
  return true;
}

}  // namespace umwelt
