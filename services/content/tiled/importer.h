// Converts Tiled maps into world files. docs/importing.md says what becomes what.
#pragma once

#include "services/content/importing/outcome.h"
#include "services/content/tiled/options.h"

namespace umwelt {

ImportOutcome ImportTiled(const TiledImport& request);

}  // namespace umwelt
