// The `removed` key: what takes the place of the Places and kinds that the files have lost.
#pragma once

#include "services/content/kinds.h"

namespace umwelt::content {

void ReadRemoved(const YamlValue& value, const Definitions& definitions, Kinds& kinds,
                 v1::Removed& removed);

}  // namespace umwelt::content
