// What "it" and "them" mean to one entity.
#pragma once

#include <span>
#include <utility>

#include <absl/container/flat_hash_map.h>

#include "actors/rules/commands/command_intent.h"
#include "actors/rules/commands/name_resolution.h"

namespace umwelt {

// A thing that has been out of the scene is "it" again only if it is recognised. Otherwise a player
// could find out by a pronoun what a handle does not tell.
class Pronouns {
 public:
  void OnCommand(const CommandIntent& intent);
  void OnVanished(std::span<const ThingPtr> things);
  void Resume(PronounTargets named) { named_ = std::move(named); }
  PronounTargets In(const Scene& scene) const;

 private:
  PronounTargets named_;
  // Those of them that have been out of the scene, each with its Thing::known_as.
  absl::flat_hash_map<Handle, Handle> lapsed_;
};

}  // namespace umwelt
