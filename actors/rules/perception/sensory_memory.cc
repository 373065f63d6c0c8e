#include "actors/rules/perception/sensory_memory.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace umwelt {

void SensoryMemory::Enter(const v1::Sense& sense, uint64_t stimulus, Content content, Time now) {
  Entry fresh{&sense, stimulus, std::move(content), now + Millis(sense.memory_ms()), ++entered_};
  Entry* weakest = nullptr;
  size_t held = 0;
  for (Entry& entry : entries_) {
    if (entry.sense != &sense) continue;
    if (entry.stimulus == stimulus) {
      entry = std::move(fresh);
      return;
    }
    ++held;
    if (weakest == nullptr ||
        std::tie(entry.expires, entry.order) < std::tie(weakest->expires, weakest->order)) {
      weakest = &entry;
    }
  }
  if (weakest != nullptr && (held >= kCapacity || weakest->expires <= now)) {
    *weakest = std::move(fresh);
  } else {
    entries_.push_back(std::move(fresh));
  }
}

void SensoryMemory::Forget(uint64_t stimulus) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.stimulus == stimulus; });
}

std::vector<SensoryMemory::Content> SensoryMemory::Held(const v1::Sense* sense, Time now) const {
  std::vector<const Entry*> held;
  for (const Entry& entry : entries_) {
    if (entry.expires > now && (sense == nullptr || entry.sense == sense)) held.push_back(&entry);
  }
  std::ranges::sort(held, {}, &Entry::order);
  std::vector<Content> contents;
  contents.reserve(held.size());
  for (const Entry* entry : held) contents.push_back(entry->content);
  return contents;
}

std::vector<SensoryMemory::Content> SensoryMemory::Consult(const v1::Sense* sense, Time now) {
  for (Entry& entry : entries_) {
    if (entry.expires <= now || (sense != nullptr && entry.sense != sense)) continue;
    if (entry.consultations++ < kMaxConsultations)
      entry.expires += Millis(entry.sense->memory_ms());
  }
  return Held(sense, now);
}

}  // namespace umwelt
