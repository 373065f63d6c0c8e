// A Shard whose Places are actors.
#pragma once

#include <memory>
#include <vector>

#include "actors/actor_runtime.h"

namespace umwelt {

struct ShardContext;

std::shared_ptr<Shard> OpenShard(const std::shared_ptr<ShardContext>& context,
                                 std::vector<v1::Row> rows);

}  // namespace umwelt
