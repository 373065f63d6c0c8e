#include "actors/rules/mind/state/beliefs.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "actors/rules/core/find.h"

namespace umwelt {
namespace {

const std::string& TopicKey(const v1::Belief& belief) { return belief.information().name(); }

bool IsOfDeed(const v1::Belief& belief) { return IsDeed(belief.information()); }

void AddLatest(google::protobuf::RepeatedField<uint64_t>& list, EntityId identity, int most) {
  if (identity == EntityId::kNone || std::ranges::count(list, Raw(identity)) > 0) return;
  if (list.size() >= most) list.erase(list.begin());
  list.Add(Raw(identity));
}

}  // namespace

double BlameIn(const v1::Belief& belief, EntityId identity) {
  const bool held = belief.weight() > 0 && belief.trust() >= kEvenTrust &&
                    std::ranges::count(belief.suspects(), Raw(identity)) > 0;
  return held ? belief.weight() * belief.trust() : 0;
}

void AddSuspect(v1::Belief& belief, EntityId identity) {
  AddLatest(*belief.mutable_suspects(), identity, Beliefs::kMaxSuspects);
}

void AddKnower(v1::Belief& belief, EntityId identity) {
  AddLatest(*belief.mutable_knowers(), identity, Beliefs::kMaxKnowers);
}

Beliefs::Beliefs(const World& world, const v1::Mentality& mentality, const v1::MindState& state)
    : world_(&world) {
  for (const v1::Belief& belief : state.beliefs()) {
    // The builder may have removed the topic since, or changed its type.
    const v1::Topic* topic = FindTopic(world, v1::PURPOSE_STATEMENT, TopicKey(belief));
    if (topic != nullptr && topic->type() == belief.information().type())
      beliefs_.push_back(belief);
  }
  CountDeeds();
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
    const int64_t since_ms = std::max(old->since_ms(), belief.since_ms());
    if (old->trust() >= belief.trust()) belief = *old;
    belief.set_since_ms(since_ms);
    Drop(belief.information());
  }
  const std::string topic = TopicKey(belief);
  Insert(std::move(belief), now);
  size_t on_topic = 0;
  std::erase_if(beliefs_, [&](const v1::Belief& each) {
    return TopicKey(each) == topic && ++on_topic > kMaxPerTopic;
  });
  Trim(now);
}

void Beliefs::AddDeed(v1::Belief belief, Age now) {
  Insert(std::move(belief), now);
  Trim(now);
}

void Beliefs::Insert(v1::Belief belief, Age now) {
  belief.set_learnt_ms(now.count());
  const auto after = std::ranges::find_if(
      beliefs_, [&](const v1::Belief& other) { return other.trust() <= belief.trust(); });
  beliefs_.insert(after, std::move(belief));
  next_expiry_ = now;
}

// Gossip must not crowd out where the food is, and nor must that crowd out all gossip.
void Beliefs::Trim(Age now) {
  CountDeeds();
  if (deeds_ <= kMaxDeeds && beliefs_.size() <= kMaxBeliefs) return;
  const bool drops_deed = deeds_ > kMaxPerTopic;
  const auto worth = [&](const v1::Belief& belief) {
    if (IsOfDeed(belief) != drops_deed) return std::numeric_limits<double>::infinity();
    // A grudge outlasts its news.
    return drops_deed
               ? Newsworthiness(belief, now) + (std::abs(belief.weight()) * belief.trust() / 4)
               : belief.trust();
  };
  // Of equals, the last is the oldest.
  beliefs_.erase(std::ranges::min_element(beliefs_.rbegin(), beliefs_.rend(), {}, worth).base() -
                 1);
  CountDeeds();
}

void Beliefs::CountDeeds() { deeds_ = std::ranges::count_if(beliefs_, IsOfDeed); }

void Beliefs::DropIf(const std::function<bool(const v1::Belief&)>& test) {
  std::erase_if(beliefs_, std::cref(test));
  CountDeeds();
}

void Beliefs::EditDeeds(const std::function<void(v1::Belief&)>& edit) {
  for (v1::Belief& belief : beliefs_) {
    if (IsOfDeed(belief)) edit(belief);
  }
  if (!std::ranges::is_sorted(beliefs_, std::greater(), &v1::Belief::trust))
    std::ranges::stable_sort(beliefs_, std::greater(), &v1::Belief::trust);
}

void Beliefs::Drop(const v1::Information& information) {
  if (const v1::Belief* belief = Find(information))
    beliefs_.erase(beliefs_.begin() + (belief - beliefs_.data()));
}

void Beliefs::Expire(Age now) {
  if (now < next_expiry_) return;
  next_expiry_ = Age::max();
  DropIf([&](const v1::Belief& belief) {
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
    if (information.type() != v1::Information::TYPE_PLACE ||
        information.text() != WholeKeyOf(place))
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
           IsSamePlace(PlaceIn(*world_, belief.information()), &place);
  });
}

double Beliefs::Blame(const Thing& thing) const {
  if (!has_deeds()) return 0;
  double blame = 0;
  for (const v1::Belief& belief : beliefs_) blame += BlameIn(belief, thing.identity);
  return std::min(blame, 1.0);
}

double Beliefs::Freshness(const v1::Belief& belief, Age now) const {
  const int64_t stale_ms = world_->mind_settings().stale_ms();
  if (stale_ms > 0 && now.count() - belief.since_ms() >= stale_ms) return 0;
  return Remaining(Age(belief.since_ms()), now, stale_ms / 4);
}

double Beliefs::Newsworthiness(const v1::Belief& belief, Age now) const {
  constexpr double kPlainFact = 0.1;
  const double interest = IsOfDeed(belief)
                              ? std::abs(belief.weight()) + (std::abs(TopicOf(belief).harm()) / 4)
                              : kPlainFact;
  return interest * belief.trust() * Freshness(belief, now);
}

const v1::Topic& Beliefs::TopicOf(const v1::Belief& belief) const {
  return *FindTopic(*world_, v1::PURPOSE_STATEMENT, TopicKey(belief));
}

}  // namespace umwelt
