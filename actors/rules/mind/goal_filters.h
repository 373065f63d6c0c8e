// The six filters that narrow a creature's options to one goal.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "actors/rules/mind/cycle.h"

namespace umwelt {

enum class GoalFilter { kAvailability, kDistance, kCondition, kIntimacy, kFondness, kGoal };

std::string_view NameOf(GoalFilter filter);
std::array<GoalFilter, 6> OrderOfFilters(const v1::MindSettings& settings);

struct GoalOption {
  const v1::Opportunity* opportunity = nullptr;
  // The object as it was perceived. Null for the Place.
  ThingPtr object;
  std::optional<GoalFilter> removed_by;

  Handle provider() const { return object != nullptr ? object->handle : Handle::kNone; }
};

// One choice of a goal.
struct GoalSelection {
  std::string_view loop;
  std::vector<GoalOption> options;
  // How many filters have run.
  size_t filters_run = 0;
  Age ended{0};

  // The first option that no filter has removed, or null.
  const GoalOption* goal() const;
};

// `object` is null for the Place.
using GoalPredicate = std::function<bool(const v1::Opportunity&, const Thing* object)>;

// Whether the creature could get at a thing, as far as it can tell.
bool SeemsAccessible(const Thing& thing, const Scene& scene);

// The opportunities that match `wants`, from the Place and from every perceived thing. A thing
// offers those of the kind that the creature takes it for.
std::vector<GoalOption> GatherOptions(const Scene& scene, const GoalPredicate& wants);

bool HasRoom(const GoalOption& option, const Cycle& cycle);

// Runs as many filters as the world allows in one cycle. Returns whether all six have run.
bool RunFilters(GoalSelection& selection, const Cycle& cycle);

}  // namespace umwelt
