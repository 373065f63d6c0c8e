#include <optional>
#include <string>
#include <utility>

#include "actors/rules/core/find.h"
#include "actors/rules/core/limits.h"
#include "actors/rules/mind/loops/loop_helpers.h"

namespace umwelt {
namespace {

// Goes to a Place, and keeps to it. Its `when` makes a timetable of that.
struct Routine {
  LoopPriority priority;
  Keys at;

  void operator()(const Cycle& cycle) const {
    const v1::Place* place = at.empty() ? cycle.mind.routes.home() : PlaceMeant(cycle, at);
    if (IsSamePlace(place, cycle.scene().place)) return cycle.Propose(priority.Decide("stay"));
    std::optional<Decision> step = HeadFor(cycle, priority, *place);
    if (!step) return;
    step->motive = "set out for " + place->key() + ", as is its routine";
    cycle.Propose(*std::move(step));
  }
};

// Keeps near the eldest of the fellows that it recognises, and follows that one through exits. The
// eldest proposes nothing, so the herd goes where its other loops take it.
struct Herd {
  LoopPriority priority;
  Keys kinds;
  double within;
  bool family;
  EntityId leader = EntityId::kNone;
  // The exit by which the leader has left this Place.
  const v1::Exit* trail = nullptr;

  void operator()(const Cycle& cycle) {
    const Scene& scene = cycle.scene();
    for (const EventPtr& event : cycle.input.events) {
      if (event->verb == "leave" && !event->through && leader != EntityId::kNone &&
          event->subject->identity == leader) {
        const Way* way = scene.FindWay(event->direction);
        trail = way != nullptr ? way->exit : nullptr;
      }
    }
    if (trail != nullptr) {
      const Way* way = FindBy(scene.ways, trail, &Way::exit);
      if (way != nullptr && CanUseExit(cycle, *way))
        return cycle.Propose(TakeExit(cycle, priority, *way));
      trail = nullptr;
    }

    const Thing* eldest = Eldest(cycle);
    leader = eldest != nullptr ? eldest->identity : EntityId::kNone;
    if (eldest == nullptr) return;
    cycle.Propose(cycle.MetresTo(*eldest) > within ? Approach(cycle, priority, *eldest)
                                                   : priority.Decide("keep close"));
  }

  // Null if that is the creature itself. Within a shard, ids rise with each birth.
  const Thing* Eldest(const Cycle& cycle) const {
    const Thing* eldest = nullptr;
    for (const ThingPtr& thing : cycle.scene().things) {
      if (thing->identity == EntityId::kNone || thing->remote) continue;
      if (eldest != nullptr && thing->identity >= eldest->identity) continue;
      if (thing->self || IsFellow(cycle, *thing)) eldest = thing.get();
    }
    return eldest != nullptr && eldest->self ? nullptr : eldest;
  }

  bool IsFellow(const Cycle& cycle, const Thing& thing) const {
    if (kinds.empty() ? thing.kind != &cycle.mind.kind : !SeemsAny(thing, kinds)) return false;
    return !family ||
           cycle.mind.relations.Toward(thing, cycle.mind.age).intimacy >= kFamilyBond / 2;
  }
};

}  // namespace

LoopSpec RoutineLoop() {
  using enum LoopSetting::Type;
  return {.name = "routine",
          .settings = {{"at", kPlace}, {"weight", kNumber, 1.3}},
          .make = [](const LoopSettings& settings) -> Loop {
            return Routine{settings.priority(), settings.keys("at")};
          },
          .replaceable = true};
}

LoopSpec HerdLoop() {
  using enum LoopSetting::Type;
  return {.name = "herd",
          .settings = {{"with", kKinds},
                       {"within", kLength, 6},
                       {"family", kSwitch},
                       {"weight", kNumber, 1.4}},
          .make = [](const LoopSettings& settings) -> Loop {
            return Herd{settings.priority(), settings.keys("with"), settings["within"],
                        settings["family"] != 0};
          },
          .replaceable = true};
}

}  // namespace umwelt
