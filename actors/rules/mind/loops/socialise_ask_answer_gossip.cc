#include <algorithm>
#include <array>

#include "actors/rules/mind/loops/loop_helpers.h"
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

// With no `audience`, a creature talks to its own kind, and a human to any human.
bool IsListener(const v1::Opportunity& opportunity, const Thing* other, const Keys& audience,
                const v1::Kind& own) {
  if (opportunity.verb() != "tell" || other == nullptr) return false;
  if (!audience.empty()) return SeemsAny(*other, audience);
  return other->kind == &own || (IsA(own, "human") && IsA(*other->kind, "human"));
}

struct Socialise {
  PeriodicGoal goal;

  void operator()(const Cycle& cycle) {
    if (!goal.timer.IsDue(cycle)) return;
    goal.Pursue(cycle, [](const v1::Opportunity& each, const Thing*) {
      return std::ranges::count(kReservedVerbs, each.verb()) == 0;
    });
  }
};

// Asks about what the creature does not know, and begs for what it does not have.
struct Ask {
  PeriodicGoal goal;
  Keys topics, wanted_kinds, audience;
  double trust;

  void operator()(const Cycle& cycle) {
    if (!goal.timer.IsDue(cycle)) return;
    const std::optional<v1::Information> question = Question(cycle);
    const std::optional<v1::Information> request = question ? std::nullopt : RequestForItem(cycle);
    if (!question && !request) return;
    goal.Pursue(
        cycle,
        [&](const v1::Opportunity& each, const Thing* other) {
          return IsListener(each, other, audience, cycle.mind.kind);
        },
        [&](const Thing& listener) {
          return Say(cycle, goal.priority, &listener,
                     question ? v1::PURPOSE_QUERY : v1::PURPOSE_COMMAND,
                     question ? *question : *request);
        });
  }

  std::optional<v1::Information> Question(const Cycle& cycle) const {
    for (const std::string_view key : topics) {
      const v1::Belief* belief = cycle.mind.beliefs.Best(key);
      if (belief == nullptr || belief->trust() < trust)
        return InformationOn(*FindTopic(cycle.world(), v1::PURPOSE_QUERY, key));
    }
    return std::nullopt;
  }

  std::optional<v1::Information> RequestForItem(const Cycle& cycle) const {
    const auto has = [&](const ThingPtr& thing) {
      return thing->carried && SeemsAny(*thing, wanted_kinds);
    };
    if (wanted_kinds.empty() || std::ranges::any_of(cycle.scene().things, has)) return std::nullopt;
    const v1::Kind& kind =
        cycle.world().kind(wanted_kinds[cycle.random.Below(wanted_kinds.size())]);
    v1::Information request =
        InformationOn(*FindTopic(cycle.world(), v1::PURPOSE_COMMAND, "give"), kind.key());
    request.set_said(Indefinite({.kind = &kind}));
    return request;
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
    const v1::Information& question = query->dialog.information();
    const v1::Belief* belief = mind.beliefs.Best(question.name());
    if (belief != nullptr && belief->trust() < trust) belief = nullptr;
    if (belief == nullptr && !query->personal) return mind.RemoveRequest(*query);

    Decision answer = Say(cycle, priority, query->speaker.get(), v1::PURPOSE_STATEMENT,
                          belief != nullptr ? belief->information() : question, belief);
    AddOnWin(answer, [](const Cycle& won) {
      won.mind.RemoveRequest(*won.mind.FindRequest(v1::PURPOSE_QUERY));
    });
    cycle.Propose(std::move(answer));
  }
};

// Passes on the creature's beliefs, to those whom it has not recently told.
struct Gossip {
  // A belief is worth telling again once its fascination has recovered to this.
  static constexpr double kFresh = 0.9;

  PeriodicGoal goal;
  Keys topics, audience;
  double trust;

  void operator()(const Cycle& cycle) {
    if (!goal.timer.IsDue(cycle)) return;
    goal.Pursue(
        cycle,
        [&](const v1::Opportunity& each, const Thing* other) {
          return IsListener(each, other, audience, cycle.mind.kind) &&
                 BeliefToTell(cycle, *other) != nullptr;
        },
        [&](const Thing& listener) {
          const v1::Belief* news = BeliefToTell(cycle, listener);
          if (news == nullptr) return goal.priority.Decide("forget");
          Decision telling = Say(cycle, goal.priority, &listener, v1::PURPOSE_STATEMENT,
                                 news->information(), news);
          AddOnWin(telling, [key = KeyOf(*news, listener, cycle)](const Cycle& won) {
            won.mind.fascinations.Wear(key, won.mind.age);
          });
          return telling;
        });
  }

  static uint64_t KeyOf(const v1::Belief& news, const Thing& listener, const Cycle& cycle) {
    return Fascinations::KeyOf(news.information().SerializeAsString(), &listener, cycle.scene());
  }

  const v1::Belief* BeliefToTell(const Cycle& cycle, const Thing& listener) const {
    const MindState& mind = cycle.mind;
    for (const v1::Belief& belief : mind.beliefs.all()) {
      const std::string& topic = belief.information().name();
      if (belief.trust() < trust || belief.retellings() >= kMaxRetellings ||
          &belief != mind.beliefs.Best(topic) ||
          (!topics.empty() && std::ranges::count(topics, topic) == 0)) {
        continue;
      }
      const bool from_listener =
          belief.teller() != 0 && EntityId{belief.teller()} == listener.identity;
      // A belief about this Place is not told, since the listener can perceive it directly.
      const bool obvious = PlaceIn(cycle.world(), belief.information()) == cycle.scene().place;
      if (!from_listener && !obvious &&
          mind.fascinations.Of(KeyOf(belief, listener, cycle), mind.age) >= kFresh)
        return &belief;
    }
    return nullptr;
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
           {"every", kDuration, 30},
           {"weight", kNumber, 1.9}},
          [](const LoopSettings& settings) -> Loop {
            return Ask{PeriodicGoalOf(settings), settings.keys("about"), settings.keys("for"),
                       settings.keys("to"), settings["trust"]};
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
