// How a deed becomes a belief: by being perceived, or by being told.
#pragma once

#include "actors/rules/mind/state/mind_state.h"

namespace umwelt {

// For an event that is not dialog. `felt` says that it has changed a relationship already.
void Witness(const EventPtr& perceived, bool felt, const Scene& scene, MindState& mind);

// Replaces "I" and "you" in what the speaker of `event` has said with those that it is heard from
// and addressed to, and names and descriptions with acquaintances.
void Interpret(v1::Deed& deed, const Event& event, const Scene& scene, const MindState& mind);

// `told` has the interpreted deed, and its trust and teller. A creature denies what it is accused
// of, and doubts ill of a friend, or what its own eyes contradict.
void HearOfDeed(v1::Belief told, const Event& event, std::string_view how, const Scene& scene,
                MindState& mind);

}  // namespace umwelt
