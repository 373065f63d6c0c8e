#include "actors/rules/perception/attention.h"

#include "actors/rules/core/find.h"

namespace umwelt {

void Attention::Update(const PerceptionState* source, const EncodedStimuli& stimuli,
                       const ThingPtr& thing, const Context& context) {
  const Handle handle = source != nullptr ? source->handle : Handle::kNone;
  for (auto entry = salient_.lower_bound({handle, 0});
       entry != salient_.end() && entry->first.first == handle;) {
    const uint64_t id = entry->first.second;
    const EncodedStimulus* stimulus = FindBy(stimuli, id, &EncodedStimulus::id);
    const Reception reception =
        stimulus != nullptr ? context.sense_model.Of(source, *stimulus) : Reception();
    if (Reaches(reception.value, context.sense_model.AttentionThreshold(reception))) {
      ++entry;
      continue;
    }
    if (!context.sense_model.Perceptible(reception.value)) {
      context.memory.Forget(id);
      context.noticed.push_back(*entry->second);
      context.noticed.back().ended = true;
    }
    entry = salient_.erase(entry);
  }

  for (const EncodedStimulus& stimulus : stimuli) {
    if (source != nullptr && (stimulus.visual || stimulus.medium->contact())) continue;
    if (salient_.contains({handle, stimulus.id})) continue;
    const Reception reception = context.sense_model.Of(source, stimulus);
    if (!Reaches(reception.value, context.sense_model.AttentionThreshold(reception))) continue;
    // A room's ambient light is not reported as a sensation.
    if (source == nullptr && stimulus.medium->key() == kLight && !stimulus.has_source) continue;
    const auto sensation = std::make_shared<const Sensation>(
        Sensation{thing, context.reader.ImpressionOf(stimulus, reception.value)});
    salient_[{handle, stimulus.id}] = sensation;
    context.memory.Add(*reception.sense, stimulus.id, sensation, context.now);
    context.noticed.push_back(*sensation);
  }
}

void Attention::Drop(const PerceptionState& source, const Context& context) {
  // What was sought, and not noticed unasked, is in the memory alone. If it stayed there, it would
  // point out its source when that came back.
  if (source.IsRelayedAmbience()) {
    for (const EncodedStimulus& stimulus : *source.stimuli) context.memory.Forget(stimulus.id);
  } else {
    context.memory.ForgetSource(source.handle);
  }
  for (auto entry = salient_.lower_bound({source.handle, 0});
       entry != salient_.end() && entry->first.first == source.handle;) {
    context.memory.Forget(entry->first.second);
    // A thing that vanishes is reported as such, but a relay stays when what it carried ends.
    const Sensation& sensation = *entry->second;
    if (sensation.source == nullptr || sensation.source->handle != source.handle) {
      context.noticed.push_back({sensation.source, sensation.impression, true});
    }
    entry = salient_.erase(entry);
  }
}

}  // namespace umwelt
