#pragma once

#include <cstdint>

namespace umwelt {

// Names one run of a node, since names and addresses are used again. A later run has a higher one.
enum class NodeId : uint64_t { kNone = 0 };

}  // namespace umwelt
