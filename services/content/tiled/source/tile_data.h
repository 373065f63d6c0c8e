// Decodes the tiles of a layer.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "services/content/tiled/source/document.h"

namespace umwelt::tiled {

// `data` says how they are encoded. `holder` has them, and is `data` or one of its chunks. Throws
// MapError unless there are exactly `count`.
std::vector<uint32_t> DecodeTiles(const Element& data, const Element& holder, size_t count);

}  // namespace umwelt::tiled
