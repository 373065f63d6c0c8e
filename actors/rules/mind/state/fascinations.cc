#include "actors/rules/mind/state/fascinations.h"

#include <algorithm>

#include "actors/rules/core/random.h"

namespace umwelt {
namespace {

// From this level up, a fascination's entry is dropped.
constexpr double kFullyRecovered = 0.99;

}  // namespace

Fascinations::Fascinations(const v1::MindSettings& settings, const v1::MindState& state)
    : settings_(&settings) {
  for (const v1::FascinationState& each : state.fascinations())
    worn_.push_back({each.key(), each.level(), Age(each.since_ms())});
}

uint64_t Fascinations::KeyOf(std::string_view what, const Thing* object, const Scene& scene) {
  if (object == nullptr) return StableHash(what, StableHash(scene.place->key()));
  const bool recognised = object->identity != EntityId::kNone;
  return Mix(StableHash(what), recognised ? Raw(object->identity) : Raw(object->handle));
}

double Fascinations::Of(uint64_t key, Age now) const {
  const auto worn = std::ranges::find(worn_, key, &Worn::key);
  return worn == worn_.end() ? 1 : Recovered(*worn, now);
}

void Fascinations::Wear(uint64_t key, Age now) {
  const double level = Of(key, now) * (1 - settings_->wear());
  std::erase_if(worn_, [&](const Worn& worn) {
    return worn.key == key || Recovered(worn, now) >= kFullyRecovered;
  });
  if (worn_.size() >= kMaxWorn) {
    worn_.erase(std::ranges::max_element(worn_, {},
                                         [&](const Worn& worn) { return Recovered(worn, now); }));
  }
  worn_.push_back({key, level, now});
}

void Fascinations::Save(v1::MindState& state) const {
  for (const Worn& worn : worn_) {
    v1::FascinationState& each = *state.add_fascinations();
    each.set_key(worn.key);
    each.set_level(worn.level);
    each.set_since_ms(worn.since.count());
  }
}

double Fascinations::Recovered(const Worn& worn, Age now) const {
  return 1 - ((1 - worn.level) * Remaining(worn.since, now, settings_->recovery_ms()));
}

}  // namespace umwelt
