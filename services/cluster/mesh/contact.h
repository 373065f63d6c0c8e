#pragma once

#include <string>

#include "services/cluster/peers/node_id.h"

namespace umwelt::peer {

// Who a node is, and where to call it.
struct Contact {
  NodeId id = NodeId::kNone;
  std::string name;
  std::string address;
};

}  // namespace umwelt::peer
