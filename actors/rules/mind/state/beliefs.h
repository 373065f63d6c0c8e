// What a creature has perceived or been told about the world's topics.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "actors/rules/dialog/deeds.h"
#include "actors/rules/dialog/topics.h"
#include "actors/rules/mind/state/fading.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

// The trust in a stranger's word. Anything less is doubted.
inline constexpr double kEvenTrust = 0.5;

// From this much blame, a creature shuns another. It is a stranger's word of a killing, or a blow
// that is seen, but not a stranger's word of a blow.
inline constexpr double kGraveBlame = 0.2;

// How much a belief makes the creature blame whoever has that identity. Zero unless it is trusted.
double BlameIn(const v1::Belief& belief, EntityId identity);

// A topic can have several values at once, each with its trust and its teller.
class Beliefs {
 public:
  // Beyond either, the least trusted is forgotten, or of those the oldest.
  static constexpr size_t kMaxBeliefs = 16;
  static constexpr size_t kMaxPerTopic = 4;
  // Deeds have this limit instead of that for a topic, and the least newsworthy is forgotten.
  static constexpr size_t kMaxDeeds = 8;
  // For each deed. Beyond either, the first is forgotten.
  static constexpr int kMaxSuspects = 4;
  static constexpr int kMaxKnowers = 8;

  Beliefs(const World& world, const v1::Mentality& mentality, const v1::MindState& state);

  // If the same information is believed already, the more trusted belief is kept.
  void Adopt(v1::Belief belief, Age now);
  // Keeps any other belief in the same words, which may be about somebody else.
  void AddDeed(v1::Belief belief, Age now);
  void Drop(const v1::Information& information);
  void DropIf(const std::function<bool(const v1::Belief&)>& test);
  // Calls `edit` on each belief about a deed. It must not use this object.
  void EditDeeds(const std::function<void(v1::Belief&)>& edit);
  // Forgets the beliefs that are older than their topic's `lasts_ms`.
  void Expire(Age now);

  const v1::Belief* Find(const v1::Information& information) const;
  // The most trusted, or of those the newest. Null if there is none.
  const v1::Belief* Best(std::string_view topic) const;
  // Most trusted first, and then newest first.
  const std::vector<v1::Belief>& all() const { return beliefs_; }

  // From 0 to 1. A Place is suspect if it has been warned of, or recommended by somebody who is not
  // trusted. A thing is if a warning names it or its kind.
  double Suspicion(const v1::Place& place) const;
  double Suspicion(const Thing& thing) const;
  // Whether the creature trusts a warning about the Place.
  bool Fears(const v1::Place& place) const;

  // From 0 to 1: how much the creature holds against a thing that it recognises.
  double Blame(const Thing& thing) const;
  // The share of its interest that a belief has left. It is zero once the news is stale.
  double Freshness(const v1::Belief& belief, Age now) const;
  // How much a belief is worth telling.
  double Newsworthiness(const v1::Belief& belief, Age now) const;

  const v1::Topic& TopicOf(const v1::Belief& belief) const;
  bool has_deeds() const { return deeds_ > 0; }

 private:
  void Insert(v1::Belief belief, Age now);
  void Trim(Age now);
  void CountDeeds();

  const World* world_;
  std::vector<v1::Belief> beliefs_;
  Age next_expiry_{0};
  size_t deeds_ = 0;
};

// Both ignore kNone, and an identity that is listed already.
void AddSuspect(v1::Belief& belief, EntityId identity);
void AddKnower(v1::Belief& belief, EntityId identity);

}  // namespace umwelt
