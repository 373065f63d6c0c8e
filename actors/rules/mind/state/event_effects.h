// What an event does to a MindState, before either hemisphere runs.
#pragma once

#include <optional>

#include "actors/rules/mind/state/mind_state.h"

namespace umwelt {

// Dialog changes trust, mood and beliefs, an action by or on the creature changes a relationship,
// and a deed becomes a belief. For another's dialog, returns a trace that lacks only the listener.
std::optional<v1::DialogTrace> ApplyEvent(const EventPtr& event, const Scene& scene,
                                          MindState& mind, Random& random);

}  // namespace umwelt
