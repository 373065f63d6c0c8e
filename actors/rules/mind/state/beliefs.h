// What a creature has perceived or been told about the world's topics.
#pragma once

#include <string_view>
#include <vector>

#include "actors/rules/dialog/topics.h"
#include "actors/rules/mind/state/fading.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

// The trust in a stranger's word. Anything less is doubted.
inline constexpr double kEvenTrust = 0.5;

// A topic can have several values at once, each with its trust and its teller.
class Beliefs {
 public:
  // Beyond either, the least trusted is forgotten, or of those the oldest.
  static constexpr size_t kMaxBeliefs = 16;
  static constexpr size_t kMaxPerTopic = 4;

  Beliefs(const World& world, const v1::Mentality& mentality, const v1::MindState& state);

  // If the same information is believed already, the more trusted belief is kept.
  void Adopt(v1::Belief belief, Age now);
  void Drop(const v1::Information& information);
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

 private:
  const v1::Topic& TopicOf(const v1::Belief& belief) const;

  const World* world_;
  std::vector<v1::Belief> beliefs_;
  Age next_expiry_{0};
};

}  // namespace umwelt
