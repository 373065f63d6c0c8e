// A command whose names have been looked up in its entity's scene.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/rules/commands/portion.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

struct CommandIntent {
  // Null if the verb was not understood.
  const Verb* verb = nullptr;
  std::vector<ThingPtr> objects;
  // The objects were named in the plural, even if there is only one.
  bool plural = false;
  // An object that is in none of these is meant whole.
  std::vector<Portion> portions;
  ThingPtr target;
  std::string words;
  const v1::Detail* detail = nullptr;
  std::optional<Vec> position;
  // Set if the command makes no sense in this scene.
  std::optional<Answer> refusal;
};

}  // namespace umwelt
