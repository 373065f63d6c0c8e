// Finds what a player's words refer to, among the things that the character perceives.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/rules/commands/name_index.h"
#include "actors/rules/commands/portion.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

// What "it" and "them" refer to, from earlier commands.
struct PronounTargets {
  Handle it = Handle::kNone;
  std::vector<Handle> them;
  // If they were from stacks, which may have split and merged since: of what, and how many.
  const v1::Kind* stacked = nullptr;
  uint64_t count = 0;
};

struct NameQuery {
  Scope scope = Scope::kAnything;
  // Whether "all", "two loaves" and "hat and lamp" are allowed.
  bool many = false;
  // Whether the name may have a count. In "give coins 1 Bob", the 1 is not meant for Bob.
  bool numbered = true;
  // If set, only things within this one match.
  const Thing* within = nullptr;
  // Left out of "all".
  const Thing* except = nullptr;
};

struct NameResult {
  std::vector<ThingPtr> things;
  // How poor the match is. 0 is whole words, for a thing in scope.
  int penalty = 0;
  // The things were named in the plural, even if there is only one.
  bool plural = false;
  // Set if the words match something but cannot be satisfied: "99 coins" of seven.
  std::optional<Answer> refusal;
  // The item of a list that matches nothing, if any.
  std::string missing;
  // For those of the things that are stacks, and are not meant whole.
  std::vector<Portion> portions;

  bool absent() const { return things.empty() && !refusal; }
};

// A name is any of a thing's own words, in any case and order, perhaps after a Selector. Failing
// that, prefixes of words match. Names can form a list, which may have exceptions. The result never
// has more things than were asked for.
NameResult FindThings(NameIndex& index, const PronounTargets& pronouns,
                      const v1::Reference& reference, const NameQuery& query);

// A detail of the Place, or of a thing in the scene. Null if there is none.
const v1::Detail* FindDetail(const Scene& scene, const std::string& name);

}  // namespace umwelt
