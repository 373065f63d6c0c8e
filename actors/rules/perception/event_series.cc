#include "actors/rules/perception/event_series.h"

#include <algorithm>
#include <memory>
#include <span>
#include <utility>

namespace umwelt {

void EventSeries::Add(SensedEvent sensed) {
  const Event& event = *sensed.event;
  if (event.object == nullptr) {
    joined_.push_back({std::move(sensed), {}});
    return;
  }
  const auto party = [](const ThingPtr& thing) {
    return thing != nullptr ? Party(thing->handle, thing->kind, thing->name) : Party();
  };
  const auto [entry, added] =
      index_.try_emplace({event.verb, party(event.subject), party(event.target), event.words,
                          event.direction, event.through.has_value(), party(event.relay)},
                         joined_.size());
  if (added) joined_.push_back({sensed, {}});
  joined_[entry->second].objects.push_back(event.object);
}

std::vector<SensedEvent> EventSeries::Begin(uint64_t id) {
  id_ = id;
  index_.clear();
  std::vector<SensedEvent> events;
  for (auto& [first, objects] : std::exchange(joined_, {})) {
    if (objects.size() > 1) {
      auto whole = std::make_shared<Event>(*first.event);
      whole->objects = std::move(objects);
      first.event = std::move(whole);
    }
    events.push_back(std::move(first));
  }
  return events;
}

std::vector<EventPtr> SplitByObject(const Event& event, size_t most) {
  Event single = event;
  single.objects = {};
  std::vector<EventPtr> events;
  for (const ThingPtr& object :
       std::span(event.objects).last(std::min(most, event.objects.size()))) {
    single.object = object;
    events.push_back(std::make_shared<const Event>(single));
  }
  return events;
}

}  // namespace umwelt
