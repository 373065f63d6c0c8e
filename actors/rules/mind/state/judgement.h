// What a creature makes of a deed: who it takes for the doer, and how it then feels about them.
#pragma once

#include <string_view>

#include "actors/rules/mind/state/mind_state.h"

namespace umwelt {

// From -1 to 1: how much the creature minds what happens to the victim. For an enemy it is
// negative.
double ConcernFor(const v1::Likeness& victim, const MindState& mind);

// Gives a figure the identity of whichever acquaintance its name or its kind says it is.
void Identify(v1::Likeness& figure, const Scene& scene, const MindState& mind);

// May put somebody that the creature knows in place of a doer who was not made out. Returns whether
// it did. One `seed` gives one guess.
bool GuessDoer(v1::Deed& deed, double readiness, uint64_t seed, const Scene& scene,
               const MindState& mind);

// Whom the creature would blame if it lied: whoever it likes least, if it dislikes anybody.
std::optional<v1::Likeness> ScapegoatOf(const MindState& mind, const Scene& scene,
                                        const Thing* listener);

// Keeps a belief about a deed, unless it has that one already, and is moved by it. `how` and
// `cause` are for the chronicle.
void BelieveDeed(v1::Belief belief, std::string_view how, uint64_t cause, const Scene& scene,
                 MindState& mind);

// Doubts what the denial contradicts, if that was hearsay or a guess and is no more credible.
void HeedDenial(const v1::Information& denial, double credit, std::string_view how, uint64_t cause,
                MindState& mind);

// Looks among those present for the doers of the deeds that the creature believes in.
void JudgeCompany(const Scene& scene, MindState& mind);

}  // namespace umwelt
