#include "actors/rules/mind/proposals.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/find.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/ground/ground.h"
#include "actors/rules/mind/state/fading.h"
#include "actors/rules/mind/state/figures.h"
#include "actors/rules/mind/state/judgement.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

// A walk that ends within this of a spot is a walk to it.
constexpr double kNearEnoughMetres = 1;
// On ground, so is one that ends within this share of the way that is left, which spares a search
// for each step that a distant quarry takes.
constexpr double kNearEnoughShare = 0.25;
// How long after ordering a walk that has fallen short a creature orders it again.
constexpr Millis kWalkRetry = std::chrono::seconds(5);
// After this many walks that have not led out, an exit counts as blocked.
constexpr int kMaxTriesAtAnExit = 3;

// In memory: the age before which no door is tried.
constexpr std::string_view kDoorRetry = "door.retry";

// The last walk that was ordered, if it was this one. Otherwise null.
const OrderedWalk* SameWalk(const Cycle& cycle, std::string_view verb, Vec spot) {
  const std::optional<OrderedWalk>& last = cycle.mind.last_walk;
  const double near_enough =
      std::max(kNearEnoughMetres, Distance(cycle.position(), spot) * kNearEnoughShare);
  const bool same = last && ShareFloor(*last->place, *cycle.scene().place) && last->verb == verb &&
                    Distance(last->spot, spot) <= near_enough;
  return same ? &*last : nullptr;
}

bool NeedsNoOrder(const Cycle& cycle, std::string_view verb, Vec spot) {
  if (cycle.scene().ground == nullptr) {
    return IsWalking(cycle) && Distance(cycle.scene().self->motion.to, spot) <= kNearEnoughMetres &&
           (!cycle.mind.last_walk || cycle.mind.last_walk->verb == verb);
  }
  const OrderedWalk* walk = SameWalk(cycle, verb, spot);
  if (walk == nullptr) return false;
  return IsWalking(cycle) ||
         (cycle.last_verb == verb && cycle.mind.age < walk->began + kWalkRetry &&
          Distance(cycle.position(), walk->spot) > kNearEnoughMetres);
}

// Has the decision's order remembered as a walk to that spot, if it wins.
Decision AsWalkTo(Vec spot, Decision decision) {
  AddOnWin(decision, [spot, verb = decision.order->verb()](const Cycle& won) {
    const OrderedWalk* before = SameWalk(won, verb, spot);
    won.mind.last_walk = OrderedWalk{won.scene().place, verb, spot, won.mind.age,
                                     before != nullptr ? before->tries + 1 : 1};
  });
  return decision;
}

// The nearest shut door within the Place that seems to be why the creature cannot get to a spot.
const Thing* DoorInTheWay(const Cycle& cycle, Vec spot) {
  constexpr double kFarthestDoorMetres = 12;
  constexpr double kLongestDetourMetres = 4;
  if (cycle.scene().ground == nullptr || !cycle.mind.mentality().opens_doors()) return nullptr;
  if (cycle.Did("open")) cycle.Share(kDoorRetry, 0.0);
  if (SecondsOf(cycle.mind.age) < cycle.memory.Number(kDoorRetry).value_or(0) ||
      SeemsOpenTo(cycle, spot)) {
    return nullptr;
  }
  const auto is_in_the_way = [&](const Thing& thing) {
    return thing.kind != nullptr && !thing.SeemsContainer() && thing.direction.empty() &&
           thing.Seems(kStateAttribute, "closed") &&
           cycle.MetresTo(thing) + Distance(thing.motion.to, spot) <=
               Distance(cycle.position(), spot) + kLongestDetourMetres;
  };
  return cycle.Nearest(is_in_the_way, kFarthestDoorMetres);
}

// Nothing if no door is in the way.
std::optional<Decision> PassDoor(const Cycle& cycle, const LoopPriority& priority, Vec spot,
                                 const std::string& verb) {
  // A door that does not open is locked, and is left alone for this long.
  constexpr double kRetrySeconds = 30;
  const Thing* door = DoorInTheWay(cycle, spot);
  if (door == nullptr) return std::nullopt;
  const Vec doorway = door->motion.to;
  const bool has_walked = SameWalk(cycle, verb, doorway) != nullptr;
  if (has_walked && IsWalking(cycle)) return priority.Decide(verb);
  if (!has_walked && cycle.MetresTo(*door) > 2 * kNearEnoughMetres)
    return AsWalkTo(doorway, DoVerb(cycle, priority, verb, door));
  Decision open = DoVerb(cycle, priority, "open", door);
  AddOnWin(open, [](const Cycle& won) {
    won.Share(kDoorRetry, SecondsOf(won.mind.age) + kRetrySeconds);
    won.mind.last_walk.reset();
  });
  return open;
}

Vec DoorwayFor(const Cycle& cycle, const Way& way) {
  Vec doorway = PositionOf(*cycle.scene().place, *way.exit);
  doorway.z = cycle.position().z;
  return ClampToPlace(*cycle.scene().place, doorway);
}

KnownRoutes::Route PlanWay(const Cycle& cycle, const v1::Place& goal, bool explore) {
  const MindState& mind = cycle.mind;
  return mind.routes.WayTo(
      goal, explore, [&](const v1::Place& place) { return mind.beliefs.Suspicion(place) > 0; },
      mind.age);
}

// Words can say "you", but cannot pass on a face.
void Address(v1::Deed& deed, const Thing* listener, const Cycle& cycle) {
  for (v1::Likeness* figure : {deed.mutable_doer(), deed.mutable_victim()}) {
    if (listener != nullptr && !IsOneself(*figure) &&
        Fits(cycle.world(), *figure, *listener, cycle.scene())) {
      figure->set_role(v1::Likeness::ROLE_LISTENER);
    }
    figure->clear_identity();
  }
}

void GiveDirections(const Cycle& cycle, v1::Dialog& dialog) {
  const v1::Place* place = PlaceIn(cycle.world(), dialog.information());
  if (place == nullptr) return;
  for (const v1::Exit* exit : KnownWay(cycle, *place)) {
    if (dialog.way().empty()) dialog.add_way(Raw(PlaceId(cycle.scene().place->key())));
    dialog.add_way(Raw(PlaceId(exit->to())));
  }
}

}  // namespace

Decision LoopPriority::Decide(std::string_view what) const {
  return {what == loop ? std::string(loop) : fmt::format("{}: {}", loop, what), weight};
}

Decision DoVerb(const Cycle& cycle, const LoopPriority& priority, const std::string& verb,
                const Thing* thing, const std::string& words) {
  Decision decision = priority.Decide(verb);
  v1::Order& order = decision.order.emplace();
  order.set_verb(verb);
  order.set_words(words);
  if (thing == nullptr) return decision;
  const Verb::Part part = cycle.world().FindVerb(verb)->PartFor(!words.empty());
  (part == Verb::Part::kTarget ? order.mutable_target() : order.mutable_object())
      ->set_handle(Raw(thing->handle));
  if (thing->creature())
    decision.brain_intent.intimacy = cycle.mind.relations.Toward(*thing, cycle.mind.age).intimacy;
  return decision;
}

void AddOnWin(Decision& decision, std::function<void(const Cycle&)> callback) {
  if (!decision.on_win) {
    decision.on_win = std::move(callback);
    return;
  }
  decision.on_win = [first = std::move(decision.on_win),
                     second = std::move(callback)](const Cycle& won) {
    first(won);
    second(won);
  };
}

// On ground, a stretch that has just ended is followed by another.
bool IsWalking(const Cycle& cycle) {
  const Motion& motion = cycle.scene().self->motion;
  return cycle.scene().ground != nullptr ? !motion.resting() : motion.end > cycle.now;
}

bool SeemsOpenTo(const Cycle& cycle, Vec spot) {
  const Ground* ground = cycle.scene().ground.get();
  return ground == nullptr ||
         ground->Trace({cycle.position()}, {spot}, cycle.world().medium(kTouch)).gain > 0;
}

Decision StartWalk(const Cycle& cycle, const LoopPriority& priority, Vec spot,
                   const std::string& verb) {
  Decision decision = DoVerb(cycle, priority, verb);
  *decision.order->mutable_position() = ToProto(spot);
  return AsWalkTo(spot, std::move(decision));
}

Decision Approach(const Cycle& cycle, const LoopPriority& priority, const Thing& thing,
                  const std::string& verb) {
  const Vec spot = thing.motion.At(cycle.now);
  if (auto door = PassDoor(cycle, priority, spot, verb)) return *std::move(door);
  if (NeedsNoOrder(cycle, verb, spot)) return priority.Decide(verb);
  return AsWalkTo(spot, DoVerb(cycle, priority, verb, &thing));
}

Decision WalkTo(const Cycle& cycle, const LoopPriority& priority, Vec spot,
                const std::string& verb) {
  if (auto door = PassDoor(cycle, priority, spot, verb)) return *std::move(door);
  return NeedsNoOrder(cycle, verb, spot) ? priority.Decide(verb)
                                         : StartWalk(cycle, priority, spot, verb);
}

bool CanUseExit(const Cycle& cycle, const Way& way) {
  const MindState& mind = cycle.mind;
  const v1::Place* beyond = mind.routes.Beyond(*cycle.scene().place, *way.exit);
  if (beyond != nullptr && mind.beliefs.Suspicion(*beyond) > 0) return false;
  return (!way.SeemsShut() || mind.mentality().opens_doors()) &&
         mind.routes.MayTake(*cycle.scene().place, *way.exit, mind.age);
}

Decision TakeExit(const Cycle& cycle, const LoopPriority& priority, const Way& way) {
  const bool opens = way.SeemsShut() && cycle.mind.mentality().opens_doors();
  const bool on_ground = cycle.scene().ground != nullptr;
  const Vec doorway = DoorwayFor(cycle, way);
  const bool far = Distance(cycle.position(), doorway) >
                   (on_ground ? kNearEnoughMetres : cycle.world().settings().reach());
  if (far && IsWalking(cycle) && NeedsNoOrder(cycle, "go", doorway)) return priority.Decide("go");
  // A shut door keeps a walker from the doorway itself, so the end of a walk there must do.
  if (opens && on_ground && far && SameWalk(cycle, "go", doorway) == nullptr &&
      (SameWalk(cycle, "walk", doorway) == nullptr || IsWalking(cycle))) {
    return WalkTo(cycle, priority, doorway);
  }
  Decision decision =
      opens ? DoVerb(cycle, priority, "open", way.door.get())
            : AsWalkTo(doorway, DoVerb(cycle, priority, "go", nullptr, way.exit->direction()));
  AddOnWin(decision, [exit = way.exit, walks = on_ground && far && !opens](const Cycle& won) {
    won.mind.trying = exit;
    if (walks && won.mind.last_walk->tries >= kMaxTriesAtAnExit)
      won.mind.routes.MarkBlocked(*exit, won.mind.age);
  });
  return decision;
}

Decision LeaveBy(const Cycle& cycle, const LoopPriority& priority, const Way& way) {
  const Vec doorway = DoorwayFor(cycle, way);
  if (cycle.scene().ground != nullptr || Distance(cycle.position(), doorway) <= kNearEnoughMetres)
    return TakeExit(cycle, priority, way);
  return WalkTo(cycle, priority, doorway);
}

KnownRoutes::Route KnownWay(const Cycle& cycle, const v1::Place& goal) {
  return PlanWay(cycle, goal, false);
}

std::optional<Decision> HeadFor(const Cycle& cycle, const LoopPriority& priority,
                                const v1::Place& goal) {
  const Scene& scene = cycle.scene();
  if (cycle.mind.beliefs.Fears(goal) || cycle.mind.kind.speed() <= 0 ||
      IsSamePlace(scene.place, &goal)) {
    return std::nullopt;
  }
  std::optional<Decision> decision;
  if (ShareFloor(*scene.place, goal)) {
    if (cycle.mind.routes.MayRoam(goal))
      decision = WalkTo(cycle, priority, BoundsOf(goal).centre());
  } else if (const KnownRoutes::Route way = PlanWay(cycle, goal, true); !way.empty()) {
    // An exit that is not among the ways is beyond a border.
    const Way* here = FindBy(scene.ways, way.front(), &Way::exit);
    decision = here != nullptr ? LeaveBy(cycle, priority, *here)
                               : WalkTo(cycle, priority, FromProto(way.front()->position()));
  }
  if (decision) decision->title = fmt::format("{}: go to {}", priority.loop, WholeKeyOf(goal));
  return decision;
}

Decision Say(const Cycle& cycle, const LoopPriority& priority, const Thing* listener,
             v1::Purpose purpose, const v1::Information& meant, const v1::Belief* source) {
  const MindState& mind = cycle.mind;
  const Feeling mood = mind.Mood();
  const Stance stance =
      listener != nullptr ? mind.relations.Toward(*listener, mind.age) : Stance{mood};
  v1::Information told = meant;
  std::optional<v1::Likeness> scapegoat;
  if (IsDeed(told) && told.has_text()) {
    Address(*told.mutable_deed(), listener, cycle);
    scapegoat = ScapegoatOf(mind, cycle.scene(), listener);
  }
  const Speaker speaker{mind.mentality(),
                        mood,
                        stance.feeling,
                        stance.attitude,
                        scapegoat ? &*scapegoat : nullptr,
                        source != nullptr ? mind.age - Age(source->since_ms()) : Millis(0)};
  Utterance utterance = ComposeDialog(cycle.world(), speaker, purpose, told, cycle.random);
  GiveDirections(cycle, utterance.dialog);
  if (source != nullptr) {
    utterance.dialog.set_retellings(source->retellings());
    utterance.dialog.mutable_provenance()->set_rumour(source->rumour());
    utterance.dialog.mutable_provenance()->set_entry(source->entry());
  }

  // A listener who is not in the scene is still spoken to, but with no target.
  const ThingPtr here = listener != nullptr ? cycle.scene().Find(listener->handle) : nullptr;
  const char* verb = purpose == v1::PURPOSE_QUERY     ? "ask"
                     : purpose == v1::PURPOSE_COMMAND ? "order"
                                                      : "tell";
  Decision decision =
      DoVerb(cycle, priority, verb, here != nullptr && !here->remote ? here.get() : nullptr,
             utterance.words);
  decision.on_win = [here, purpose,
                     duration = Millis(utterance.dialog.duration_ms())](const Cycle& won) {
    won.mind.speaking_until = won.mind.age + duration;
    won.mind.addressed = {here, won.mind.age, purpose != v1::PURPOSE_STATEMENT};
  };
  if (source != nullptr && IsDeed(told) && listener != nullptr) {
    AddOnWin(decision, [entry = source->entry(), knower = listener->identity](const Cycle& won) {
      won.mind.beliefs.EditDeeds([&](v1::Belief& belief) {
        if (belief.entry() == entry) AddKnower(belief, knower);
      });
    });
  }
  decision.brain_intent.utterance = std::make_shared<const Utterance>(std::move(utterance));
  return decision;
}

bool FinishSpeaking(const Cycle& cycle, const LoopPriority& priority) {
  if (cycle.mind.age >= cycle.mind.speaking_until) return false;
  cycle.Propose(priority.Decide("speak"));
  return true;
}

}  // namespace umwelt
