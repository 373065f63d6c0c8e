// The characters that are being played through this node, and their streams.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "actors/rules/core/ids.h"
#include "services/cluster/sessions/world_service.h"

namespace umwelt {

// A character has several streams from a resume until its Place has replaced the older ones. It
// still counts as one player. Safe to call from any thread.
class PlayerStreams {
 public:
  explicit PlayerStreams(size_t max_players) : max_players_(max_players) {}

  // False if the node is full, and the character is not among its players.
  bool Add(EntityId character, std::shared_ptr<PlayerStream> stream);
  void Remove(EntityId character, const PlayerStream& stream);
  // Closes the character's oldest stream if it has too many, as when its Place is unreachable.
  void CloseExcess(EntityId character);

  bool full() const;

 private:
  const size_t max_players_;
  mutable std::mutex mutex_;
  // Oldest first. None is empty.
  std::map<EntityId, std::vector<std::shared_ptr<PlayerStream>>> streams_;
};

}  // namespace umwelt
