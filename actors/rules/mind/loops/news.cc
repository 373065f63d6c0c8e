#include "actors/rules/mind/loops/news.h"

#include <algorithm>
#include <cmath>
#include <string>

#include "actors/rules/language/name_words.h"
#include "actors/rules/mind/state/figures.h"

namespace umwelt {
namespace {

// A belief is worth telling again once its fascination has recovered to this.
constexpr double kWorthRetelling = 0.9;

bool IsCalled(const Thing& somebody, const std::string& word) {
  const std::string name = Fold(word);
  return (!somebody.name.empty() && name == Fold(somebody.name)) ||
         (somebody.kind != nullptr && name == "the " + Fold(somebody.kind->noun()));
}

bool IsFriend(const Thing& other, const MindState& mind) {
  return mind.relations.Toward(other, mind.age).attitude >= kLoyalAttitude;
}

bool IsOn(const v1::Belief& belief, std::string_view key, const World& world) {
  if (belief.information().name() == key) return true;
  const v1::Topic* topic =
      IsDeed(belief.information()) ? FindTopic(world, v1::PURPOSE_STATEMENT, key) : nullptr;
  return topic != nullptr && IsAllNews(*topic);
}

bool IsKnownTo(const v1::Belief& belief, const Thing& listener, const Cycle& cycle) {
  const MindState& mind = cycle.mind;
  const uint64_t identity = Raw(listener.identity);
  if (identity != 0 && belief.teller() == identity) return true;
  if (IsDeed(belief.information())) {
    const v1::Deed& deed = belief.information().deed();
    if (std::ranges::count(belief.knowers(), identity) > 0 ||
        std::ranges::count(belief.suspects(), identity) > 0 ||
        (!deed.denied() && Fits(cycle.world(), deed.victim(), listener, cycle.scene()))) {
      return true;
    }
  } else if (IsSamePlace(PlaceIn(cycle.world(), belief.information()), cycle.scene().place)) {
    return true;  // The listener can perceive it directly.
  }
  return mind.fascinations.Of(TellingKey(belief, listener, cycle.scene()), mind.age) <
         kWorthRetelling;
}

// A question about all news is about whoever it names, in either part.
bool IsAskedAbout(const v1::Belief& belief, const v1::Information& question, const World& world) {
  const v1::Deed& deed = belief.information().deed();
  const auto is_doer = [&](const v1::Likeness& figure) {
    return AreAlike(world, figure, deed.doer()) ||
           std::ranges::count(belief.suspects(), figure.identity()) > 0;
  };
  const bool any_part = belief.information().name() != question.name();
  const v1::Likeness& doer = question.deed().doer();
  const v1::Likeness& victim = question.deed().victim();
  return (doer.ByteSizeLong() == 0 || is_doer(doer)) &&
         (victim.ByteSizeLong() == 0 || AreAlike(world, victim, deed.victim()) ||
          (any_part && is_doer(victim)));
}

}  // namespace

bool IsSecret(const v1::Belief& belief, const MindState& mind) {
  const v1::Information& information = belief.information();
  if (mind.beliefs.TopicOf(belief).harm() <= 0 || information.deed().denied()) return false;
  // It has a lie to tell instead.
  if (std::ranges::count(mind.mentality().lies(), information.name(), &v1::Information::name) > 0)
    return false;
  if (IsDeed(information)) return IsFriend(ThingOf(mind.world, information.deed().doer()), mind);
  return IsCalled({.kind = &mind.kind, .name = mind.kind.name()}, information.text()) ||
         std::ranges::any_of(mind.relations.Acquaintances(), [&](const Thing& other) {
           return IsCalled(other, information.text()) && IsFriend(other, mind);
         });
}

uint64_t TellingKey(const v1::Belief& belief, const Thing& listener, const Scene& scene) {
  const v1::Information& information = belief.information();
  return Fascinations::KeyOf(
      IsDeed(information) ? information.text() : information.SerializeAsString(), &listener, scene);
}

const v1::Belief* NewsFor(const Cycle& cycle, const Thing& listener, const Keys& topics,
                          double trust) {
  const Beliefs& beliefs = cycle.mind.beliefs;
  const v1::Belief* best = nullptr;
  double most = 0;
  for (const v1::Belief& belief : beliefs.all()) {
    if (belief.trust() < trust || belief.retellings() >= kMaxRetellings) continue;
    if (!IsDeed(belief.information()) && &belief != beliefs.Best(belief.information().name()))
      continue;
    const auto is_on = [&](std::string_view key) { return IsOn(belief, key, cycle.world()); };
    if (!topics.empty() && std::ranges::none_of(topics, is_on)) continue;
    const double worth = beliefs.Newsworthiness(belief, cycle.mind.age);
    if (worth <= most || IsKnownTo(belief, listener, cycle) || IsSecret(belief, cycle.mind))
      continue;
    best = &belief;
    most = worth;
  }
  return best;
}

const v1::Belief* AnswerTo(const Cycle& cycle, const HeardRequest& query, double trust) {
  const MindState& mind = cycle.mind;
  const v1::Information& question = query.dialog.information();
  if (!IsDeed(question)) {
    const v1::Belief* best = mind.beliefs.Best(question.name());
    return best != nullptr && best->trust() >= trust && !IsSecret(*best, mind) ? best : nullptr;
  }
  const v1::Belief* news =
      question.has_deed() ? nullptr : NewsFor(cycle, *query.speaker, {question.name()}, trust);
  if (news != nullptr || (!question.has_deed() &&
                          IsAllNews(*FindTopic(mind.world, v1::PURPOSE_QUERY, question.name())))) {
    return news;
  }
  const auto gravity = [&](const v1::Belief& belief) {
    return belief.trust() * std::abs(mind.beliefs.TopicOf(belief).harm());
  };
  for (const v1::Belief& belief : mind.beliefs.all()) {
    if (belief.trust() >= trust && IsOn(belief, question.name(), mind.world) &&
        IsAskedAbout(belief, question, mind.world) && !IsSecret(belief, mind) &&
        (news == nullptr || gravity(belief) > gravity(*news))) {
      news = &belief;
    }
  }
  return news;
}

bool KnowsAbout(const v1::Topic& topic, const MindState& mind, double trust) {
  constexpr double kRecent = 0.5;
  return std::ranges::any_of(mind.beliefs.all(), [&](const v1::Belief& belief) {
    return belief.trust() >= trust && IsOn(belief, topic.key(), mind.world) &&
           (!IsAllNews(topic) || mind.beliefs.Freshness(belief, mind.age) >= kRecent);
  });
}

}  // namespace umwelt
