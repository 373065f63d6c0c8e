// The players' sessions whose streams are on this node.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "services/cluster/sessions/player_session.h"

namespace umwelt {

// Safe to call from any thread.
class SessionRegistry {
 public:
  void Add(const std::shared_ptr<PlayerSession>& session);
  std::vector<std::shared_ptr<PlayerSession>> Open() const;

  // The clients then reconnect, perhaps to another node.
  void CloseAll(const std::string& message) const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::weak_ptr<PlayerSession>> sessions_;
};

}  // namespace umwelt
