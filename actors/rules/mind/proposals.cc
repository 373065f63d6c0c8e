#include "actors/rules/mind/proposals.h"

#include <memory>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/verb.h"

namespace umwelt {
namespace {

// A walk that ends within this of a spot is a walk to it.
constexpr double kNearEnoughMetres = 1;

bool IsBoundFor(const Cycle& cycle, Vec spot) {
  const Motion& motion = cycle.scene().self->motion;
  return motion.end > cycle.now && Distance(motion.to, spot) <= kNearEnoughMetres;
}

KnownRoutes::Route PlanWay(const Cycle& cycle, const v1::Place& goal, bool explore) {
  const MindState& mind = cycle.mind;
  return mind.routes.WayTo(
      goal, explore, [&](const v1::Place& place) { return mind.beliefs.Suspicion(place) > 0; },
      mind.age);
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

Decision StartWalk(const Cycle& cycle, const LoopPriority& priority, Vec spot) {
  Decision decision = DoVerb(cycle, priority, "walk");
  *decision.order->mutable_position() = ToProto(spot);
  return decision;
}

Decision Approach(const Cycle& cycle, const LoopPriority& priority, const Thing& thing) {
  if (IsBoundFor(cycle, thing.motion.At(cycle.now))) return priority.Decide("walk");
  return DoVerb(cycle, priority, "walk", &thing);
}

Decision WalkTo(const Cycle& cycle, const LoopPriority& priority, Vec spot) {
  return IsBoundFor(cycle, spot) ? priority.Decide("walk") : StartWalk(cycle, priority, spot);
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
  Decision decision = opens ? DoVerb(cycle, priority, "open", way.door.get())
                            : DoVerb(cycle, priority, "go", nullptr, way.exit->direction());
  decision.on_win = [exit = way.exit](const Cycle& won) { won.mind.trying = exit; };
  return decision;
}

Decision LeaveBy(const Cycle& cycle, const LoopPriority& priority, const Way& way) {
  Vec doorway = PositionOf(*cycle.scene().place, *way.exit);
  doorway.z = cycle.position().z;
  if (Distance(cycle.position(), doorway) <= kNearEnoughMetres)
    return TakeExit(cycle, priority, way);
  return WalkTo(cycle, priority, ClampToPlace(*cycle.scene().place, doorway));
}

KnownRoutes::Route KnownWay(const Cycle& cycle, const v1::Place& goal) {
  return PlanWay(cycle, goal, false);
}

std::optional<Decision> HeadFor(const Cycle& cycle, const LoopPriority& priority,
                                const v1::Place& goal) {
  if (cycle.mind.beliefs.Fears(goal)) return std::nullopt;
  const KnownRoutes::Route way = PlanWay(cycle, goal, true);
  if (way.empty() || cycle.mind.kind.speed() <= 0) return std::nullopt;
  Decision decision = LeaveBy(cycle, priority, *cycle.scene().FindWay(way.front()->direction()));
  decision.title = fmt::format("{}: go to {}", priority.loop, goal.key());
  return decision;
}

Decision Say(const Cycle& cycle, const LoopPriority& priority, const Thing* listener,
             v1::Purpose purpose, const v1::Information& meant, const v1::Belief* source) {
  const MindState& mind = cycle.mind;
  const Feeling mood = mind.Mood();
  const Stance stance =
      listener != nullptr ? mind.relations.Toward(*listener, mind.age) : Stance{mood};
  Utterance utterance =
      ComposeDialog(cycle.world(), {mind.mentality(), mood, stance.feeling, stance.attitude},
                    purpose, meant, cycle.random);
  GiveDirections(cycle, utterance.dialog);
  if (source != nullptr) {
    utterance.dialog.set_retellings(source->retellings());
    utterance.dialog.mutable_provenance()->set_rumour(source->rumour());
  }

  // A listener who is not in the scene is still spoken to, but with no target.
  const ThingPtr here = listener != nullptr ? cycle.scene().Find(listener->handle) : nullptr;
  const char* verb = purpose == v1::PURPOSE_QUERY     ? "ask"
                     : purpose == v1::PURPOSE_COMMAND ? "order"
                                                      : "tell";
  Decision decision =
      DoVerb(cycle, priority, verb, here != nullptr && !here->remote ? here.get() : nullptr,
             utterance.words);
  decision.on_win = [duration = Millis(utterance.dialog.duration_ms())](const Cycle& won) {
    won.mind.speaking_until = won.mind.age + duration;
  };
  decision.brain_intent.utterance = std::make_shared<const Utterance>(std::move(utterance));
  return decision;
}

bool FinishSpeaking(const Cycle& cycle, const LoopPriority& priority) {
  if (cycle.mind.age >= cycle.mind.speaking_until) return false;
  cycle.Propose(priority.Decide("speak"));
  return true;
}

}  // namespace umwelt
