// What a client knows of its surroundings.
#pragma once

#include <cstdint>
#include <map>

#include "umwelt/v1/percept.pb.h"

namespace umwelt::bots {

// By handle.
using Things = std::map<uint64_t, v1::Thing>;

inline void KeepScene(Things& scene, const v1::Percept& percept) {
  if (percept.view().first()) scene.clear();
  for (const v1::Thing& thing : percept.view().things()) scene[thing.handle()] = thing;
  if (percept.has_appeared()) scene[percept.appeared().handle()] = percept.appeared();
  if (percept.has_changed()) scene[percept.changed().handle()] = percept.changed();
  if (percept.has_vanished()) scene.erase(percept.vanished());
}

}  // namespace umwelt::bots
