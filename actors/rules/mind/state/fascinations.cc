#include "actors/rules/mind/state/fascinations.h"

#include <algorithm>
#include <cmath>

#include "actors/rules/core/find.h"
#include "actors/rules/core/random.h"

namespace umwelt {
namespace {

// From this level up, a fascination's entry is dropped.
constexpr double kFullyRecovered = 0.99;

}  // namespace

Fascinations::Fascinations(const v1::MindSettings& settings, const v1::MindState& state)
    : settings_(&settings) {
  for (const v1::FascinationState& each : state.fascinations()) {
    if (each.failures() > 0) {
      setbacks_.push_back({each.key(), each.failures(), Age(each.since_ms())});
    } else {
      worn_.push_back({each.key(), each.level(), Age(each.since_ms())});
    }
  }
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
  MakeRoom(now);
  worn_.push_back({key, level, now});
}

void Fascinations::MakeRoom(Age now) {
  if (worn_.empty() || worn_.size() + setbacks_.size() < kMaxWorn) return;
  worn_.erase(
      std::ranges::max_element(worn_, {}, [&](const Worn& worn) { return Recovered(worn, now); }));
}

void Fascinations::NoteFailure(uint64_t key, Age now) {
  const Setback* before = FindBy(setbacks_, key, &Setback::key);
  const uint32_t failures = before != nullptr ? before->failures + 1 : 1;
  NoteSuccess(key);
  if (setbacks_.size() >= kMaxSetbacks) setbacks_.erase(setbacks_.begin());
  MakeRoom(now);
  setbacks_.push_back({key, failures, now});
}

void Fascinations::NoteSuccess(uint64_t key) {
  std::erase_if(setbacks_, [&](const Setback& setback) { return setback.key == key; });
}

bool Fascinations::HasGivenUp(uint64_t key, double patience, Age now) const {
  constexpr double kMostQuadruplings = 4;
  const Setback* setback = FindBy(setbacks_, key, &Setback::key);
  if (setback == nullptr || setback->failures < patience) return false;
  const double longer = std::pow(4, std::min(1 + setback->failures - patience, kMostQuadruplings));
  return SecondsOf(now - setback->since) < longer * SecondsOf(Millis(settings_->recovery_ms()));
}

void Fascinations::Save(v1::MindState& state) const {
  for (const Worn& worn : worn_) {
    v1::FascinationState& each = *state.add_fascinations();
    each.set_key(worn.key);
    each.set_level(worn.level);
    each.set_since_ms(worn.since.count());
  }
  for (const Setback& setback : setbacks_) {
    v1::FascinationState& each = *state.add_fascinations();
    each.set_key(setback.key);
    each.set_failures(setback.failures);
    each.set_since_ms(setback.since.count());
  }
}

double Fascinations::Recovered(const Worn& worn, Age now) const {
  return 1 - ((1 - worn.level) * Remaining(worn.since, now, settings_->recovery_ms()));
}

}  // namespace umwelt
