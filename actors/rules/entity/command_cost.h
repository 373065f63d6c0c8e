// How much a command counts against its player's rate, beyond the things that it names.
#pragma once

#include <cstddef>

#include "actors/rules/commands/command_intent.h"
#include "actors/rules/stimuli/stimuli.h"

namespace umwelt {

// How many things a command lists, or moves along with what it names, if it succeeds. Those in a
// closed container count too.
size_t ThingsInvolved(const CommandIntent& intent, const Scene& scene,
                      const StimulusSnapshot& snapshot);

}  // namespace umwelt
