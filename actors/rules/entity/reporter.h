// Puts what an entity perceives into percepts for its player.
#pragma once

#include <string>
#include <vector>

#include "actors/rules/frame.h"
#include "actors/rules/perception/perceiver.h"

namespace umwelt {

// It has only the observer's own scene and events to draw on, so nothing unperceived can leave.
class Reporter {
 public:
  Reporter(const World& world, bool text) : world_(world), text_(text) {}

  void View(const Scene& scene, Time now);
  void Tell(const News& news, const Scene& scene, Time now);
  void Recall(const std::vector<EventPtr>& events);
  // `thing` may be null.
  void Describe(const Scene& scene, const Thing* thing, const std::string& prose,
                const std::string& text, Time now);

  size_t size() const { return percepts_.size(); }
  std::vector<EncodedPercept> Take() { return std::exchange(percepts_, {}); }

 private:
  void Add(v1::Percept percept, Time time);
  void TellAppearances(const News& news, const Scene& scene, Time now);
  v1::Percept PerceptOf(const Event& event) const;

  const World& world_;
  const bool text_;
  std::vector<EncodedPercept> percepts_;
};

}  // namespace umwelt
