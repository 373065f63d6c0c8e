// From what an entity is to what it shows.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "actors/rules/core/world.h"
#include "actors/rules/stimuli/light.h"
#include "actors/rules/stimuli/stimuli.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// Derives an entity's description from its state, its kind, the influences on it and the light.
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

  // Its own kind, unless it is under an illusion.
  static const v1::Kind& ApparentKind(const World& world, const Subject& subject);

  // One lasting stimulus for each medium that it shows in.
  EncodedStimuli Lasting() const;

  // How strongly it shows in a medium. Zero if it does not.
  double IntensityIn(std::string_view medium) const;

  // What an action tells of it in a medium.
  v1::Party In(std::string_view medium) const;

 private:
  // Views are of the world's strings, or of the subject's.
  struct InMedium {
    double intensity = 1;
    std::map<std::string_view, double> entries;
  };

  v1::Party PartyOf(const InMedium& showing) const;
  void TakeState(const Subject& subject, const v1::Kind& apparent_kind);
  void TakeProperty(const v1::Property& property);
  InMedium& EntryFor(const std::string& medium);
  void TakeScripted(const v1::ScriptState& script);
  template <typename Source>
  void Apply(const Source& source);
  void Reflect(const Subject& subject, const v1::Kind& apparent_kind);

  const World& world_;
  EntityId id_;
  Handle handle_;
  // Null unless it makes light.
  const v1::Lamp* lamp_ = nullptr;
  std::map<std::string_view, Value> properties_;
  std::map<std::string_view, InMedium> media_;
  // A voice tells who it is, where a hum that it gives off does not.
  InMedium voice_;
};

// The stimulus of a signal that comes from all around.
v1::Stimulus StimulusOf(const v1::Signal& signal);

}  // namespace umwelt
