// Finds what a command means in the scene of the entity that is given it.
#pragma once

#include "actors/rules/commands/command_intent.h"
#include "actors/rules/commands/name_resolution.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/core/world.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

// Uses only the scene and the names that the entity has learnt, so a thing that is not perceived
// and one that does not exist get the same answer.
CommandIntent InterpretCommand(const World& world, const v1::Command& command, const Scene& scene,
                               const v1::Disposition& disposition, const PronounTargets& pronouns,
                               bool by_brain);

}  // namespace umwelt
