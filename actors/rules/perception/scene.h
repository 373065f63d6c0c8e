// What an observer has made of its stimuli. A brain and a player get this, and nothing else.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/geometry.h"
#include "actors/rules/perception/memo.h"
#include "actors/rules/value.h"
#include "umwelt/v1/percept.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

struct Impression {
  const v1::Medium* medium = nullptr;
  v1::Strength strength = v1::STRENGTH_UNSPECIFIED;

  bool operator==(const Impression&) const = default;
};

// One entity as one observer perceives it, by any sense. What was not made out is empty.
struct Thing {
  Handle handle = Handle::kNone;
  const v1::Kind* kind = nullptr;
  // For recognising it again. It never reaches a player.
  EntityId identity = EntityId::kNone;
  std::string name;
  std::map<std::string, Value> attributes;
  std::vector<Impression> impressions;
  // Its outermost holder's, if it has one.
  Motion motion;
  Handle holder = Handle::kNone;
  v1::Holding holding = v1::HOLDING_UNSPECIFIED;
  bool self = false;
  // The observer has it, at any depth.
  bool borne = false;
  // For a door, the exit that it is in.
  std::string direction;

  bool operator==(const Thing&) const = default;
  bool creature() const { return kind != nullptr && kind->creature(); }
  bool Seems(const std::string& attribute, const std::string& value) const;
};

using ThingPtr = std::shared_ptr<const Thing>;

// Something done, as one observer perceived it.
struct Event {
  Time time;
  std::string verb;
  // Null if there was no such party.
  ThingPtr subject, object, target;
  std::string words;
  std::string direction;
  std::string through;
  Impression impression;
  // Its encodings, with and without text.
  Memo<bool, std::string> encoded;
};

using EventPtr = std::shared_ptr<const Event>;

struct Way {
  const v1::Exit* exit = nullptr;
  ThingPtr door;
  // It leads out of the region.
  bool border = false;
};

// All that an observer perceives to be present.
struct Scene {
  const v1::Place* place = nullptr;
  std::vector<Way> ways;
  // In order of arrival, the observer among them.
  std::vector<ThingPtr> things;
  ThingPtr self;

  ThingPtr Find(Handle handle) const;
  const Way* FindWay(std::string_view direction) const;
  // What `holder` holds directly, or with kNone what stands in the Place.
  std::vector<ThingPtr> HeldBy(Handle holder) const;
  bool IsWithin(const Thing& thing, Handle holder) const;
};

}  // namespace umwelt
