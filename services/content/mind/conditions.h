// What is written after `when`.
#pragma once

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

// A map of tests, a key from `conditions`, or a list of either, all of which must hold.
Repeated<v1::Clause> ReadCondition(const YamlValue& value, const Definitions& all);

}  // namespace umwelt::content
