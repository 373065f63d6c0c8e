// From one source's lasting stimuli to a thing.
#pragma once

#include <cstdint>
#include <optional>

#include <absl/container/inlined_vector.h>

#include "actors/rules/perception/attribute_reader.h"
#include "actors/rules/perception/perceived_position.h"
#include "actors/rules/perception/sense_model.h"

namespace umwelt {

// How one observer receives one source. It is cheap to find, and tells whether the dear work of
// reading the source would give anything new.
struct Sighting {
  struct Received {
    const EncodedStimulus* stimulus;
    double reception;
  };

  absl::InlinedVector<Received, 4> received;
  double best_reception = 0;
  double metres = 0;
  // The source is a light by which the observer sees.
  bool shines = false;
  // Its holder, if that is perceived as such.
  Handle holder = Handle::kNone;
  std::optional<Through> through;
  Precision precision;

  // While these two are the same, so is the thing, except for its motion if the source's changes.
  uint64_t looks = 0;
  uint64_t place = 0;
};

bool Perceives(const SenseModel& sense_model, const PerceptionState& source);
// Nothing if the source is not perceived. `handled` is a contact medium that it is being tried in.
std::optional<Sighting> Sight(const SenseModel& sense_model, const PerceptionState& source,
                              const v1::Medium* handled = nullptr);
// `alike` may be an earlier reading of the source with the same `looks`, which saves work.
ThingPtr ReadThing(const SenseModel& sense_model, const AttributeReader& reader,
                   const PerceptionState& source, const Sighting& sighting,
                   const Thing* alike = nullptr);
// Sight, and then ReadThing. Null if the source is not perceived.
ThingPtr PerceiveThing(const SenseModel& sense_model, const AttributeReader& reader,
                       const PerceptionState& source, const v1::Medium* handled = nullptr);

Through ThroughOf(const PerceptionState& relay, bool perceived);

// Whether the observer makes out the ground at a spot.
bool SeesGround(const SenseModel& sense_model, const StimulusSnapshot& snapshot, Vec spot);

}  // namespace umwelt
