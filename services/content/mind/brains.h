// A kind's `brain`.
#pragma once

#include <string>

#include "services/content/traits.h"

namespace umwelt::content {

void ReplaceBrain(const Value& value, const Definitions& all, v1::Kind& kind);

// The first loop or setting that makes sense only for a kind with `life`. Empty if there is none.
std::string NeedOfLife(const v1::BrainPlan& brain);

}  // namespace umwelt::content
