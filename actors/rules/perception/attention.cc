#include "actors/rules/perception/attention.h"

#include <algorithm>

namespace umwelt {

void Attention::Attend(const PerceptionState* source, const Columns& columns, const ThingPtr& thing,
                       const Context& context) {
  const Handle handle = source != nullptr ? source->handle : Handle::kNone;
  for (auto entry = salient_.lower_bound({handle, 0});
       entry != salient_.end() && entry->first.first == handle;) {
    const uint64_t stimulus = entry->first.second;
    const auto column =
        std::ranges::find_if(columns, [&](const Column& each) { return each.id == stimulus; });
    const Reception reception =
        column != columns.end() ? context.vantage.Of(source, *column) : Reception();
    if (Reaches(reception.value, context.vantage.AttentionThreshold(reception))) {
      ++entry;
      continue;
    }
    if (!context.vantage.Perceptible(reception.value)) {
      context.memory.Forget(stimulus);
      context.noticed.push_back(*entry->second);
      context.noticed.back().ended = true;
    }
    entry = salient_.erase(entry);
  }

  for (const Column& column : columns) {
    if (source != nullptr && !IsSensation(*column.medium)) continue;
    const uint64_t stimulus = column.id;
    if (salient_.contains({handle, stimulus})) continue;
    const Reception reception = context.vantage.Of(source, column);
    if (!Reaches(reception.value, context.vantage.AttentionThreshold(reception))) continue;
    // The even light of a room is nothing to notice.
    if (source == nullptr && column.medium->key() == kLight && !column.has_source) continue;
    const auto sensation = std::make_shared<const Sensation>(
        Sensation{thing, context.reader.ImpressionOf(column, reception.value)});
    salient_[{handle, stimulus}] = sensation;
    context.memory.Enter(*reception.sense, stimulus, sensation, context.vantage.now());
    context.noticed.push_back(*sensation);
  }
}

void Attention::Drop(Handle source, const Context& context) {
  for (auto entry = salient_.lower_bound({source, 0});
       entry != salient_.end() && entry->first.first == source;) {
    context.memory.Forget(entry->first.second);
    // That a thing has gone is news enough, but a relay stays when what it carried ends.
    const Sensation& sensation = *entry->second;
    if (sensation.source == nullptr || sensation.source->handle != source) {
      context.noticed.push_back({sensation.source, sensation.impression, true});
    }
    entry = salient_.erase(entry);
  }
}

}  // namespace umwelt
