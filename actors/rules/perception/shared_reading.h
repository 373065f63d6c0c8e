// Most of a crowd perceives a line of speech alike. The first to work it out leaves a precedent,
// and the rest need only check that it holds for them.
#pragma once

#include "actors/rules/perception/recognition.h"

namespace umwelt {

// Null unless it is certain that this observer would make just the same of the emission.
const SharedReading* FindSharedReading(const Emission& emission, const SenseModel& sense_model,
                                       const HandleResolver& resolver);

// Fetches from memory what that will read. A burst's worth comes far quicker all at once.
void PrefetchSharedReading(const Emission& emission, const SenseModel& sense_model,
                           std::span<const ThingPtr> readings);

// Does nothing if the event owes anything to who the observer is, or to chance.
void ShareReading(const Emission& emission, const SenseModel& sense_model,
                  const HandleResolver& resolver, const Reception& reception,
                  const EventPtr& event);

}  // namespace umwelt
