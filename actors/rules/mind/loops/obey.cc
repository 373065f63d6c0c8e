#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "actors/rules/core/limits.h"
#include "actors/rules/language/text.h"
#include "actors/rules/mind/loops/loop_helpers.h"
#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

// Whether a word names a thing: its kind or an ancestor, its noun, or a keyword.
bool IsNamedBy(const Thing& thing, std::string_view word) {
  if (thing.kind == nullptr) return false;
  const v1::Kind& kind = *thing.kind;
  const std::string_view last = word.substr(word.rfind(' ') + 1);
  return IsA(kind, word) || Lowercase(kind.noun()) == word || Lowercase(kind.noun()) == last ||
         std::ranges::count(kind.keywords(), last) > 0;
}

// Skips what the creature is wearing.
ThingPtr FindBelonging(const Scene& scene, std::string_view word) {
  const auto found = std::ranges::find_if(scene.things, [&](const ThingPtr& thing) {
    return thing->carried && thing->holding != v1::HOLDING_WORN && IsNamedBy(*thing, word);
  });
  return found == scene.things.end() ? nullptr : *found;
}

// Answers a command with yes or no. Yes needs trust in the speaker, and a positive attitude. The
// plan is kept in memories, so that it survives a crossing or a restart.
class Obey {
 public:
  explicit Obey(const LoopSettings& settings)
      : priority_(settings.priority()),
        only_(settings.keys("only")),
        trust_(settings["trust"]),
        span_s_(settings["for"]) {}

  void operator()(const Cycle& cycle) {
    if (FinishSpeaking(cycle, priority_)) return;
    if (const HeardRequest* command = cycle.mind.FindRequest(v1::PURPOSE_COMMAND))
      return Respond(cycle, *command);
    const std::optional<double> until = cycle.memory.Number(kUntil);
    if (!until) return;
    if (SecondsOf(cycle.mind.age) >= *until || !CarryOut(cycle)) {
      cycle.memory.Forget("obey");
      cycle.Sync("obey");
    }
  }

 private:
  static constexpr std::string_view kBehaviour = "obey.behaviour";
  static constexpr std::string_view kValue = "obey.value";
  static constexpr std::string_view kMaster = "obey.master";
  static constexpr std::string_view kUntil = "obey.until";
  // The exit by which its master left, and the Place that it is an exit of.
  static constexpr std::string_view kTrail = "obey.trail";
  static constexpr std::string_view kTrailFrom = "obey.trail_from";

  // The id is stored as text, because a double would lose the low bits.
  static std::string IdText(const Thing& who) {
    return std::to_string(who.identity != EntityId::kNone ? Raw(who.identity) : Raw(who.handle));
  }

  bool IsWilling(const Cycle& cycle, const HeardRequest& command) const {
    const v1::Information& asked = command.dialog.information();
    if (command.dialog.trust() < trust_ || command.attitude <= 0 ||
        cycle.mind.beliefs.Blame(*command.speaker) >= kGraveBlame) {
      return false;
    }
    if (!only_.empty() && std::ranges::count(only_, asked.name()) == 0) return false;
    if (asked.name() == "go") {
      // A Place with no known route is refused just like one that does not exist.
      const v1::Place* place = PlaceIn(cycle.world(), asked);
      return place != nullptr &&
             (ShareFloor(*place, *cycle.scene().place) || !KnownWay(cycle, *place).empty());
    }
    return asked.name() != "give" || FindBelonging(cycle.scene(), asked.text()) != nullptr;
  }

  void Respond(const Cycle& cycle, const HeardRequest& command) const {
    const bool willing = IsWilling(cycle, command);
    v1::Information reply;
    reply.set_name(std::string(willing ? kConsent : kRefusal));
    Decision decision = Say(cycle, priority_, command.speaker.get(), v1::PURPOSE_STATEMENT, reply);
    decision.title = priority_.Decide(willing ? "consent" : "refuse").title;
    decision.motive =
        fmt::format("{} an order from {} to {}, with a trust of {:.2f} and an attitude of {:.2f}",
                    willing ? "accepted" : "refused", Indefinite(*command.speaker, "somebody"),
                    command.dialog.information().name(), command.dialog.trust(), command.attitude);
    decision.cause = CauseOfBlame(cycle, *command.speaker);
    AddOnWin(decision, [this, willing](const Cycle& won) {
      const HeardRequest& answered = *won.mind.FindRequest(v1::PURPOSE_COMMAND);
      if (willing) StorePlan(won, answered);
      won.mind.RemoveRequest(answered);
    });
    cycle.Propose(std::move(decision));
  }

  void StorePlan(const Cycle& cycle, const HeardRequest& command) const {
    cycle.memory.Forget("obey");
    cycle.memory.Set(kBehaviour, command.dialog.information().name());
    cycle.memory.Set(kValue, command.dialog.information().text());
    cycle.memory.Set(kMaster, IdText(*command.speaker));
    cycle.memory.Set(kUntil, SecondsOf(cycle.mind.age) + span_s_);
    cycle.Sync("obey");
  }

  // Proposes the next step. Returns whether there is any more to do.
  bool CarryOut(const Cycle& cycle) {
    const std::string behaviour(cycle.memory.Text(kBehaviour));
    const std::string value(cycle.memory.Text(kValue));
    std::optional<Decision> step = priority_.Decide(behaviour);
    if (behaviour == "go") {
      const v1::Place* place = cycle.world().FindPlace(PlaceId(value));
      step = place != nullptr ? HeadFor(cycle, priority_, *place) : std::nullopt;
    } else if (behaviour == "sit" && !cycle.scene().seated) {
      if (pursuit_.Advance(cycle, priority_, IsSeat) == GoalPursuit::Progress::kUnderWay)
        return true;
    } else if (behaviour != "sit" && behaviour != "stay") {
      step = GoToMaster(cycle, behaviour, value);
    }
    if (step) cycle.Propose(std::move(*step));
    return step.has_value();
  }

  // For "come", "follow" and "give", which all begin with going to whoever gave the order.
  std::optional<Decision> GoToMaster(const Cycle& cycle, std::string_view behaviour,
                                     std::string_view value) const {
    const Scene& scene = cycle.scene();
    const std::string master_id(cycle.memory.Text(kMaster));
    const auto master = std::ranges::find_if(scene.things, [&](const ThingPtr& thing) {
      return !thing->remote && IdText(*thing) == master_id;
    });
    if (master == scene.things.end()) return FollowTrail(cycle, master_id);
    if (cycle.MetresTo(**master) > std::min(kStrikeRange, cycle.world().settings().reach()))
      return Approach(cycle, priority_, **master);
    if (behaviour == "follow") return priority_.Decide(behaviour);

    const ThingPtr gift = behaviour == "give" ? FindBelonging(scene, value) : nullptr;
    if (gift == nullptr || (cycle.last_verb == "give" && cycle.input.outcome)) return std::nullopt;
    Decision give = DoVerb(cycle, priority_, "give", gift.get());
    give.order->mutable_target()->set_handle(Raw((*master)->handle));
    give.brain_intent.intimacy = cycle.mind.relations.Toward(**master, cycle.mind.age).intimacy;
    return give;
  }

  // Takes the exit by which the master was seen to leave, or else waits.
  Decision FollowTrail(const Cycle& cycle, std::string_view master_id) const {
    const std::string& here = cycle.scene().place->key();
    for (const EventPtr& event : cycle.input.events) {
      if (event->verb != "leave" || event->through || IdText(*event->subject) != master_id)
        continue;
      cycle.Share(kTrail, event->direction);
      cycle.Share(kTrailFrom, here);
    }
    const Way* way = cycle.memory.Text(kTrailFrom) == here
                         ? cycle.scene().FindWay(cycle.memory.Text(kTrail))
                         : nullptr;
    return way != nullptr && CanUseExit(cycle, *way) ? TakeExit(cycle, priority_, *way)
                                                     : priority_.Decide("wait");
  }

  LoopPriority priority_;
  Keys only_;
  double trust_, span_s_;
  GoalPursuit pursuit_;
};

}  // namespace

LoopSpec ObeyLoop() {
  return {"obey",
          {{"only", kBehaviours},
           {"trust", kChance, kEvenTrust},
           {"for", kDuration, 120},
           {"weight", kNumber, 4.5}},
          [](const LoopSettings& settings) -> Loop { return Obey(settings); }};
}

}  // namespace umwelt
