// What an observer has made of its stimuli. A brain and a player get this, and nothing else.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "actors/rules/core/geometry.h"
#include "actors/rules/core/memo.h"
#include "actors/rules/core/traits.h"
#include "actors/rules/core/value.h"
#include "umwelt/v1/dialog.pb.h"
#include "umwelt/v1/percept.pb.h"
#include "umwelt/v1/stimulus.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

class Ground;

struct Impression {
  const v1::Medium* medium = nullptr;
  v1::Strength strength = v1::STRENGTH_UNSPECIFIED;
  // "fresh bread".
  std::string what;

  bool operator==(const Impression&) const = default;
};

// The relay that something is perceived through, as far as that is perceived itself.
struct Through {
  Handle relay = Handle::kNone;
  std::string direction;

  bool operator==(const Through&) const = default;
};

// One entity as one observer perceives it, by any sense. What was not made out is empty, and the
// rest may be wrong.
struct Thing {
  Handle handle = Handle::kNone;
  const v1::Kind* kind = nullptr;
  // For recognising the entity again. It never reaches a player.
  EntityId identity = EntityId::kNone;
  std::string name;
  std::map<std::string, Value, std::less<>> attributes;
  std::vector<Impression> impressions;
  // For a held thing, that of its outermost holder. Another's walk has no end that can be told.
  Motion motion;
  double facing = 0;
  Handle holder = Handle::kNone;
  v1::Holding holding = v1::HOLDING_UNSPECIFIED;
  bool self = false;
  // The observer carries the thing, at any depth.
  bool carried = false;
  // For a door, the exit that it is in.
  std::string direction;
  std::optional<Through> through;
  // The thing is in another Place.
  bool remote = false;
  // If it is recognised: the handle that a player is given for it. See HandleTable.
  Handle known_as = Handle::kNone;
  // For what seems to be a stack: how many it has, and whether that is an estimate. Otherwise zero.
  uint64_t count = 0;
  bool estimated = false;

  bool operator==(const Thing&) const = default;
  // Equal, but for motion and facing.
  bool LooksLike(const Thing& other) const;
  bool creature() const { return kind != nullptr && kind->creature(); }
  bool SeemsContainer() const { return kind != nullptr && kind->container(); }
  bool seen() const;
  // A player is not told where an unseen door is, as that would reveal the size of the Place.
  bool IsUnseenDoor() const { return !direction.empty() && !seen(); }
  // The share of its kind's full size that the thing seems to have.
  double growth() const;
  // Empty if there is no such attribute, or if it is a number.
  std::string_view Text(std::string_view attribute) const;
  std::optional<double> Number(std::string_view attribute) const;
  bool Seems(std::string_view attribute, std::string_view value) const {
    return Text(attribute) == value;
  }
};

using ThingPtr = std::shared_ptr<const Thing>;

// One lasting stimulus, as it is noticed.
struct Sensation {
  // Null if the stimulus comes from all around.
  ThingPtr source;
  Impression impression;
  bool ended = false;
};

using SensationPtr = std::shared_ptr<const Sensation>;

// Something done, as one observer perceived it.
struct Event {
  Time time;
  // Empty if the verb was not made out.
  std::string verb;
  // Null if there was no such party.
  ThingPtr subject, object, target;
  // For an action on several things at once: all of them, `object` first.
  std::vector<ThingPtr> objects;
  std::string words;
  std::string direction;
  std::optional<Through> through;
  // What `through` names, if it is perceived.
  ThingPtr relay;
  Impression impression;
  // Where it seemed to happen. Nothing if it came from all around, or that could not be told.
  std::optional<Vec> position;
  // For dialog, what a player makes of it.
  std::optional<v1::Speech> speech;
  // For dialog, the input of a brain: the message, and its clarity as received.
  std::shared_ptr<const v1::Dialog> dialog;
  double clarity = 0;
  std::shared_ptr<const v1::Rapport> rapport;
  // Only for the chronicle: the id of its stimulus, and its reception, up to 1.
  uint64_t stimulus = 0;
  double reception = 1;
  // The cached encodings, keyed by whether they include text.
  Memo<bool, std::string> encoded;

  bool own() const { return subject != nullptr && subject->self; }
};

using EventPtr = std::shared_ptr<const Event>;

struct Way {
  const v1::Exit* exit = nullptr;
  ThingPtr door;
  // The exit leads out of the region.
  bool border = false;
  // A player knows where it is.
  bool located = false;

  bool SeemsShut() const { return door != nullptr && door->Seems("state", "closed"); }
};

// All that an observer perceives to be present.
struct Scene {
  // Which ways lead out can always be felt. The rest is only for an observer who `sees`.
  const v1::Place* place = nullptr;
  bool sees = false;
  // The observer has no sense of sight, or has closed or covered it.
  bool blind = false;
  std::vector<Impression> ambience;
  std::vector<Way> ways;
  // Null if the Place has none. It is the truth, so a brain uses it only to choose its next steps.
  std::shared_ptr<const Ground> ground;
  // What is recognised, in order of arrival, and then the rest. The observer is among them.
  std::vector<ThingPtr> things;
  // There may be more, which is received less well. See SceneTracker.
  bool full = false;
  ThingPtr self;
  // The doors of hidden exits. They are not perceived, and are only for a command that names one.
  std::vector<ThingPtr> hidden_doors;
  // What a player's character has heard spoken of. Null for any other.
  std::shared_ptr<const v1::HeardTopics> topics;
  // The observer's true kind, for its senses.
  const v1::Kind* true_kind = nullptr;
  // The observer's share of its full size, and whether it is on a seat.
  double growth = 1;
  bool seated = false;
  // What the observer has inherited. Null if nothing.
  std::shared_ptr<const Traits> traits;
  // The units for the observer's text.
  v1::Units units = v1::UNITS_UNSPECIFIED;
  // For Find among many things: each handle and its index in `things`, sorted. Made on first use.
  Memo<bool, std::vector<std::pair<Handle, size_t>>> index;

  ThingPtr Find(Handle handle) const;
  const Way* FindWay(std::string_view direction) const;
  // Finds a sense by its name, its medium or its organ: "hearing", "sound", "ears".
  const v1::Sense* FindSense(std::string_view word) const;
  // What `holder` holds directly, or with kNone what stands in the Place.
  std::vector<ThingPtr> HeldBy(Handle holder) const;
  bool IsWithin(const Thing& thing, Handle holder) const;
};

}  // namespace umwelt
