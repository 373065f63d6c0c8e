// Finds what a player's words point at, among the things that the character perceives.
#pragma once

#include <string>
#include <vector>

#include "actors/rules/perception/scene.h"
#include "actors/rules/verbs/verb.h"

namespace umwelt {

struct Search {
  Scope scope = Scope::kAnything;
  // Whether "all" and "two loaves" are allowed.
  bool many = false;
  // Only what is within this, if it is set.
  const Thing* within = nullptr;
  // Left out of "all".
  const Thing* except = nullptr;
  // What "it" means.
  Handle it = Handle::kNone;
};

struct Found {
  std::vector<ThingPtr> things;
  // How far-fetched the match is. 0 is whole words, for a thing in scope.
  int doubt = 0;
};

// A name is any of a thing's own words, in any case and order, perhaps after "my", "second", "2.",
// "two" or "all". Failing that, the beginnings of words will do.
Found FindThings(const Scene& scene, const v1::Reference& reference, const Search& search);

// A detail of the Place, or of a thing in the scene. Null if there is none.
const v1::Detail* FindDetail(const Scene& scene, const std::string& name);

}  // namespace umwelt
