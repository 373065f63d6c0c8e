// Tells a builder or an operator why something does not fit. It has the true numbers, so it is
// never for a player.
#pragma once

#include <string>

#include "actors/rules/bulk/fit.h"

namespace umwelt::bulk {

struct Diagnosis {
  // Follows "... does not fit in ...: ".
  std::string fault;
  std::string remedy;
};

Diagnosis Diagnose(const FitFailure& failure, const Size& thing);

}  // namespace umwelt::bulk
