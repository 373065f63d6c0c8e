// The six filters that leave a creature one goal.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "actors/rules/mind/cycle.h"

namespace umwelt {

enum class Filter { kAvailability, kDistance, kCondition, kIntimacy, kFondness, kGoal };

std::string_view NameOf(Filter filter);
std::array<Filter, 6> OrderOfFilters(const v1::MindSettings& settings);

struct Option {
  const v1::Opportunity* opportunity = nullptr;
  // As it was perceived. Null for the Place.
  ThingPtr object;
  std::optional<Filter> removed_by;

  Handle provider() const { return object != nullptr ? object->handle : Handle::kNone; }
};

// One choice of a goal.
struct Sifting {
  std::string_view loop;
  std::vector<Option> options;
  // How many filters have run.
  size_t stage = 0;
  Age ended{0};

  // The first that is left. Null if none is.
  const Option* goal() const;
};

// `object` is null for the Place.
using Wants = std::function<bool(const v1::Opportunity&, const Thing* object)>;

// Whether it could get at a thing, as far as it can tell.
bool SeemsAccessible(const Thing& thing, const Scene& scene);

// Those that a loop wants among the opportunities of the Place and of all that the creature
// perceives, which are those of the kind that it takes each thing for.
std::vector<Option> GatherOptions(const Scene& scene, const Wants& wants);

bool HasRoom(const Option& option, const Cycle& cycle);

// Runs as many filters as the world allows in one cycle. Returns whether all six have run.
bool Sift(Sifting& sifting, const Cycle& cycle);

}  // namespace umwelt
