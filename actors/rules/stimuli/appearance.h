// From what an entity is to what it shows.
#pragma once

#include <string_view>
#include <vector>

#include "actors/rules/core/flat_map.h"
#include "actors/rules/core/value.h"
#include "actors/rules/core/world.h"
#include "actors/rules/stimuli/light.h"
#include "actors/rules/stimuli/stimuli.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// Derives an entity's stimuli from its state, its kind, the influences on it and the light.
class Appearance {
 public:
  struct Subject {
    EntityId id;
    Handle handle;
    const v1::Kind& kind;
    const v1::EntityState& state;
    std::vector<const v1::Kind*> worn;
    Illumination light;
  };

  Appearance(const World& world, const Subject& subject);

  // The subject's own kind, unless it is under an illusion.
  static const v1::Kind& ApparentKind(const World& world, const Subject& subject);
  // Its own id, unless it seems to be of another kind.
  static EntityId ApparentIdentity(const Subject& subject, const v1::Kind& apparent_kind);

  // One lasting stimulus for each medium that the subject shows in.
  EncodedStimuli Lasting() const;

  // Zero if the subject does not show in that medium.
  double IntensityIn(std::string_view medium) const;

  // The share of the light on it that it gives back. Zero if it glows.
  double reflectance() const { return reflectance_; }
  // How the subject appears in an action's stimulus in that medium.
  v1::Party In(std::string_view medium) const;
  // How many it seems to be. Zero unless it seems to be a stack.
  uint64_t count() const { return count_; }

 private:
  // The string views point into the world or the subject.
  struct InMedium {
    double intensity = 1;
    FlatMap<std::string_view, double> entries;
  };

  v1::Party PartyOf(const InMedium& in_medium) const;
  void AddRevealed(v1::Party& party) const;
  void AddState(const Subject& subject, const v1::Kind& apparent_kind);
  void AddProperty(const v1::Property& property);
  InMedium& EntryFor(const std::string& medium);
  void AddScripted(const v1::ScriptState& script);
  template <typename Source>
  void Apply(const Source& source);
  void ApplyLight(const Subject& subject, const v1::Kind& apparent_kind);

  const World& world_;
  EntityId id_;
  Handle handle_;
  // Null unless the subject makes light.
  const v1::Lamp* lamp_ = nullptr;
  double reflectance_ = 0;
  const v1::Kind* apparent_kind_ = nullptr;
  uint64_t count_ = 0;
  FlatMap<std::string_view, Value> properties_;
  FlatMap<std::string_view, InMedium> media_;
  // A voice reveals the subject's identity, which its other sounds do not.
  InMedium voice_;
};

// The stimulus of a signal that comes from all around.
v1::Stimulus StimulusOf(const v1::Signal& signal);
// The sound of a walk. It tells nothing of who walks.
v1::Stimulus FootstepsOf(EntityId id, Handle handle, double intensity);

}  // namespace umwelt
