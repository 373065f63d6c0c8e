// How a thing feels to whoever picks it up.
#pragma once

#include <string>

#include "actors/rules/bulk/body.h"

namespace umwelt::bulk {

// "heavy", "very heavy and unwieldy", or empty if this bearer hardly notices the thing. A thing is
// heavy from the share `heavy` of all that the bearer can carry.
std::string DescribeWeight(const Size& thing, const v1::Bulk& bearer, double heavy);

}  // namespace umwelt::bulk
