// Most of a crowd perceives a line of speech alike. The first observer to work the event out caches
// it, and the rest only check that the cached reading is valid for them.
#pragma once

#include "actors/rules/perception/recognition.h"

namespace umwelt {

// Null unless this observer would certainly perceive exactly the same event.
const SharedReading* FindSharedReading(const Emission& emission, const SenseModel& sense_model,
                                       const AttributeReader& reader,
                                       const HandleResolver& resolver);
// Caches the event, unless it depends on who the observer is, or on chance.
void ShareReading(const Emission& emission, const SenseModel& sense_model,
                  const AttributeReader& reader, const HandleResolver& resolver,
                  const Reception& reception, const EventPtr& event);

}  // namespace umwelt
