// The `information` of a world: what can be asked and told.
#pragma once

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

v1::Topic ReadTopic(const YamlValue& definition, const Definitions& all);

// An entry such as `food: bakery`. Its name is empty if the topic is unknown. For a deed, the
// value is the kind of the doer.
v1::Information ReadInformation(const YamlValue& entry, const Definitions& all);

}  // namespace umwelt::content
