// Finds what a player's words point at, among the things that the character perceives.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/rules/commands/name_index.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/perception/scene.h"

namespace umwelt {

// What earlier commands have made these words mean.
struct PronounTargets {
  Handle it = Handle::kNone;
  std::vector<Handle> them;
};

struct NameQuery {
  Scope scope = Scope::kAnything;
  // Whether "all", "two loaves" and "hat and lamp" are allowed.
  bool many = false;
  // Whether it may have a number. In "give coins 1 Bob", that is not meant for Bob.
  bool numbered = true;
  // Only what is within this, if it is set.
  const Thing* within = nullptr;
  // Left out of "all".
  const Thing* except = nullptr;
};

struct NameResult {
  std::vector<ThingPtr> things;
  // How far-fetched the match is. 0 is whole words, for a thing in scope.
  int penalty = 0;
  // They were named as several, even if there is only one.
  bool plural = false;
  // Set if the words fit something, and still do not say what is meant: "99 coins" of seven.
  std::optional<Answer> refusal;
  // If one part of a list fits nothing: that part.
  std::string missing;

  bool absent() const { return things.empty() && !refusal; }
};

// A name is any of a thing's own words, in any case and order, perhaps after a Selector. Failing
// that, the beginnings of words will do. Names make lists, and a list may have exceptions. It never
// finds more things than were asked for.
NameResult FindThings(NameIndex& index, const PronounTargets& pronouns,
                      const v1::Reference& reference, const NameQuery& query);

// A detail of the Place, or of a thing in the scene. Null if there is none.
const v1::Detail* FindDetail(const Scene& scene, const std::string& name);

}  // namespace umwelt
