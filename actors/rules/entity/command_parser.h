// Matches a command against the verbs' forms.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/verb.h"
#include "actors/rules/core/world.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

// A command matched to one of its verb's forms. Its names have not been looked up.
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
  // The word in the target's position is not a name.
  bool lacks_target = false;
  std::string words;
  // The words must name a detail.
  bool detail = false;
  std::optional<Vec> position;
};

struct ParseResult {
  // Empty if the command matches no form.
  std::vector<ParsedForm> parses;
  // If there are no parses: the verb, if that is known, and what to tell the player.
  const Verb* verb = nullptr;
  Answer refusal;
};

// "give bob bread" has several parses, of which InterpretCommand picks one. The scene is used here
// only to recognize words such as exits and senses.
ParseResult ParseCommand(const World& world, const v1::Command& command, const Scene& scene,
                         bool by_brain);

// A form as a player reads it: "take <things> from <holder>".
std::string Usage(std::string_view form);

}  // namespace umwelt
