// Mobs, objects and doors as kinds.
#pragma once

#include <span>

#include "services/content/circle/doors.h"
#include "services/content/circle/source/resets.h"
#include "services/content/importing/yaml_writer.h"

namespace umwelt::circle {

Yaml MapMob(const Mob& mob);
Yaml MapObject(const Object& object, const Records& records, const InitialState& initial,
               Warnings& warnings);
Yaml MapDoor(const Door& door, const Records& records);

// The `details` of a kind or a Place.
Yaml MapDetails(std::span<const Extra> extras, Warnings& warnings);

}  // namespace umwelt::circle
