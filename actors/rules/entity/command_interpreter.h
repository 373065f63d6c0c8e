// What a command means to the entity that is given it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/rules/commands/name_resolution.h"
#include "actors/rules/perception/scene.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/core/world.h"

namespace umwelt {

struct Intent {
  // Null if not even that was understood.
  const Verb* verb = nullptr;
  std::vector<ThingPtr> objects;
  // They were named as several, even if there is only one.
  bool plural = false;
  ThingPtr target;
  std::string words;
  const v1::Detail* detail = nullptr;
  std::optional<Vec> position;
  // Set if the command makes no sense in this scene.
  std::optional<Answer> refusal;
};

// It draws on the scene and on the names that the entity has learnt, so a thing that is not
// perceived and one that does not exist get the same answer.
Intent Understand(const World& world, const v1::Command& command, const Scene& scene,
                  const v1::Disposition& disposition, const Referents& referents, bool by_brain);

}  // namespace umwelt
