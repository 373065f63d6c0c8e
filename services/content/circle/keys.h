// The keys that records get in the world files: their names, made unique by their numbers.
#pragma once

#include <string>

#include "services/content/circle/source/records.h"

namespace umwelt::circle {

std::string KeyOf(const Zone& zone);
std::string KeyOf(const Room& room);
std::string KeyOf(const Mob& mob);
// Mobs and objects are numbered separately, so a mob may have taken the key.
std::string KeyOf(const Object& object, const Records& records);

}  // namespace umwelt::circle
