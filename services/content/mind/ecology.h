// Finds the food chains that cannot work.
#pragma once

#include <string>
#include <vector>

#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

struct EcologyFault {
  std::string kind;
  std::string message;
  std::string remedy;
};

// Looks at the kinds that are placed. None of these keeps a world from being served, since a script
// may feed a creature.
std::vector<EcologyFault> FindEcologyFaults(const v1::World& world);

}  // namespace umwelt::content
