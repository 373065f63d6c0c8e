// Puts what an entity perceives into percepts for its player.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "actors/rules/core/frame.h"
#include "actors/rules/narration/scene_text.h"
#include "actors/rules/perception/perceiver.h"

namespace umwelt {

// What a deliberate use of the senses has found. See v1::Description.
struct SenseResults {
  // The lines for `sensations` and `events` follow this text.
  std::string text;
  ThingPtr thing;
  std::string prose;
  std::vector<ThingPtr> contents;
  std::vector<Sensation> sensations;
  std::vector<EventPtr> events;
};

// Has access only to the observer's own scene and events, so it cannot send anything that was not
// perceived.
class PerceptWriter {
 public:
  PerceptWriter(const World& world, bool text) : world_(world), text_(text) {}

  void WriteView(const Perceiver& senses, Time now, Length length = Length::kShort);
  void WriteChanges(const SceneChanges& changes, const Perceiver& senses, Time now);
  void WriteMemories(const std::vector<SensoryMemory::Content>& memories);
  void WriteDescription(const SenseResults& results, const Scene& scene, Time now);

  size_t size() const { return percepts_.size(); }
  std::vector<EncodedPercept> Take() { return std::exchange(percepts_, {}); }

 private:
  void Add(v1::Percept percept, Time time);
  void WriteOtherChanges(const SceneChanges& changes, const Scene& scene, Time now);
  v1::Percept PerceptOf(const Event& event) const;

  const World& world_;
  const bool text_;
  std::vector<EncodedPercept> percepts_;
};

}  // namespace umwelt
