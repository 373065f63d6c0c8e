// Most of a crowd perceives a line of speech alike. The first observer to work the event out caches
// it, and the rest only check that the cached reading is valid for them.
#pragma once

#include "actors/rules/perception/recognition.h"

namespace umwelt {

// Null unless this observer would certainly perceive exactly the same event.
const SharedReading* FindSharedReading(const Emission& emission, const SenseModel& sense_model,
                                       const AttributeReader& reader,
                                       const HandleResolver& resolver);
// In a crowd each subject is a cache miss, and in a loop of their own those overlap.
void PrefetchSubject(const Emission& emission, const SenseModel& sense_model,
                     const SceneTracker& scene);
// Caches the event, unless it depends on who the observer is, or on chance.
void ShareReading(const Emission& emission, const SenseModel& sense_model,
                  const AttributeReader& reader, const HandleResolver& resolver,
                  const Reception& reception, const EventPtr& event);

}  // namespace umwelt
