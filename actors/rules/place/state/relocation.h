#pragma once

#include <optional>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/command.pb.h"

namespace umwelt {

// Where a character has gone, by a departure that is committed.
struct Relocation {
  ShardId shard = ShardId::kNone;
  EntityId place = EntityId::kNone;
  // The latest in its command log. Its actor was frozen before the commit, so may not have sent it.
  std::optional<v1::Result> last_result;
};

}  // namespace umwelt
