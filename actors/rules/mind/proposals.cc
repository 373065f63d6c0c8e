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

Atlas::Itinerary PlanWay(const Cycle& cycle, const v1::Place& goal, bool explore) {
  const Psyche& psyche = cycle.psyche;
  return psyche.atlas.WayTo(
      goal, explore, [&](const v1::Place& place) { return psyche.beliefs.Suspicion(place) > 0; },
      psyche.age);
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

Decision Urge::To(std::string_view what) const {
  return {what == loop ? std::string(loop) : fmt::format("{}: {}", loop, what), weight};
}

Decision Do(const Cycle& cycle, const Urge& urge, const std::string& verb, const Thing* thing,
            const std::string& words) {
  Decision decision = urge.To(verb);
  v1::Order& order = decision.order.emplace();
  order.set_verb(verb);
  order.set_words(words);
  if (thing == nullptr) return decision;
  const Verb::Part part = cycle.world().FindVerb(verb)->PartFor(!words.empty());
  (part == Verb::Part::kTarget ? order.mutable_target() : order.mutable_object())
      ->set_handle(Raw(thing->handle));
  if (thing->creature())
    decision.purport.intimacy = cycle.psyche.relations.Toward(*thing, cycle.psyche.age).intimacy;
  return decision;
}

Decision SetOut(const Cycle& cycle, const Urge& urge, Vec spot) {
  Decision decision = Do(cycle, urge, "walk");
  *decision.order->mutable_position() = ToProto(spot);
  return decision;
}

Decision Approach(const Cycle& cycle, const Urge& urge, const Thing& thing) {
  if (IsBoundFor(cycle, thing.motion.At(cycle.now))) return urge.To("walk");
  return Do(cycle, urge, "walk", &thing);
}

Decision WalkTo(const Cycle& cycle, const Urge& urge, Vec spot) {
  return IsBoundFor(cycle, spot) ? urge.To("walk") : SetOut(cycle, urge, spot);
}

bool IsOpenTo(const Cycle& cycle, const Way& way) {
  const Psyche& psyche = cycle.psyche;
  const v1::Place* beyond = psyche.atlas.Beyond(*cycle.scene().place, *way.exit);
  if (beyond != nullptr && psyche.beliefs.Suspicion(*beyond) > 0) return false;
  return (!way.SeemsShut() || psyche.mentality().opens_doors()) &&
         psyche.atlas.MayTake(*cycle.scene().place, *way.exit, psyche.age);
}

Decision Take(const Cycle& cycle, const Urge& urge, const Way& way) {
  const bool opens = way.SeemsShut() && cycle.psyche.mentality().opens_doors();
  Decision decision = opens ? Do(cycle, urge, "open", way.door.get())
                            : Do(cycle, urge, "go", nullptr, way.exit->direction());
  decision.then = [exit = way.exit](const Cycle& won) { won.psyche.trying = exit; };
  return decision;
}

Decision LeaveBy(const Cycle& cycle, const Urge& urge, const Way& way) {
  Vec doorway = PositionOf(*cycle.scene().place, *way.exit);
  doorway.z = cycle.position().z;
  if (Distance(cycle.position(), doorway) <= kNearEnoughMetres) return Take(cycle, urge, way);
  return WalkTo(cycle, urge, Confine(*cycle.scene().place, doorway));
}

Atlas::Itinerary KnownWay(const Cycle& cycle, const v1::Place& goal) {
  return PlanWay(cycle, goal, false);
}

std::optional<Decision> HeadFor(const Cycle& cycle, const Urge& urge, const v1::Place& goal) {
  if (cycle.psyche.beliefs.Fears(goal)) return std::nullopt;
  const Atlas::Itinerary way = PlanWay(cycle, goal, true);
  if (way.empty() || cycle.psyche.kind.speed() <= 0) return std::nullopt;
  Decision decision = LeaveBy(cycle, urge, *cycle.scene().FindWay(way.front()->direction()));
  decision.title = fmt::format("{}: go to {}", urge.loop, goal.key());
  return decision;
}

Decision Say(const Cycle& cycle, const Urge& urge, const Thing* listener, v1::Purpose purpose,
             const v1::Information& meant, const v1::Belief* source) {
  const Psyche& psyche = cycle.psyche;
  const Feeling mood = psyche.Mood();
  const Stance stance =
      listener != nullptr ? psyche.relations.Toward(*listener, psyche.age) : Stance{mood};
  Utterance utterance =
      Compose(cycle.world(), {psyche.mentality(), mood, stance.feeling, stance.attitude}, purpose,
              meant, cycle.random);
  GiveDirections(cycle, utterance.dialog);
  if (source != nullptr) {
    utterance.dialog.set_retellings(source->retellings());
    utterance.dialog.mutable_provenance()->set_rumour(source->rumour());
  }

  // One that cannot be pointed at is spoken to all the same.
  const ThingPtr here = listener != nullptr ? cycle.scene().Find(listener->handle) : nullptr;
  const char* verb = purpose == v1::PURPOSE_QUERY     ? "ask"
                     : purpose == v1::PURPOSE_COMMAND ? "order"
                                                      : "tell";
  Decision decision = Do(cycle, urge, verb, here != nullptr && !here->remote ? here.get() : nullptr,
                         utterance.words);
  decision.then = [duration = Millis(utterance.dialog.duration_ms())](const Cycle& won) {
    won.psyche.speaking_until = won.psyche.age + duration;
  };
  decision.purport.utterance = std::make_shared<const Utterance>(std::move(utterance));
  return decision;
}

bool FinishSpeaking(const Cycle& cycle, const Urge& urge) {
  if (cycle.psyche.age >= cycle.psyche.speaking_until) return false;
  cycle.Propose(urge.To("speak"));
  return true;
}

}  // namespace umwelt
