// From a command to the ways that it might be meant.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/rules/core/verb.h"
#include "actors/rules/core/world.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

// A command fitted to one of its verb's forms. Its names have not been looked for.
struct ParsedForm {
  const Verb* verb = nullptr;
  std::string_view form;
  std::optional<v1::Reference> object, target;
  // What the object is to be looked for in.
  std::optional<v1::Reference> source;
  // The object may be several things.
  bool many = false;
  // The object is within the target.
  bool within = false;
  // The word that stood where the target should is no name.
  bool lacks_target = false;
  std::string words;
  // The words must name a detail.
  bool detail = false;
  std::optional<Vec> position;
};

struct ParseResult {
  // Empty if it fits no form.
  std::vector<ParsedForm> parses;
  // Then, its verb if that is known, and what to tell the player.
  const Verb* verb = nullptr;
  Answer refusal;
};

// "give bob bread" has several phrasings, and the scene will show which makes sense. Here it only
// tells which words are exits.
ParseResult ParseCommand(const World& world, const v1::Command& command, const Scene& scene,
                         bool by_brain);

// A form as a player reads it: "take <things> from <holder>".
std::string Usage(std::string_view form);

}  // namespace umwelt
