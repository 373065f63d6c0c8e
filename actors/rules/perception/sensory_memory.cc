#include "actors/rules/perception/sensory_memory.h"

#include <algorithm>
#include <utility>

namespace umwelt {

void SensoryMemory::Ring::Rotate() {
  std::ranges::rotate(entries, entries.begin() + static_cast<ptrdiff_t>(std::exchange(head, 0)));
}

void SensoryMemory::Ring::Erase(uint64_t stimulus) {
  if (std::ranges::count(entries, stimulus, &Entry::stimulus) == 0) return;
  Rotate();
  std::erase_if(entries, [&](const Entry& entry) { return entry.stimulus == stimulus; });
}

void SensoryMemory::Ring::Sort() {
  head = 0;
  std::ranges::sort(entries, {},
                    [](const Entry& each) { return std::pair(each.expires, each.order); });
}

void SensoryMemory::Add(const v1::Sense& sense, uint64_t stimulus, Content content, Time now) {
  const auto found = std::ranges::find(rings_, &sense, &Ring::sense);
  Ring& ring = found != rings_.end() ? *found : rings_.emplace_back(Ring{&sense});
  // An event is perceived once, but a sensation can be sought again.
  if (std::holds_alternative<SensationPtr>(content)) ring.Erase(stimulus);
  Entry fresh{stimulus, std::move(content), now + Millis(sense.memory_ms()), ++entered_};
  first_expiry_ = std::min(first_expiry_, fresh.expires);
  const bool in_order = ring.entries.empty() || ring.tail().expires <= fresh.expires;
  if (ring.entries.size() < kCapacity) {
    ring.Rotate();
    ring.entries.push_back(std::move(fresh));
  } else {
    ring.entries[ring.head] = std::move(fresh);
    ring.head = (ring.head + 1) % kCapacity;
  }
  if (!in_order) ring.Sort();
}

void SensoryMemory::Forget(uint64_t stimulus) {
  for (Ring& ring : rings_) ring.Erase(stimulus);
}

void SensoryMemory::ForgetSource(Handle source) {
  const auto is_from_source = [source](const Entry& entry) {
    const auto* sensation = std::get_if<SensationPtr>(&entry.content);
    return sensation != nullptr && (*sensation)->source != nullptr &&
           (*sensation)->source->handle == source;
  };
  for (Ring& ring : rings_) {
    if (std::ranges::none_of(ring.entries, is_from_source)) continue;
    ring.Rotate();
    std::erase_if(ring.entries, is_from_source);
  }
}

void SensoryMemory::Prune(Time now) {
  if (now < first_expiry_) return;
  for (Ring& ring : rings_) {
    if (ring.entries.empty() || ring.entries[ring.head].expires > now) continue;
    ring.Rotate();
    std::erase_if(ring.entries, [&](const Entry& entry) { return entry.expires <= now; });
  }
  std::erase_if(rings_, [](const Ring& ring) { return ring.entries.empty(); });
  first_expiry_ = Time::max();
  for (const Ring& ring : rings_)
    first_expiry_ = std::min(first_expiry_, ring.entries[ring.head].expires);
}

std::vector<SensoryMemory::Content> SensoryMemory::Held(const v1::Sense* sense, Time now) const {
  std::vector<const Entry*> held;
  for (const Ring& ring : rings_) {
    if (sense != nullptr && ring.sense != sense) continue;
    for (const Entry& entry : ring.entries) {
      if (entry.expires > now) held.push_back(&entry);
    }
  }
  std::ranges::sort(held, {}, &Entry::order);
  std::vector<Content> contents;
  contents.reserve(held.size());
  for (const Entry* entry : held) contents.push_back(entry->content);
  return contents;
}

std::vector<std::pair<const v1::Sense*, EventPtr>> SensoryMemory::Events() const {
  std::vector<std::pair<const v1::Sense*, EventPtr>> events;
  for (const Ring& ring : rings_) {
    for (size_t i = 0; i < ring.entries.size(); ++i) {
      const Content& content = ring.entries[(ring.head + i) % ring.entries.size()].content;
      if (const auto* event = std::get_if<EventPtr>(&content))
        events.emplace_back(ring.sense, *event);
    }
  }
  std::ranges::stable_sort(events, {}, [](const auto& each) { return each.second->time; });
  return events;
}

std::vector<SensoryMemory::Content> SensoryMemory::Consult(const v1::Sense* sense, Time now) {
  for (Ring& ring : rings_) {
    if (sense != nullptr && ring.sense != sense) continue;
    for (Entry& entry : ring.entries) {
      if (entry.expires > now && entry.consultations++ < kMaxConsultations)
        entry.expires += Millis(ring.sense->memory_ms());
    }
    ring.Sort();
  }
  return Held(sense, now);
}

}  // namespace umwelt
