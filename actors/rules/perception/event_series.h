// One command on many things makes an event for each. An observer perceives them as one.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "actors/rules/perception/scene.h"

namespace umwelt {

// An event, and the sense that received it.
struct SensedEvent {
  uint64_t stimulus = 0;
  const v1::Sense* sense = nullptr;
  EventPtr event;
};

// Gathers the events of one Stimulus.series. It joins those that were perceived to differ only in
// their object, so the result reveals nothing that the single events would not.
class EventSeries {
 public:
  // Zero if no series is open.
  uint64_t id() const { return id_; }
  void Add(SensedEvent sensed);
  // Starts a new series. Returns the previous one's joined events, in order of their first parts.
  std::vector<SensedEvent> Begin(uint64_t id);

 private:
  // A party's handle, kind and name.
  using Party = std::tuple<Handle, const v1::Kind*, std::string>;
  // The verb, subject, target, words and direction, and the relay if there was one.
  using Key = std::tuple<std::string, Party, Party, std::string, std::string, bool, Party>;

  struct Joined {
    SensedEvent first;
    std::vector<ThingPtr> objects;
  };

  uint64_t id_ = 0;
  std::vector<Joined> joined_;
  std::map<Key, size_t> index_;
};

// An event for each of the last `most` objects of one that has several.
std::vector<EventPtr> SplitByObject(const Event& event, size_t most);

}  // namespace umwelt
