// Turns what entities do into action stimuli.
#pragma once

#include <string>
#include <string_view>

#include "actors/rules/place/site.h"

namespace umwelt {

struct Action {
  std::string_view verb;
  // Null if it was done from somewhere else, in which case it comes from the object.
  const Entity* subject = nullptr;
  const Entity* object = nullptr;
  const Entity* target = nullptr;
  std::string words;
  std::string direction;
};

// It is seen as well as its subject is, and felt by its subject and target.
void Show(Site& site, const Action& action);

// Only its subject and target know of it.
void Feel(Site& site, const Action& action);

// The stimulus of a sound, for Earshot to emit. See v1::Action for `intimacy`.
v1::Stimulus SoundOf(Site& site, const Action& action, double intensity, double intimacy = 0);

}  // namespace umwelt
