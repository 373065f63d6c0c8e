#include <algorithm>
#include <array>
#include <vector>

#include "actors/rules/core/find.h"
#include "actors/rules/mind/loops/loop_helpers.h"
#include "actors/rules/mind/loops/news.h"
#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

// The verbs of the opportunities that other loops take, when they have a reason to.
constexpr std::array<std::string_view, 5> kReservedVerbs = {"eat", "graze", "attack", "mate",
                                                            "tell"};

// Pursues one goal each time that its timer is due.
struct PeriodicGoal {
  LoopPriority priority;
  RepeatTimer timer;
  GoalPursuit pursuit;

  void Pursue(const Cycle& cycle, const GoalPredicate& wants,
              const GoalPursuit::ArrivalAction& on_arrival = {}) {
    if (pursuit.Advance(cycle, priority, wants, on_arrival) != GoalPursuit::Progress::kUnderWay)
      timer.Restart(cycle);
  }
};

PeriodicGoal PeriodicGoalOf(const LoopSettings& settings) {
  return {settings.priority(), settings.timer(settings["every"])};
}

bool Shuns(const Cycle& cycle, const Thing* other) {
  return other != nullptr && cycle.mind.beliefs.Blame(*other) >= kGraveBlame;
}

// With no `audience`, a creature talks to its own kind, and a human to any human.
bool WouldTalkTo(const Cycle& cycle, const Thing& other, const Keys& audience) {
  const v1::Kind& own = cycle.mind.kind;
  const bool wanted = !audience.empty()
                          ? SeemsAny(other, audience)
                          : other.kind == &own || (IsA(own, "human") && IsA(*other.kind, "human"));
  return wanted && !Shuns(cycle, &other);
}

bool IsTalk(const v1::Opportunity& opportunity, const Thing* other) {
  return opportunity.verb() == "tell" && other != nullptr;
}

struct Socialise {
  PeriodicGoal goal;

  void operator()(const Cycle& cycle) {
    if (!goal.timer.IsDue(cycle)) return;
    goal.Pursue(cycle, [&](const v1::Opportunity& each, const Thing* other) {
      return std::ranges::count(kReservedVerbs, each.verb()) == 0 &&
             (each.effect().attitude() < 0 || !Shuns(cycle, other));
    });
  }
};

// Asks about what the creature does not know, and begs for what it does not have. It gives up on
// those who keep failing it.
struct Ask {
  struct Want {
    v1::Purpose purpose;
    v1::Information information;
  };

  PeriodicGoal goal;
  Keys topics, wanted_kinds, audience;
  double trust, patience;
  // Its last attempt, which counts as a failure until a reply shows otherwise.
  uint64_t attempt = 0;
  Handle asked = Handle::kNone;

  void operator()(const Cycle& cycle) {
    if (attempt != 0) NoteReply(cycle);
    if (!goal.timer.IsDue(cycle)) return;
    const std::vector<Want> wants = Wants(cycle);
    if (wants.empty()) return;
    const auto want_for = [&](const Thing& other) {
      return FindIf(wants, [&](const Want& want) {
        return !cycle.mind.fascinations.HasGivenUp(KeyOf(want, other, cycle), patience,
                                                   cycle.mind.age);
      });
    };
    goal.Pursue(
        cycle,
        [&](const v1::Opportunity& each, const Thing* other) {
          return IsTalk(each, other) && WouldTalkTo(cycle, *other, audience) &&
                 want_for(*other) != nullptr;
        },
        [&](const Thing& listener) {
          const Want* want = want_for(listener);
          if (want == nullptr) return goal.priority.Decide("forget");
          Decision asking = Say(cycle, goal.priority, &listener, want->purpose, want->information);
          AddOnWin(asking, [this, key = KeyOf(*want, listener, cycle),
                            who = listener.handle](const Cycle& won) {
            won.mind.fascinations.NoteFailure(key, won.mind.age);
            attempt = key;
            asked = who;
          });
          return asking;
        });
  }

  // Those whom it cannot tell apart, as at night, count as one.
  static uint64_t KeyOf(const Want& want, const Thing& listener, const Cycle& cycle) {
    const bool recognised = listener.identity != EntityId::kNone;
    return Fascinations::KeyOf("ask " + want.information.name(), recognised ? &listener : nullptr,
                               cycle.scene());
  }

  void NoteReply(const Cycle& cycle) {
    for (const EventPtr& event : cycle.input.events) {
      if (event->dialog == nullptr || event->subject->handle != asked || event->target == nullptr ||
          !event->target->self || event->dialog->purpose() != v1::PURPOSE_STATEMENT) {
        continue;
      }
      const v1::Information& reply = event->dialog->information();
      if (reply.name() == kConsent || ValueOf(reply)) cycle.mind.fascinations.NoteSuccess(attempt);
      attempt = 0;
      return;
    }
  }

  std::vector<Want> Wants(const Cycle& cycle) const {
    std::vector<Want> wants;
    for (const std::string_view key : topics) {
      const v1::Topic& topic = *FindTopic(cycle.world(), v1::PURPOSE_QUERY, key);
      if (!KnowsAbout(topic, cycle.mind, trust))
        wants.push_back({v1::PURPOSE_QUERY, InformationOn(topic)});
    }
    const auto has = [&](const ThingPtr& thing) {
      return thing->carried && SeemsAny(*thing, wanted_kinds);
    };
    if (wanted_kinds.empty() || std::ranges::any_of(cycle.scene().things, has)) return wants;
    const v1::Kind& kind =
        cycle.world().kind(wanted_kinds[cycle.random.Below(wanted_kinds.size())]);
    v1::Information request =
        InformationOn(*FindTopic(cycle.world(), v1::PURPOSE_COMMAND, "give"), kind.key());
    request.set_said(Indefinite({.kind = &kind}));
    wants.push_back({v1::PURPOSE_COMMAND, std::move(request)});
    return wants;
  }
};

// A query gets a statement, and a statement gets nothing, so no chain of replies goes on.
struct AnswerQueries {
  LoopPriority priority;
  double trust;

  void operator()(const Cycle& cycle) const {
    MindState& mind = cycle.mind;
    const HeardRequest* query = mind.FindRequest(v1::PURPOSE_QUERY);
    if (FinishSpeaking(cycle, priority) || query == nullptr) return;
    const v1::Belief* belief = AnswerTo(cycle, *query, trust);
    // One who is shunned gets only a sign.
    if ((belief == nullptr && !query->personal) || Shuns(cycle, query->speaker.get()))
      return mind.RemoveRequest(*query);
    v1::Information reply = belief != nullptr ? belief->information() : query->dialog.information();
    if (belief == nullptr) reply.clear_deed();
    Decision answer =
        Say(cycle, priority, query->speaker.get(), v1::PURPOSE_STATEMENT, reply, belief);
    AddOnWin(answer, [](const Cycle& won) {
      won.mind.RemoveRequest(*won.mind.FindRequest(v1::PURPOSE_QUERY));
    });
    cycle.Propose(std::move(answer));
  }
};

// Passes on the creature's beliefs, to those whom they are news to.
struct Gossip {
  PeriodicGoal goal;
  Keys topics, audience;
  double trust;

  void operator()(const Cycle& cycle) {
    if (!goal.timer.IsDue(cycle)) return;
    goal.Pursue(
        cycle,
        [&](const v1::Opportunity& each, const Thing* other) {
          return IsTalk(each, other) && WouldTalkTo(cycle, *other, audience) &&
                 NewsFor(cycle, *other, topics, trust) != nullptr;
        },
        [&](const Thing& listener) {
          const v1::Belief* news = NewsFor(cycle, listener, topics, trust);
          if (news == nullptr) return goal.priority.Decide("forget");
          Decision telling = Say(cycle, goal.priority, &listener, v1::PURPOSE_STATEMENT,
                                 news->information(), news);
          AddOnWin(telling, [key = TellingKey(*news, listener, cycle.scene())](const Cycle& won) {
            won.mind.fascinations.Wear(key, won.mind.age);
          });
          return telling;
        });
  }
};

}  // namespace

LoopSpec SocialiseLoop() {
  return {"socialise",
          {{"every", kDuration, 30}, {"weight", kNumber, 1.5}},
          [](const LoopSettings& settings) -> Loop { return Socialise{PeriodicGoalOf(settings)}; }};
}

LoopSpec AskLoop() {
  return {"ask",
          {{"about", kTopics},
           {"for", kKinds},
           {"to", kKinds},
           {"trust", kChance, kEvenTrust},
           {"patience", kNumber, 3},
           {"every", kDuration, 30},
           {"weight", kNumber, 1.9}},
          [](const LoopSettings& settings) -> Loop {
            return Ask{PeriodicGoalOf(settings), settings.keys("about"), settings.keys("for"),
                       settings.keys("to"),      settings["trust"],      settings["patience"]};
          }};
}

LoopSpec AnswerLoop() {
  return {"answer",
          {{"trust", kChance, kEvenTrust}, {"weight", kNumber, 5}},
          [](const LoopSettings& settings) -> Loop {
            return AnswerQueries{settings.priority(), settings["trust"]};
          }};
}

LoopSpec GossipLoop() {
  return {"gossip",
          {{"about", kTopics},
           {"to", kKinds},
           {"trust", kChance, kEvenTrust},
           {"every", kDuration, 30},
           {"weight", kNumber, 1.6}},
          [](const LoopSettings& settings) -> Loop {
            return Gossip{PeriodicGoalOf(settings), settings.keys("about"), settings.keys("to"),
                          settings["trust"]};
          }};
}

}  // namespace umwelt
