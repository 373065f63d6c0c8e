// A kind's `brain`.
#pragma once

#include <string>
#include <vector>

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

void ReplaceBrain(const YamlValue& value, const Definitions& all, v1::Kind& kind);

struct BrainFault {
  std::string fault;
  const char* remedy;
};

// Loops and settings that could never do anything, because they need another that is missing.
std::vector<BrainFault> FaultsOf(const v1::Kind& kind, const WorldScripts& scripts);

}  // namespace umwelt::content
