// When the present motions will next change what an observer perceives.
#pragma once

#include <optional>

#include "actors/rules/perception/sense_model.h"

namespace umwelt {

// The times at which an observer could be given a batch: every `step`, up to `last`.
struct Strides {
  Time last;
  Millis step;

  // There must be one.
  Time FirstAfter(Time time) const { return last - ((last - time - Millis(1)) / step * step); }
};

// The first stride at which some source may be sighted otherwise than now, if there is one. It
// costs what the Place holds, and tells the observer nothing: it only times the next batch.
std::optional<Time> FirstStrideWithChange(const SenseModel& sense_model,
                                          const StimulusSnapshot& snapshot, Strides strides);

}  // namespace umwelt
