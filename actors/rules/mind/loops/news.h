// Which of its beliefs a creature tells, and to whom.
#pragma once

#include "actors/rules/mind/loops/loop_helpers.h"

namespace umwelt {

// Whether telling it would harm the creature itself, or a friend.
bool IsSecret(const v1::Belief& belief, const MindState& mind);

// The fascination of telling this listener that belief.
uint64_t TellingKey(const v1::Belief& belief, const Thing& listener, const Scene& scene);

// The most newsworthy belief on one of `topics`, or with none on any, that is not stale, not secret
// and, as far as the creature knows, new to the listener. Null if there is none.
const v1::Belief* NewsFor(const Cycle& cycle, const Thing& listener, const Keys& topics,
                          double trust);

// The belief that answers a query, however stale. Null if there is none that it would tell.
const v1::Belief* AnswerTo(const Cycle& cycle, const HeardRequest& query, double trust);

// Whether the creature has no need to ask about the topic.
bool KnowsAbout(const v1::Topic& topic, const MindState& mind, double trust);

}  // namespace umwelt
