// The observatory's errands, which only look: a census, a search, and a Place as it is perceived.
#pragma once

#include "services/cluster/peers/admin_calls.h"
#include "services/cluster/shards/shard_table.h"

namespace umwelt {

// For CensusRequest, SearchRequest and ComparisonRequest. Between calls they cost nothing.
void RegisterObservatoryQueries(AdminCalls& admin_calls, ShardTable& shards, ActorRuntime& runtime);

}  // namespace umwelt
