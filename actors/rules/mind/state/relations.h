// A creature's relationships with others.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "actors/rules/core/world.h"
#include "actors/rules/dialog/emotion.h"
#include "actors/rules/mind/state/fading.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

struct Stance {
  Feeling feeling;
  double attitude = 0;
  double intimacy = 0;
};

// From this attitude up, another is a friend: the creature doubts ill of it, and keeps its secrets.
inline constexpr double kLoyalAttitude = 0.4;

// A relationship begins as the creature's prejudice about the other's kind, which for most is
// indifference, and drifts back to it. Only those that matter most, by being farthest from that,
// are kept.
class Relations {
 public:
  Relations(const World& world, const v1::Mentality& mentality, const v1::MindState& state);

  // For an unrecognised creature, this is only the prejudice about its kind.
  Stance Toward(const Thing& other, Age now) const;

  // Nothing drifts until the interaction has lasted `lasts`.
  void Change(const Thing& other, Age now, Millis lasts,
              const std::function<void(Stance&)>& change);
  // Raises or lowers the attitude and tenderness toward a creature that is remembered.
  void AdjustAttitude(EntityId other, double amount, Age now);
  // Those whom the creature remembers, as it last perceived them.
  std::vector<Thing> Acquaintances() const;
  // The traits that are named after emotions scale the creature's prejudices.
  void SetTraits(const Traits* traits) { traits_ = traits; }

  // With `now`, saves the relationships as they have drifted by then.
  void Save(google::protobuf::RepeatedPtrField<v1::RelationshipState>& out, Age now = Age(0)) const;

 private:
  struct Relationship {
    EntityId identity;
    const v1::Kind* kind;
    std::string name;
    Stance stance;
    Age since;
  };

  Stance PrejudiceAbout(const v1::Kind* kind) const;
  Stance Drifted(const Relationship& relationship, Age now) const;
  double Importance(const Relationship& relationship, Age now) const;

  const v1::Mentality* mentality_;
  int64_t half_life_ms_;
  const Traits* traits_ = nullptr;
  std::vector<Relationship> relationships_;
};

}  // namespace umwelt
