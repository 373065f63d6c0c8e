#pragma once

#include <cstdint>

namespace umwelt {

// Identifies one run of a node, since names and addresses are reused. A later run has a higher id.
enum class NodeId : uint64_t { kNone = 0 };

}  // namespace umwelt
