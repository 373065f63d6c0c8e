// `obey`.
#include <algorithm>
#include <string>

#include "actors/rules/core/limits.h"
#include "actors/rules/language/text.h"
#include "actors/rules/mind/loops/loop_helpers.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

// Whether a word names a thing: its kind or an ancestor, its noun, or a keyword.
bool AnswersTo(const Thing& thing, std::string_view word) {
  if (thing.kind == nullptr) return false;
  const v1::Kind& kind = *thing.kind;
  const std::string_view last = word.substr(word.rfind(' ') + 1);
  return IsA(kind, word) || Lowercase(kind.noun()) == word || Lowercase(kind.noun()) == last ||
         std::ranges::count(kind.keywords(), last) > 0;
}

// It keeps what it is wearing.
ThingPtr FindBelonging(const Scene& scene, std::string_view word) {
  const auto found = std::ranges::find_if(scene.things, [&](const ThingPtr& thing) {
    return thing->carried && thing->holding != v1::HOLDING_WORN && AnswersTo(*thing, word);
  });
  return found == scene.things.end() ? nullptr : *found;
}

// It answers a command with yes or no. Yes takes trust in the speaker, and goodwill too. The plan
// is a memory, so that it outlasts a crossing or a restart.
class Obey {
 public:
  explicit Obey(const LoopSettings& set)
      : priority_(set.priority()),
        only_(set.keys("only")),
        trust_(set["trust"]),
        span_s_(set["for"]) {}

  void operator()(const Cycle& cycle) {
    if (FinishSpeaking(cycle, priority_)) return;
    if (const HeardRequest* command = cycle.mind.FindRequest(v1::PURPOSE_COMMAND))
      return Consider(cycle, *command);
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

  // A number would lose the low bits.
  static std::string Mark(const Thing& who) {
    return std::to_string(who.identity != EntityId::kNone ? Raw(who.identity) : Raw(who.handle));
  }

  bool IsWilling(const Cycle& cycle, const HeardRequest& command) const {
    const v1::Information& asked = command.dialog.information();
    if (command.dialog.trust() < trust_ || command.attitude <= 0) return false;
    if (!only_.empty() && std::ranges::count(only_, asked.name()) == 0) return false;
    if (asked.name() == "go") {
      // One that it knows no way to is refused like one that does not exist.
      const v1::Place* place = PlaceIn(cycle.world(), asked);
      return place == cycle.scene().place || (place != nullptr && !KnownWay(cycle, *place).empty());
    }
    return asked.name() != "give" || FindBelonging(cycle.scene(), asked.text()) != nullptr;
  }

  void Consider(const Cycle& cycle, const HeardRequest& command) const {
    const bool willing = IsWilling(cycle, command);
    v1::Information reply;
    reply.set_name(std::string(willing ? kConsent : kRefusal));
    Decision decision = Say(cycle, priority_, command.speaker.get(), v1::PURPOSE_STATEMENT, reply);
    decision.title = priority_.Decide(willing ? "consent" : "refuse").title;
    Also(decision, [this, willing](const Cycle& won) {
      const HeardRequest& answered = *won.mind.FindRequest(v1::PURPOSE_COMMAND);
      if (willing) Adopt(won, answered);
      won.mind.RemoveRequest(answered);
    });
    cycle.Propose(std::move(decision));
  }

  void Adopt(const Cycle& cycle, const HeardRequest& command) const {
    cycle.memory.Forget("obey");
    cycle.memory.Set(kBehaviour, command.dialog.information().name());
    cycle.memory.Set(kValue, command.dialog.information().text());
    cycle.memory.Set(kMaster, Mark(*command.speaker));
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
      const auto is_seat = [](const v1::Opportunity& each, const Thing*) {
        return each.verb() == "sit";
      };
      if (pursuit_.Advance(cycle, priority_, is_seat) == GoalPursuit::Progress::kUnderWay)
        return true;
    } else if (behaviour != "sit" && behaviour != "stay") {
      step = Attend(cycle, behaviour, value);
    }
    if (step) cycle.Propose(std::move(*step));
    return step.has_value();
  }

  // For "come", "follow" and "give", which all begin with going to whoever gave the order.
  std::optional<Decision> Attend(const Cycle& cycle, std::string_view behaviour,
                                 std::string_view value) const {
    const Scene& scene = cycle.scene();
    const std::string mark(cycle.memory.Text(kMaster));
    const auto master = std::ranges::find_if(scene.things, [&](const ThingPtr& thing) {
      return !thing->remote && Mark(*thing) == mark;
    });
    if (master == scene.things.end()) return Track(cycle, mark);
    if (cycle.MetresTo(**master) > std::min(kStrikeRange, cycle.world().settings().reach()))
      return Approach(cycle, priority_, **master);
    if (behaviour == "follow") return priority_.Decide(behaviour);

    const ThingPtr gift = behaviour == "give" ? FindBelonging(scene, value) : nullptr;
    if (gift == nullptr || (cycle.last_verb == "give" && cycle.input.outcome)) return std::nullopt;
    Decision give = Do(cycle, priority_, "give", gift.get());
    give.order->mutable_target()->set_handle(Raw((*master)->handle));
    give.brain_intent.intimacy = cycle.mind.relations.Toward(**master, cycle.mind.age).intimacy;
    return give;
  }

  // It goes the way that it saw its master leave. If it did not see, it waits.
  Decision Track(const Cycle& cycle, std::string_view mark) const {
    const std::string& here = cycle.scene().place->key();
    for (const EventPtr& event : cycle.input.events) {
      if (event->verb != "leave" || event->through || Mark(*event->subject) != mark) continue;
      cycle.Share(kTrail, event->direction);
      cycle.Share(kTrailFrom, here);
    }
    const Way* way = cycle.memory.Text(kTrailFrom) == here
                         ? cycle.scene().FindWay(cycle.memory.Text(kTrail))
                         : nullptr;
    return way != nullptr && IsOpenTo(cycle, *way) ? Take(cycle, priority_, *way)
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
          [](const LoopSettings& set) -> Loop { return Obey(set); }};
}

}  // namespace umwelt
