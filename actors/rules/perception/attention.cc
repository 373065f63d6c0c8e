#include "actors/rules/perception/attention.h"

#include <algorithm>

namespace umwelt {

void Attention::Attend(const PerceptionState* source, const Columns& columns, const ThingPtr& thing,
                       const Context& context) {
  const Handle handle = source != nullptr ? source->handle : Handle::kNone;
  for (auto entry = salient_.lower_bound({handle, 0});
       entry != salient_.end() && entry->first.first == handle;) {
    const uint64_t stimulus = entry->first.second;
    const auto column = std::ranges::find_if(
        columns, [&](const Column& each) { return each.stimulus.id() == stimulus; });
    const Reception reception =
        column != columns.end() ? context.vantage.Of(source, *column) : Reception();
    if (Reaches(reception.value, context.vantage.AttentionThreshold(reception))) {
      ++entry;
      continue;
    }
    if (!context.vantage.Perceptible(reception.value)) {
      context.memory.Forget(stimulus);
      context.noticed.push_back(entry->second);
      context.noticed.back().ended = true;
    }
    entry = salient_.erase(entry);
  }

  for (const Column& column : columns) {
    if (source != nullptr && !IsSensation(*column.medium)) continue;
    const uint64_t stimulus = column.stimulus.id();
    if (salient_.contains({handle, stimulus})) continue;
    const Reception reception = context.vantage.Of(source, column);
    if (!Reaches(reception.value, context.vantage.AttentionThreshold(reception))) continue;
    const Sensation sensation{
        thing, context.reader.ImpressionOf(*column.medium,
                                           {&column.stimulus.source(), reception.value, stimulus})};
    // The even light of a room is nothing to notice.
    if (source == nullptr && column.medium->key() == kLight && !column.stimulus.has_source())
      continue;
    salient_[{handle, stimulus}] = sensation;
    context.memory.Enter(*reception.sense, stimulus, sensation, context.vantage.now());
    context.noticed.push_back(sensation);
  }
}

void Attention::Drop(Handle source, SensoryMemory& memory) {
  for (auto entry = salient_.lower_bound({source, 0});
       entry != salient_.end() && entry->first.first == source;) {
    memory.Forget(entry->first.second);
    entry = salient_.erase(entry);
  }
}

}  // namespace umwelt
