// What an event does to a psyche, before either hemisphere thinks about it.
#pragma once

#include <optional>

#include "actors/rules/mind/state/mind_state.h"

namespace umwelt {

// Dialog is weighed, caught and believed, and what is done to or by the creature changes its
// relationship. For another's dialog, returns all of the trace but who the listener is.
std::optional<v1::DialogTrace> ApplyEvent(const Event& event, MindState& mind, Random& random);

}  // namespace umwelt
