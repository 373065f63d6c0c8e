#include "actors/rules/mind/state/beliefs.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/find.h"

namespace umwelt {
namespace {

const std::string& TopicKey(const v1::Belief& belief) { return belief.information().name(); }

}  // namespace

Beliefs::Beliefs(const World& world, const v1::Mentality& mentality, const v1::MindState& state)
    : world_(&world) {
  for (const v1::Belief& belief : state.beliefs()) {
    // The builder may have removed the topic since, or changed its type.
    const v1::Topic* topic = FindTopic(world, v1::PURPOSE_STATEMENT, TopicKey(belief));
    if (topic != nullptr && topic->type() == belief.information().type())
      beliefs_.push_back(belief);
  }
  if (state.home() != 0) return;
  for (const v1::Information& information : mentality.believes()) {
    v1::Belief belief;
    *belief.mutable_information() = information;
    belief.set_trust(1);
    belief.set_innate(true);
    belief.set_rumour(StableHash(information.SerializeAsString()));
    Adopt(std::move(belief), Age(0));
  }
}

void Beliefs::Adopt(v1::Belief belief, Age now) {
  if (const v1::Belief* old = Find(belief.information())) {
    if (old->trust() >= belief.trust()) belief = *old;
    Drop(belief.information());
  }
  belief.set_learnt_ms(now.count());
  const std::string topic = TopicKey(belief);
  const auto after = std::ranges::find_if(
      beliefs_, [&](const v1::Belief& other) { return other.trust() <= belief.trust(); });
  beliefs_.insert(after, std::move(belief));

  size_t on_topic = 0;
  std::erase_if(beliefs_, [&](const v1::Belief& each) {
    return TopicKey(each) == topic && ++on_topic > kMaxPerTopic;
  });
  if (beliefs_.size() > kMaxBeliefs) beliefs_.pop_back();
  next_expiry_ = now;
}

void Beliefs::Drop(const v1::Information& information) {
  if (const v1::Belief* belief = Find(information))
    beliefs_.erase(beliefs_.begin() + (belief - beliefs_.data()));
}

void Beliefs::Expire(Age now) {
  if (now < next_expiry_) return;
  next_expiry_ = Age::max();
  std::erase_if(beliefs_, [&](const v1::Belief& belief) {
    if (belief.innate()) return false;
    const Age ends(belief.learnt_ms() + TopicOf(belief).lasts_ms());
    if (ends > now) next_expiry_ = std::min(next_expiry_, ends);
    return ends <= now;
  });
}

const v1::Belief* Beliefs::Find(const v1::Information& information) const {
  return FindIf(beliefs_,
                [&](const v1::Belief& each) { return Agree(each.information(), information); });
}

const v1::Belief* Beliefs::Best(std::string_view topic) const {
  return FindBy(beliefs_, topic, TopicKey);
}

double Beliefs::Suspicion(const v1::Place& place) const {
  double most = 0;
  for (const v1::Belief& belief : beliefs_) {
    const v1::Information& information = belief.information();
    if (information.type() != v1::Information::TYPE_PLACE || information.text() != place.key())
      continue;
    const bool trusted = belief.trust() >= kEvenTrust;
    if (TopicOf(belief).warning() == trusted)
      most = std::max(most, trusted ? belief.trust() : 1 - belief.trust());
  }
  return most;
}

double Beliefs::Suspicion(const Thing& thing) const {
  for (const v1::Belief& belief : beliefs_) {
    const v1::Information& information = belief.information();
    if (information.type() != v1::Information::TYPE_WORD || belief.trust() < kEvenTrust) continue;
    const bool named = information.text() == thing.name ||
                       (thing.kind != nullptr && IsA(*thing.kind, information.text()));
    if (named && TopicOf(belief).warning()) return belief.trust();
  }
  return 0;
}

bool Beliefs::Fears(const v1::Place& place) const {
  return std::ranges::any_of(beliefs_, [&](const v1::Belief& belief) {
    return belief.trust() >= kEvenTrust && TopicOf(belief).warning() &&
           PlaceIn(*world_, belief.information()) == &place;
  });
}

const v1::Topic& Beliefs::TopicOf(const v1::Belief& belief) const {
  return *FindTopic(*world_, v1::PURPOSE_STATEMENT, TopicKey(belief));
}

}  // namespace umwelt
