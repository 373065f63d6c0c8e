// `admin why`: follows the chronicle back, through the Places of every node.
#pragma once

#include "services/cluster/admin/admin_context.h"
#include "services/cluster/peers/admin_calls.h"

namespace umwelt {

// For WhyRequest, and for the ChronicleQuery that it sends to each node.
void RegisterWhyQuery(AdminCalls& calls, const NodeParts& parts);

}  // namespace umwelt
